"""Phase 3: gather the fact-checks that may bear on an article, and keep those that do."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from contrasta.batches import batched
from contrasta.document import Document, FactCheck, Message
from contrasta.evidence.sources import freshness
from contrasta.evidence.store import Store, revision
from contrasta.model.runtime import mapper
from contrasta.storage.file import connect

if TYPE_CHECKING:
    from contrasta.evidence.google import GoogleSearch
    from contrasta.evidence.retrieval import Retriever

_EMPTY = Message("notice_store_empty")
_GROUP = 8
"""Documents that share a connection to the store."""


class Matcher:
    """Fills a document's matches and notices. While the store is empty, it loads no model."""

    def __init__(
        self, store: Store, google: "GoogleSearch | None" = None, threads: int | None = None
    ) -> None:
        self._store = store
        self._google = google
        self._threads = threads
        self._retriever: Retriever | None = None
        self._size: tuple[int | None, int] = (None, 0)
        store.revision()  # A file that cannot be used is refused before any work is done.

    def load(self) -> "Retriever | None":
        """The index and the network, unless there is nothing to search yet."""
        if self._retriever is None and (self._google or len(self._store)):
            from contrasta.evidence.retrieval import retriever_of

            self._retriever = retriever_of(self._store, self._threads)
        return self._retriever

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        if not (documents and (retriever := self.load())):
            return [replace(document, matches=(), notices=(_EMPTY,)) for document in documents]
        # The threads share out the documents or, if there are just a few, the work on each.
        groups = list(batched(documents, _GROUP))
        outer, inner = (1, self._threads) if len(groups) == 1 else (self._threads, 1)
        search = partial(self._search, retriever, inner)
        return list(chain.from_iterable(mapper(outer)(search, groups)))

    def _search(
        self, retriever: "Retriever", threads: int | None, documents: Sequence[Document]
    ) -> list[Document]:
        others, notices = zip(*map(self._from_google, documents), strict=True)
        with connect(self._store.path) as connection:
            searched = self._notices(connection)
            matched = retriever.matched(connection, documents, others, threads)
        pairs = zip(matched, notices, strict=True)
        return [replace(document, notices=(*searched, *own)) for document, own in pairs]

    def _notices(self, connection: sqlite3.Connection) -> tuple[Message, ...]:
        if (now := revision(connection)) != self._size[0]:
            self._size = now, len(self._store)
        if size := self._size[1]:
            return Message("notice_store_searched", {"count": size}), *freshness(connection)
        return () if self._google else (_EMPTY,)

    def _from_google(self, document: Document) -> tuple[list[FactCheck], tuple[Message, ...]]:
        if self._google is None:
            return [], ()
        found, notice = self._google.search_document(document)
        return found, (notice,)
