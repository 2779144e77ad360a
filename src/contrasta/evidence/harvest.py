"""Read what is new at one followed publisher, and go on with its back catalogue."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from contrasta.errors import ContrastaError, InputError, StoreError
from contrasta.evidence import sources
from contrasta.evidence.intake import Intake
from contrasta.evidence.listed_articles import BATCH, Gleaning, from_download, from_headline, keep
from contrasta.evidence.merging import Changes
from contrasta.evidence.source_pages import DAY, Ledger, Page, next_look
from contrasta.evidence.sources import FactSource, moment
from contrasta.evidence.store import Store
from contrasta.messages import Words
from contrasta.readers.fetch import StatusError, Validators
from contrasta.readers.links import domain_of
from contrasta.readers.listings import Listed, Listing, read_listing
from contrasta.readers.polite import BusyError, DisallowedError, Interrupted, Visitor
from contrasta.storage.fact_check_rows import page_of
from contrasta.storage.file import connect

_MOST_FAILURES_ON_END = 5
_PAST_THE_END = (400, 404, 410)
"""How a site answers for the page after its last."""


@dataclass(slots=True)
class Outcome:
    """What a sync did with one source. What it added stays, even if it then failed."""

    name: str
    changes: Changes = field(default_factory=Changes)
    notes: list[str] = field(default_factory=list)
    """What was left out, or could not be read."""
    error: str = ""
    waiting: int = 0


class Harvest:
    """Fact-checks are stored before their pages are marked as read, so a kill loses none."""

    def __init__(
        self,
        store: Store,
        source: FactSource,
        visitor: Visitor,
        outcome: Outcome,
        on_page: Callable[[], object],
    ) -> None:
        self._store, self._source, self._visitor = store, source, visitor
        self._outcome, self._on_page = outcome, on_page
        self._lists_read: set[str] = set()
        self._contents: set[frozenset[str]] = set()
        self._failures_on_end = 0

    def run(self, most_pages: int | None) -> None:
        source = self._source
        with self._ledger() as ledger:
            ledger.note((Listed(url) for url in (source.url, source.archive) if url), is_list=True)
            head = ledger.get(source.url)
        assert head
        self._read_list(head)
        started, done = moment(), 0
        while most_pages is None or done < most_pages:
            with self._ledger() as ledger:
                pages = ledger.due(started, min(BATCH, (most_pages or done + BATCH) - done))
            if not pages:
                break
            if pages[0].is_list:
                self._try_list(pages[0])
                # A gap since the last sync is mapped at once, before new articles shift the pages.
                done += not pages[0].was_read
            else:
                self._read_articles(articles := [page for page in pages if not page.is_list])
                done += len(articles)

    @contextmanager
    def _ledger(self) -> Iterator[Ledger]:
        with connect(self._store.path, write=True) as connection:
            if not sources.is_followed(connection, self._source.name):
                raise Interrupted
            yield Ledger(connection, self._source.name)

    def _try_list(self, page: Page) -> None:
        try:
            self._read_list(page)
        except (StoreError, BusyError):
            raise
        except ContrastaError as error:
            is_end = isinstance(error, StatusError) and error.status in _PAST_THE_END
            if not is_end or page.listed.url == self._source.archive:
                self._outcome.notes.append(str(error))
            with self._ledger() as ledger:
                ledger.failed(page.listed.url, for_good=_is_lasting(error))

    def _read_list(self, page: Page) -> None:
        url, listing, validators = page.listed.url, None, page.validators
        self._lists_read.add(page_of(url))
        if download := self._visitor.get_if_changed(url, validators):
            validators = download.validators
            with download.opened() as source:
                listing = read_listing(source)
                if listing is None and url == self._source.url:
                    intake = Intake(source, on_fault=self._outcome.notes.append)
                    self._outcome.changes += intake.into(self._store, self._source.name)
                elif listing is None:
                    raise source.error("source_no_list")
        with self._ledger() as ledger:
            if listing:
                self._note(ledger, listing)
                if not all(part.modified for part in listing.parts):
                    validators = Validators()  # Its parts can change while it does not.
            ledger.read(url, validators, DAY if url == self._source.archive else None)
        self._on_page()

    def _note(self, ledger: Ledger, listing: Listing) -> None:
        items = [item for item in listing.items if item.url]
        if lacking := len(listing.items) - len(items):
            self._outcome.notes.append(Words("source_no_links", count=lacking))
        further = [part for part in listing.parts if part.url]
        again = [part for part in further if not part.modified]
        # A site that has no pages answers each of them with the first.
        content = frozenset(item.url for item in items)
        if listing.older and items and content not in self._contents:
            further.append(Listed(listing.older))
            again += [] if ledger.get(items[-1].url) else [further[-1]]
        self._contents.add(content)
        ledger.note(items)
        ledger.note((e for e in further if page_of(e.url) not in self._lists_read), is_list=True)
        for entry in again:
            if page_of(entry.url) not in self._lists_read:
                ledger.make_due(entry.url)

    def _read_articles(self, pages: Sequence[Page]) -> None:
        found: list[Gleaning] = []
        results: list[tuple[Listed, Validators | ContrastaError]] = []
        try:
            for page in pages:
                results.append((page.listed, self._read_article(page, found)))
                self._on_page()
                if self._failures_on_end >= _MOST_FAILURES_ON_END:
                    raise InputError(Words("source_failing", cause=results[-1][1]))
        finally:
            with self._ledger():  # A source that was removed meanwhile must not come back.
                self._outcome.notes += [problem for each in found for problem in each.problems]
            self._outcome.changes += keep(self._store, found, self._source.name)
            with self._ledger() as ledger:
                for listed, result in results:
                    if isinstance(result, Validators):
                        ledger.read(listed.url, result, next_look(listed.date))
                    else:
                        ledger.failed(listed.url, for_good=_is_lasting(result))

    def _read_article(self, page: Page, found: list[Gleaning]) -> Validators | ContrastaError:
        """A page that cannot be read gives its headline meanwhile."""
        listed = page.listed
        is_its_own = domain_of(listed.url) == domain_of(self._source.url)
        publisher = self._source.publisher if is_its_own else ""
        try:
            if download := self._visitor.get_if_changed(listed.url, page.validators):
                found.append(from_download(listed, download, publisher))
        except BusyError:
            raise
        except ContrastaError as error:
            self._outcome.notes.append(str(error))
            self._failures_on_end += not _is_lasting(error)
            if listed.headline and not page.was_read:
                found.append(from_headline(listed, publisher))
            return error
        self._failures_on_end = 0
        return download.validators if download else page.validators


def _is_lasting(error: ContrastaError) -> bool:
    """A 403 is not: it is how a firewall turns a robot away for a while."""
    if isinstance(error, StatusError):
        return error.status in _PAST_THE_END
    return isinstance(error, DisallowedError) or not isinstance(error, InputError)
