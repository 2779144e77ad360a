"""Import whatever the user hands over: a file or a download, of fact-checks or of links to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from contrasta.batches import batched
from contrasta.document import FactCheck
from contrasta.errors import InputError
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.list_rating import rated
from contrasta.evidence.listed_articles import (
    BATCH,
    Gleaning,
    from_download,
    from_headline,
    from_page,
    keep,
)
from contrasta.evidence.merging import Changes
from contrasta.evidence.store import Progress, Store
from contrasta.messages import Words
from contrasta.readers.formats import PAGE
from contrasta.readers.listings import Listed, Listing, read_listing
from contrasta.readers.polite import Visitor
from contrasta.readers.source import Source
from contrasta.storage.fact_check_rows import completed


@dataclass(slots=True)
class Intake:
    """One import. With a `visitor`, the articles of a feed or a sitemap are fetched and read."""

    source: Source
    rating: str = ""
    """For the entries that have none."""
    visitor: Visitor | None = None
    on_fault: Callable[[str], object] = lambda fault: None
    skipped: int = field(default=0, init=False)

    def preview(self) -> Iterator[FactCheck]:
        """The fact-checks as they would be stored. A list of articles gives its headlines."""
        if (listing := read_listing(self.source)) is None:
            return completed(rated(self._entries(), self.rating))
        checks = (check for found in self._articles(listing) for check in found.fact_checks)
        return completed(rated(checks, self.rating, headlines=True), headlines=True)

    def into(
        self, store: Store, name: str, progress: Progress = lambda done, total: None
    ) -> Changes:
        if (listing := read_listing(self.source)) is None:
            if self.visitor and PAGE.is_in(self.source, ()):
                return keep(store, [self._page()], name, self.rating)
            return store.add(rated(self._entries(), self.rating), name, progress)
        changes, articles, done = Changes(), self._articles(listing), 0
        for batch in batched(articles, BATCH) if self.visitor else [list(articles)]:
            changes += keep(store, batch, name, self.rating)
            progress(done := done + len(batch), None)
        return changes

    def _entries(self) -> Iterator[FactCheck]:
        read = 0
        for entry in read_fact_checks(self.source):
            if isinstance(entry, FactCheck):
                read += 1
                yield entry
            else:
                self.skipped += 1
                self.on_fault(Words("import_skipped", cause=entry))
        if self.skipped and not read:
            raise self.source.error("import_none_usable")

    def _page(self) -> Gleaning:
        found = from_page(Listed(self.source.url), self.source)
        self._count_problems(found)
        if not found.fact_checks:
            raise self.source.error("import_nothing")
        if found.is_headline:
            cause = Words("import_unmarked", url=self.source.url)
            self.on_fault(Words("import_headline_only", cause=cause))
        return found

    def _count_problems(self, found: Gleaning) -> None:
        for problem in found.problems:
            self.on_fault(Words("import_skipped", cause=problem))
        self.skipped += len(found.problems)

    def _articles(self, listing: Listing) -> Iterator[Gleaning]:
        read = 0
        for listed in chain(listing.items, *map(self._part, listing.parts)):
            found = self._article(listed)
            self._count_problems(found)
            read += len(found.fact_checks)
            yield found
        if not read:
            cause = Words("import_no_articles")
            raise self.source.fault(
                cause if self.visitor else Words("import_give_address", cause=cause)
            )

    def _article(self, listed: Listed) -> Gleaning:
        try:
            if self.visitor and listed.url:
                return from_download(listed, self.visitor.get(listed.url))
        except InputError as error:
            self.on_fault(Words("import_headline_only", cause=error))
        return from_headline(listed)

    def _part(self, part: Listed) -> Iterator[Listed]:
        try:
            if self.visitor:
                with self.visitor.get(part.url).opened() as source:
                    yield from (read_listing(source) or Listing()).items
        except InputError as error:
            self.skipped += 1
            self.on_fault(Words("import_skipped", cause=error))
