"""The fact-checks of a store that are nearest to a text. It follows the store as that changes."""

import sqlite3
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from operator import call
from pathlib import Path
from weakref import WeakKeyDictionary

from contrasta.document import Document, FactCheck, Match
from contrasta.evidence import search_keys, store
from contrasta.evidence.appearances import with_links
from contrasta.evidence.rated_pictures import with_pictures
from contrasta.matching.comparison import Comparison, shipped
from contrasta.matching.index import Index, Reach, nearest
from contrasta.matching.keys import Keys, vectors_of, wording_of
from contrasta.matching.passages import Subject
from contrasta.matching.postings import Array
from contrasta.matching.relations import Reviewed, matches, reach_for
from contrasta.model.runtime import mapper
from contrasta.storage.file import connect, is_writable

_MOST_INDEXES = 6
_MOST_FOR_ONE_CORE = 50_000
"""More keys than this are loaded in two halves at once."""
_MOST_UNSTORED = 50
"""Fact-checks whose keys are worked out in each process, before it is worth storing them."""


class Retriever:
    """Threads can share it. `threads` caps the cores that keep its index up to date."""

    def __init__(self, path: Path, threads: int | None) -> None:
        self._path, self._threads = path, threads
        self._lock = threading.Lock()
        self._revision: int | None = None
        self._edition: str | None = None
        self._serial = 0
        self._stored: list[Index] = []
        self._unstored: dict[FactCheck, Keys] = {}
        self._indexes: list[Index] = []
        with connect(path) as connection:
            is_behind = len(search_keys.lacking(connection, _MOST_UNSTORED + 1)) > _MOST_UNSTORED
        if is_behind and is_writable(path):  # On the caller's thread, which Ctrl-C reaches.
            from tqdm import tqdm

            with tqdm(desc="Indexing", unit=" fact-checks", disable=None, leave=False) as bar:
                search_keys.fill(path, bar.update, threads)
        list(mapper(threads)(call, (self._open, shipped)))  # Neither needs Python for long.

    def _open(self) -> None:
        with connect(self._path) as connection:
            self._current(connection)

    def matched(
        self,
        connection: sqlite3.Connection,
        documents: Sequence[Document],
        others: Sequence[Iterable[FactCheck]],
        threads: int | None,
    ) -> list[Document]:
        """`others` are each one's fact-checks from elsewhere, judged as the stored ones are."""
        subjects = [Subject(document.text, document.sentences) for document in documents]
        comparisons = [Comparison(subject, shipped(), threads) for subject in subjects]
        matched = []
        for document, comparison, own in zip(documents, comparisons, others, strict=True):
            found: tuple[Match, ...] = ()
            if comparison.subject.lines:
                near = self.nearest(connection, comparison, reach_for(comparison.subject))
                found = matches(comparison, _joined(near, own, threads))
            linked = with_links(connection, replace(document, matches=found))
            matched.append(with_pictures(connection, linked))
        return matched

    def nearest(
        self,
        connection: sqlite3.Connection,
        comparison: Comparison,
        reach: Reach,
        among: Array | None = None,
    ) -> list[Reviewed]:
        """`among` holds the numbers of the only rows to consider."""
        hits = nearest(self._current(connection), comparison, reach, among)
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
        after, last = self._serial, search_keys.last_serial(connection) if edition else 0
        if last - after > _MOST_FOR_ONE_CORE:
            middle = (after + last) // 2
            halves = mapper(self._threads)(self._between, (after, middle), (middle, last))
            self._stored = [*self._stored, *chain.from_iterable(halves)]
        elif last > after:
            self._stored = [*self._stored, *search_keys.between(connection, after, last)]
        self._serial = max(after, last)
        return self._stored

    def _between(self, after: int, last: int) -> list[Index]:
        with connect(self._path) as connection:
            is_same = search_keys.edition(connection) == self._edition
            return search_keys.between(connection, after, last) if is_same else []

    def _work_out(self, connection: sqlite3.Connection) -> list[Index]:
        lacking = search_keys.lacking(connection)
        known = {
            check: self._unstored[check] for check in lacking.values() if check in self._unstored
        }
        new = (check for check in lacking.values() if check not in known)
        self._unstored = known | dict(search_keys.with_keys(new, self._threads))
        return (
            [Index.of({n: self._unstored[check] for n, check in lacking.items()})]
            if lacking
            else []
        )


_retrievers: WeakKeyDictionary[store.Store, Retriever] = WeakKeyDictionary()
_retrievers_lock = threading.Lock()


def retriever_of(fact_checks: store.Store, threads: int | None = None) -> Retriever:
    """One for each `Store` object, so that its matcher and its searches share an index."""
    with _retrievers_lock:
        if fact_checks not in _retrievers:
            _retrievers[fact_checks] = Retriever(fact_checks.path, threads)
        return _retrievers[fact_checks]


def _joined(
    found: list[Reviewed], others: Iterable[FactCheck], threads: int | None
) -> list[Reviewed]:
    stored = {(check.url, check.claim) for reviewed in found for check in reviewed.fact_checks}
    new = [check for check in others if (check.url, check.claim) not in stored]
    vectors = vectors_of(new, shipped().network, threads)
    return found + [Reviewed([check], vector) for check, vector in zip(new, vectors, strict=True)]
