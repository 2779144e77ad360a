"""Look up fact-checks by their words."""

from collections.abc import Iterable, Iterator

from contrasta.document import FactCheck, normalise
from contrasta.evidence.database import connect
from contrasta.evidence.index import Index
from contrasta.evidence.store import Store, get
from contrasta.evidence.terms import words_of


def search(
    store: Store, queries: Iterable[str], top: int = 10
) -> Iterator[list[tuple[FactCheck, float]]]:
    """For each query, the fact-checks that share a term with it, best first, with their scores.

    A query is plain text of any length, in which nothing is an operator.
    """
    with connect(store.path) as connection:
        index = Index(connection)
        for query in queries:
            found = index.search(words_of(normalise(query)), top)
            yield [(get(connection, row_id), round(score, 4)) for row_id, score in found.items()]
