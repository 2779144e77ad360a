"""Phase 3: gather the fact-checks that may bear on an article, and keep those that do."""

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
        self._size: tuple[int | None, int] = (None, 0)
        store.revision()  # A file that cannot be used is refused before any work is done.

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        if not documents:
            return []
        with connect(self._store.path) as connection:
            if (now := revision(connection)) != self._size[0]:
                self._size = now, len(self._store)
            size, dates = self._size[1], freshness(connection)
        if not (size or self._google):
            notice = Message("notice_store_empty")
            return [replace(document, matches=(), notices=(notice,)) for document in documents]
        from contrasta.evidence.retrieval import retriever_of

        retriever = retriever_of(self._store, self._threads)
        searched = (Message("notice_store_searched", {"count": size}), *dates)

        def search(group: Sequence[Document], threads: int | None) -> list[Document]:
            others, notices = zip(*map(self._from_google, group), strict=True)
            return [
                replace(document, notices=(*(searched if size else ()), *own))
                for document, own in zip(
                    retriever.matched(group, others, threads), notices, strict=True
                )
            ]

        # The threads share out the documents or, if there are just a few, the work on each.
        groups = list(batched(documents, _GROUP))
        outer, inner = (1, self._threads) if len(groups) == 1 else (self._threads, 1)
        return list(chain.from_iterable(mapper(outer)(partial(search, threads=inner), groups)))

    def _from_google(self, document: Document) -> tuple[list[FactCheck], tuple[Message, ...]]:
        if self._google is None:
            return [], ()
        found, notice = self._google.search_document(document)
        return found, (notice,)
