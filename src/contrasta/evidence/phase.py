"""Phase 3: gather the fact-checks that may bear on an article, and keep those that do."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from contrasta.document import Document, FactCheck, Match, Message, Relation
from contrasta.evidence import store
from contrasta.evidence.appearances import with_links
from contrasta.evidence.matching import Matcher, Thresholds
from contrasta.evidence.pictures import with_pictures
from contrasta.evidence.reading import Reading
from contrasta.evidence.sources import freshness
from contrasta.storage.file import connect

if TYPE_CHECKING:
    from contrasta.evidence.google import GoogleSearch
    from contrasta.evidence.index import Index

_REGION, _OVERLAP = 150, 30
"""Content words searched at a time, so that one sentence of a long article still stands out."""
_CANDIDATES = 20
_MOST_RELATED = 3


class Evidence:
    """Fills a document's matches and notices. It follows the store as that changes."""

    def __init__(
        self,
        fact_checks: store.Store,
        google: "GoogleSearch | None" = None,
        thresholds: Thresholds | None = None,
    ) -> None:
        self._path = fact_checks.path
        self._google = google
        self._thresholds = thresholds or Thresholds()
        self._lock = threading.Lock()
        self._index: Index | None = None
        self._revision = 0
        fact_checks.revision()  # A file that cannot be used is refused before any work is done.

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        with connect(self._path) as connection:
            index = self._current_index(connection)
            found = [self._search(document, index, connection) for document in documents]
            return [
                with_pictures(connection, with_links(connection, document)) for document in found
            ]

    def _current_index(self, connection: sqlite3.Connection) -> "Index | None":
        with self._lock:
            if (revision := store.revision(connection)) != self._revision:
                # SciPy is slow to load, and an empty store does without it.
                from contrasta.evidence.index import Index

                self._index, self._revision = Index(connection), revision
            return self._index if self._index and self._index.size else None

    def _search(
        self, document: Document, index: "Index | None", connection: sqlite3.Connection
    ) -> Document:
        if not (index or self._google):
            return replace(document, matches=(), notices=(Message("notice_store_empty"),))
        article = Reading(document.text, document.sentences)
        starts = range(0, max(1, len(article.words) - _OVERLAP), _REGION - _OVERLAP)
        regions = [range(start, start + _REGION) for start in starts]
        candidates: dict[FactCheck, list[range]] = defaultdict(list)
        notices = []
        if index:
            notices.append(Message("notice_store_searched", {"count": index.size}))
            notices += freshness(connection)
            for region in regions:
                words = article.words[region.start : region.stop]
                numbers = index.candidates(words, _CANDIDATES)
                for fact_check in store.by_numbers(connection, numbers).values():
                    candidates[fact_check].append(region)
        if self._google:
            found, notice = self._google.search_document(document)
            notices.append(notice)
            stored = {(fact_check.url, fact_check.claim) for fact_check in candidates}
            candidates |= {new: regions for new in found if (new.url, new.claim) not in stored}
        matcher = Matcher(article, document.quotes, self._thresholds)
        matches = [match for pair in candidates.items() for match in matcher.matches(*pair)]
        return replace(document, matches=_best_first(matches), notices=tuple(notices))


def _best_first(matches: list[Match]) -> tuple[Match, ...]:
    order = list(Relation)
    matches.sort(key=lambda m: (order.index(m.relation), -m.score, m.start, m.fact_check.url))
    same_claim = sum(match.relation is not Relation.RELATED for match in matches)
    return tuple(matches[: same_claim + _MOST_RELATED])
