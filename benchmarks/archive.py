"""Searching a large store on the desk, over loopback, and looking up shared links.

python -m benchmarks.archive CORPUS STORE

`benchmarks.large_store` makes the store.
"""

import argparse
import random
import statistics
import time
from pathlib import Path
from urllib.parse import urlencode

import httpx

from benchmarks.desk import timed
from benchmarks.desk_server import serving
from benchmarks.large_store import articles_in
from contrasta.document import Article, Document
from contrasta.evidence import Store
from contrasta.evidence.appearances import link_matches
from contrasta.storage.file import connect

FILTERS = {
    "no filter": {},
    "a rating": {"veracity": "false"},
    "one publisher in 200": {"publisher": "Lupa 007"},
    "dates and a language": {"since": "2020-01-01", "written_in": "es"},
}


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
        for number in random.Random(0).choices(range(len(store) // 3), k=count):
            text = f"Mirad esto http://www.red.example/{number}/amp?utm_source=chat"
            started = time.perf_counter()
            if not link_matches(connection, Document(Article(text), text)):
                raise RuntimeError(f"{store.path} was not filled by benchmarks.large_store")
            milliseconds.append(1000 * (time.perf_counter() - started))
    report("A shared link", milliseconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path, help="a table or a folder of Spanish articles")
    parser.add_argument("store", type=Path)
    parser.add_argument("--queries", type=int, default=30)
    options = parser.parse_args()
    store = Store(options.store)
    print(f"| With {len(store):,} fact-checks | Median | Slowest |\n|---|---|---|")
    links(store, options.queries)
    searches(store.path, articles_in(options.corpus), options.queries)


if __name__ == "__main__":
    main()
