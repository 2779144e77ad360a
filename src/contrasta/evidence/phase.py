"""Phase 3: gather the fact-checks that may bear on an article, and keep those that do."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from contrasta.document import Document, FactCheck, Message
from contrasta.evidence.sources import freshness
from contrasta.evidence.store import Store, revision
from contrasta.model.runtime import mapper
from contrasta.storage.file import connect

if TYPE_CHECKING:
    from contrasta.evidence.google import GoogleSearch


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

        retriever = retriever_of(self._store)
        searched = (Message("notice_store_searched", {"count": size}), *dates)

        def search(document: Document, threads: int | None) -> Document:
            notices = searched if size else ()
            others: list[FactCheck] = []
            if self._google:
                others, notice = self._google.search_document(document)
                notices += (notice,)
            return replace(retriever.matched(document, others, threads), notices=notices)

        # The threads share out the documents or, if there is just one, its work.
        outer, inner = (1, self._threads) if len(documents) == 1 else (self._threads, 1)
        return list(mapper(outer)(partial(search, threads=inner), documents))
