"""The fact-checks of a store that are nearest to a text. It follows the store as that changes."""

import sqlite3
import threading
from collections.abc import Iterable
from dataclasses import replace
from operator import call
from pathlib import Path
from weakref import WeakKeyDictionary

from tqdm import tqdm

from contrasta.document import Document, FactCheck, Match
from contrasta.evidence import search_keys, store
from contrasta.evidence.appearances import with_links
from contrasta.evidence.rated_pictures import with_pictures
from contrasta.matching.comparison import Comparison, shipped
from contrasta.matching.index import Array, Index, nearest
from contrasta.matching.keys import Keys, vectors_of, wording_of
from contrasta.matching.passages import Subject
from contrasta.matching.relations import Reviewed, matches
from contrasta.model.runtime import mapper
from contrasta.storage.file import connect, is_writable

_FOR_A_MESSAGE, _FOR_A_STRETCH = 10, 4
_MOST_INDEXES = 6
_MOST_UNSTORED = 50
"""Fact-checks whose keys are worked out in each process, before it is worth storing them."""


class Retriever:
    """Threads can share it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._revision: int | None = None
        self._edition: str | None = None
        self._serial = 0
        self._stored: list[Index] = []
        self._unstored: dict[FactCheck, Keys] = {}
        self._indexes: list[Index] = []
        list(mapper(None)(call, (shipped, self._open)))  # Neither needs Python for long.

    def _open(self) -> None:
        path = self._path
        with connect(path) as connection:
            is_behind = len(search_keys.lacking(connection, _MOST_UNSTORED + 1)) > _MOST_UNSTORED
        if is_behind and is_writable(path):
            with tqdm(desc="Indexing", unit=" fact-checks", disable=None, leave=False) as bar:
                search_keys.fill(path, bar.update)
        with connect(path) as connection:
            self._current(connection)

    def matched(
        self, document: Document, others: Iterable[FactCheck], threads: int | None
    ) -> Document:
        """`others` are fact-checks from elsewhere, which are judged as the stored ones are."""
        subject = Subject(document.text, document.sentences)
        found: tuple[Match, ...] = ()
        with connect(self._path) as connection:
            if subject.lines:
                comparison = Comparison(subject, shipped(), threads)
                top = _FOR_A_MESSAGE if subject.is_message else _FOR_A_STRETCH
                near = self.nearest(connection, comparison, top)
                found = matches(comparison, _joined(near, others))
            document = with_links(connection, replace(document, matches=found))
            return with_pictures(connection, document)

    def nearest(
        self,
        connection: sqlite3.Connection,
        comparison: Comparison,
        top: int,
        among: Array | None = None,
    ) -> list[Reviewed]:
        """The `top` by words for each stretch of the text, and as many by meaning.

        `among` holds the numbers of the only rows to consider.
        """
        hits = nearest(
            self._current(connection), comparison.subject, comparison.vectors, top, among
        )
        rows = store.by_numbers(connection, (n for hit in hits for n in hit.numbers))
        found = []
        for hit in hits:
            # An index may still list a row that has gone, or has other words by now.
            own = [rows[n] for n in hit.numbers if n in rows and wording_of(rows[n]) == hit.wording]
            found += [Reviewed(own, hit.vector)] if own else []
        return found

    def _current(self, connection: sqlite3.Connection) -> list[Index]:
        with self._lock:
            if (revision := store.revision(connection)) != self._revision:
                self._indexes = [*self._load(connection), *self._work_out(connection)]
                self._revision = revision
            return self._indexes

    def _load(self, connection: sqlite3.Connection) -> list[Index]:
        """Keys that are new since the last time make a small index beside the others."""
        edition = search_keys.edition(connection)
        if edition != self._edition or len(self._stored) >= _MOST_INDEXES:
            self._edition, self._serial, self._stored = edition, 0, []
        if edition and (new := search_keys.since(connection, self._serial)):
            self._stored, self._serial = [*self._stored, new[0]], new[1]
        return self._stored

    def _work_out(self, connection: sqlite3.Connection) -> list[Index]:
        lacking = search_keys.lacking(connection)
        known = {
            check: self._unstored[check] for check in lacking.values() if check in self._unstored
        }
        new = (check for check in lacking.values() if check not in known)
        self._unstored = known | dict(search_keys.with_keys(new))
        return (
            [Index.of({n: self._unstored[check] for n, check in lacking.items()})]
            if lacking
            else []
        )


_retrievers: WeakKeyDictionary[store.Store, Retriever] = WeakKeyDictionary()
_retrievers_lock = threading.Lock()


def retriever_of(fact_checks: store.Store) -> Retriever:
    """One for each `Store` object, so that its matcher and its searches share an index."""
    with _retrievers_lock:
        if fact_checks not in _retrievers:
            _retrievers[fact_checks] = Retriever(fact_checks.path)
        return _retrievers[fact_checks]


def _joined(found: list[Reviewed], others: Iterable[FactCheck]) -> list[Reviewed]:
    stored = {(check.url, check.claim) for reviewed in found for check in reviewed.fact_checks}
    new = [check for check in others if (check.url, check.claim) not in stored]
    vectors = vectors_of(new, shipped().network)
    return found + [Reviewed([check], vector) for check, vector in zip(new, vectors, strict=True)]
