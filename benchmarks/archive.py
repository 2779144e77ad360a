"""Searching a large store on the desk, over loopback, and looking up shared links.

python -m benchmarks.archive CORPUS [--size 300000] [--db FILE]
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import httpx

from benchmarks.desk import timed
from benchmarks.desk_server import serving
from benchmarks.matching import invented
from contrasta.document import Article, Document, FactCheck
from contrasta.evidence import Store
from contrasta.evidence.appearances import link_matches
from contrasta.readers import read
from contrasta.storage.file import connect

FILTERS = {
    "no filter": {},
    "a rating": {"veracity": "false"},
    "one publisher in 200": {"publisher": "Lupa 007"},
    "dates and a language": {"since": "2020-01-01", "written_in": "es"},
}


def varied(articles: list[Article], count: int) -> Iterator[FactCheck]:
    for n, check in enumerate(invented(articles, count)):
        yield replace(
            check,
            publisher=f"Lupa {n % 200:03}",
            date=f"{2015 + n % 11}-03-05",
            language="es",
            appearances=(f"https://red.example/{n}",),
        )


def report(name: str, milliseconds: list[float]) -> None:
    print(f"| {name} | {statistics.median(milliseconds):.1f} ms | {max(milliseconds):.1f} ms |")


def searches(db: Path, articles: list[Article], count: int) -> None:
    """Each query is new, of 3 to 12 words, as the Archive page sends it while somebody types."""
    chance = random.Random(0)

    def path(only: dict[str, str]) -> str:
        query = " ".join(chance.choice(articles).text.split()[: chance.randint(3, 12)])
        return f"/archive/results?{urlencode({'q': query} | only)}"

    with serving(db) as (url, _), httpx.Client(base_url=url, timeout=None) as client:
        report("The first search", [timed(client, path({}))])
        for name, only in FILTERS.items():
            report(f"A search, {name}", [timed(client, path(only)) for _ in range(count)])
        report("The whole page, no query", [timed(client, "/archive") for _ in range(count)])


def links(store: Store, count: int) -> None:
    milliseconds = []
    with connect(store.path) as connection:
        for number in random.Random(0).choices(range(len(store)), k=count):
            text = f"Mirad esto http://www.red.example/{number}/amp?utm_source=chat"
            started = time.perf_counter()
            if not link_matches(connection, Document(Article(text), text)):
                raise RuntimeError(f"{store.path} was not filled by this benchmark")
            milliseconds.append(1000 * (time.perf_counter() - started))
    report("A shared link", milliseconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path, help="a table or a folder of Spanish articles")
    parser.add_argument("--size", type=int, default=300_000)
    parser.add_argument("--queries", type=int, default=30)
    parser.add_argument("--db", type=Path, help="keep the store here, to fill it only once")
    options = parser.parse_args()
    articles = [item for item in read(options.corpus) if isinstance(item, Article)]
    with tempfile.TemporaryDirectory() as folder:
        store = Store(options.db or Path(folder, "store.db"))
        if not len(store):
            store.add(varied(articles, options.size))
        print(f"| With {len(store):,} fact-checks | Median | Slowest |\n|---|---|---|")
        links(store, options.queries)
        searches(store.path, articles, options.queries)


if __name__ == "__main__":
    main()
