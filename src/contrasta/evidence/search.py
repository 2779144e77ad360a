"""Look up fact-checks by their words and by their meaning."""

from collections.abc import Iterable, Iterator

from contrasta.document import FactCheck, normalise
from contrasta.evidence.retrieval import retriever_of
from contrasta.evidence.store import EVERYTHING, Filter, Store
from contrasta.matching.comparison import Comparison, shipped
from contrasta.matching.index import Reach
from contrasta.matching.passages import Subject
from contrasta.matching.relations import ranked
from contrasta.storage.file import connect

Results = list[tuple[FactCheck, float]]

_FEWEST_CANDIDATES = 40


def search(
    store: Store, queries: Iterable[str], top: int = 10, only: Filter = EVERYTHING
) -> Iterator[Results]:
    """For each query, the nearest fact-checks, best first, with their scores.

    A query is plain text of any length, in which nothing is an operator. `only` applies before
    the best are chosen. The index lasts as long as `store`, so keep that for the next search.
    """
    retriever, among = retriever_of(store), store.numbers(only)
    reach = Reach(max(top, _FEWEST_CANDIDATES))
    for query in queries:
        subject = Subject(normalise(query))
        if not subject.lines:
            yield []
            continue
        comparison = Comparison(subject, shipped(), None)
        with connect(store.path) as connection:
            found = retriever.nearest(connection, comparison, reach, among)
        yield ranked(comparison, found)[:top]
