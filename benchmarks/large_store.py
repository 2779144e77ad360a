"""A store of 300,000 invented fact-checks, for the benchmarks that need one.

python -m benchmarks.large_store CORPUS FILE

Claims and titles are spliced from the corpus's own sentences, so they share its vocabulary and
resemble its articles more than real fact-checks would. A third are imported, which is timed, and
the rest are copies of those, which take as much room in the index.
"""

import random
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import parser_for, publish
from contrasta.document import Article, FactCheck, Ruling
from contrasta.evidence import Store
from contrasta.readers import read
from contrasta.storage.fact_check_rows import COLUMNS
from contrasta.storage.file import connect

IMPORTED = 100_000


def articles_in(corpus: Path) -> list[Article]:
    return [item for item in read(corpus) if isinstance(item, Article)]


def invented(articles: list[Article], count: int) -> Iterator[FactCheck]:
    words = [word for article in articles for word in article.text.split()]
    generator = random.Random(0)

    def spliced() -> str:
        starts = (generator.randrange(len(words)) for _ in range(generator.randint(4, 8)))
        return " ".join(word for start in starts for word in words[start : start + 3])

    for n in range(count):
        yield FactCheck(
            *(spliced(), f"https://lupa.example/{n}", f"Lupa {n % 200:03}", "Falso", Ruling.FALSE),
            title=spliced(),
            date=f"{2015 + n % 11}-03-05",
            language="es",
            appearances=(f"https://red.example/{n}",),
        )


def longest_wait(store: Store, fact_checks: Iterator[FactCheck]) -> float:
    """Import, and give the longest that another writer had to wait meanwhile."""
    importing = threading.Thread(target=store.add, args=(fact_checks,))
    importing.start()
    waits = [0.0]
    while importing.is_alive():
        started = time.perf_counter()
        with connect(store.path, write=True):
            waits.append(time.perf_counter() - started)
        importing.join(0.25)
    return max(waits)


def triple(store: Store) -> None:
    names = ", ".join(name for name in COLUMNS if name != "id")
    keys = "wording, claim_terms, title_terms, vector"
    with connect(store.path, write=True) as connection:
        for offset in (size := len(store), 2 * size):
            connection.execute(
                f"""INSERT INTO fact_checks (number, id, {names})
                    SELECT number + :offset, id || :offset, {names} FROM fact_checks
                    WHERE number <= :size""",
                {"offset": offset, "size": size},
            )
            connection.execute(
                f"""INSERT INTO search_keys (number, {keys})
                    SELECT number + ?, {keys} FROM search_keys WHERE number <= ?""",
                (offset, size),
            )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("corpus", type=Path, help="a table or a folder of Spanish articles")
    parser.add_argument("db", type=Path, help="a new file")
    parser.add_argument("--imported", type=int, default=IMPORTED)
    options = parser.parse_args()
    store, fact_checks = Store(options.db), invented(articles_in(options.corpus), options.imported)
    started = time.perf_counter()
    wait = longest_wait(store, fact_checks)
    seconds = time.perf_counter() - started
    figures = {"imported": len(store), "seconds": seconds, "longest_wait": wait}
    triple(store)
    publish("importing", figures, options.record)


if __name__ == "__main__":
    main()
