"""Searching a large store on the desk, over loopback, and looking up shared links.

python -m benchmarks.archive CORPUS STORE

`benchmarks.large_store` makes the store.
"""

import random
import statistics
import time
from pathlib import Path
from urllib.parse import urlencode

import httpx

from benchmarks.desk import timed
from benchmarks.desk_server import serving
from benchmarks.figures import Figures, parser_for, publish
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


def searches(db: Path, articles: list[Article], count: int) -> Figures:
    """Each query is new, of 3 to 12 words, as the Archive page sends it while somebody types."""
    chance = random.Random(0)

    def path(only: dict[str, str]) -> str:
        query = " ".join(chance.choice(articles).text.split()[: chance.randint(3, 12)])
        return f"/archive/results?{urlencode({'q': query} | only)}"

    with serving(db) as (url, _), httpx.Client(base_url=url, timeout=None) as client:
        first = timed(client, path({}))
        times = [[timed(client, path(only)) for _ in range(count)] for only in FILTERS.values()]
        page = statistics.median(timed(client, "/archive") for _ in range(count))
    medians = list(map(statistics.median, times))
    return {
        "first_search_ms": first,
        "median_search_ms": [min(medians), max(medians)],
        "slowest_search_ms": max(map(max, times)),
        "page_ms": page,
    }


def links(store: Store, count: int) -> float:
    milliseconds = []
    with connect(store.path) as connection:
        for number in random.Random(0).choices(range(len(store) // 3), k=count):
            text = f"Mirad esto http://www.red.example/{number}/amp?utm_source=chat"
            started = time.perf_counter()
            if not link_matches(connection, Document(Article(text), text)):
                raise RuntimeError(f"{store.path} was not filled by benchmarks.large_store")
            milliseconds.append(1000 * (time.perf_counter() - started))
    return statistics.median(milliseconds)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("corpus", type=Path, help="a table or a folder of Spanish articles")
    parser.add_argument("store", type=Path)
    parser.add_argument("--queries", type=int, default=30)
    options = parser.parse_args()
    store = Store(options.store)
    figures = {
        "fact_checks": len(store),
        "link_ms": links(store, options.queries),
        **searches(store.path, articles_in(options.corpus), options.queries),
    }
    publish("archive", figures, options.record)


if __name__ == "__main__":
    main()
