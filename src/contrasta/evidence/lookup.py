"""Answer a person's query, which is a claim's words or else a link."""

from collections.abc import Iterable, Iterator
from itertools import tee

from contrasta.evidence.search import Results, search
from contrasta.evidence.store import Filter, Store, by_numbers
from contrasta.readers.link_keys import link_key
from contrasta.storage.fact_check_rows import page_of
from contrasta.storage.file import connect


def look_up(store: Store, queries: Iterable[str], top: int, only: Filter) -> Iterator[Results]:
    """As `search`, but a link gives the fact-checks that list it or that were published at it."""
    queries, texts = tee(queries)
    for query, nearest in zip(queries, search(store, texts, top, only), strict=True):
        yield _at_link(store, query.strip(), only)[:top] or nearest


def _at_link(store: Store, query: str, only: Filter) -> Results:
    if len(query.split()) != 1 or not (key := link_key(query)):
        return []
    among = store.numbers(only)
    with connect(store.path) as connection:
        rows = connection.execute(
            """SELECT number FROM fact_check_links WHERE link = :key
               UNION SELECT number FROM fact_checks WHERE page IN (:key, :page)""",
            {"key": key, "page": page_of(query)},
        )
        numbers = [number for (number,) in rows if among is None or number in among]
        return [(fact_check, 1.0) for fact_check in by_numbers(connection, numbers).values()]
