"""Follow publishers, and bring the store up to date with all of them."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from contrasta.errors import ContrastaError, InputError, StoreError
from contrasta.evidence import data_commons, sources
from contrasta.evidence.harvest import Harvest, Outcome
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.marked_pages import read_marked_page
from contrasta.evidence.source_pages import Ledger
from contrasta.evidence.sources import DATA_COMMONS, FactSource, moment
from contrasta.evidence.store import Store
from contrasta.messages import Words, at, explain, pack
from contrasta.readers.fetch import Validators
from contrasta.readers.formats import PAGE
from contrasta.readers.links import is_url
from contrasta.readers.listings import Listed, read_listing
from contrasta.readers.polite import BusyError, Interrupted, Visitor
from contrasta.storage.fact_check_rows import DESK, page_of
from contrasta.storage.file import connect

_AT_ONCE = 16
"""Sources that are read side by side. Each spends most of its time in polite pauses."""

_log = logging.getLogger(__name__)


def follow(store: Store, name_or_url: str, visitor: Visitor, name: str = "") -> FactSource:
    """Follow a known source, or an address. A new address is read once, to see that it serves."""
    with connect(store.path) as connection:
        known = [source for source in sources.known(connection) if source.url]
    source = sources.find(known, name_or_url)
    if not (source or is_url(name_or_url)):
        raise InputError(Words("source_unfollowable", name=name_or_url))
    url = source.url if source else _followable(name_or_url.strip(), visitor)
    source, name = source or sources.find(known, url), " ".join(name.split())
    if source and name not in ("", source.name):
        raise InputError(Words("source_known_as", url=url, name=source.name))
    if not source and (name == DESK or sources.find(known, name or url)):
        raise InputError(Words("source_name_taken", name=name))
    name = source.name if source else name or page_of(url)
    with connect(store.path, write=True) as connection:
        sources.put(connection, name, followed=True, **({} if source else {"url": url}))
        return sources.named(sources.listed(connection), name)


def sync(
    store: Store,
    visitor: Visitor,
    names: Sequence[str] = (),
    *,
    most_pages: int | None = None,
    progress: Callable[[int, int], object] = lambda pages, size: None,
) -> Generator[Outcome]:
    """Update the named sources, or all that are followed, and give each outcome as it comes.

    `most_pages` limits the new pages read of each. `progress` is told the pages and the bytes of
    Data Commons so far. A caller that stops early, or is interrupted, stops the visitor too.
    """
    with connect(store.path) as connection:
        known = sources.known(connection)
    chosen = [sources.named(known, name) for name in names] or [s for s in known if s.followed]
    for source in chosen:
        if not source.followed:
            raise InputError(Words("source_not_followed", name=source.name))
    lock, counts = threading.Lock(), Counter[str]()

    def advance(size: int | None = None) -> None:
        with lock:
            counts["pages"] += size is None
            counts["size"] = size or counts["size"]
            progress(counts["pages"], counts["size"])

    update = partial(_update, store, visitor, most_pages, advance)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            for done in as_completed([pool.submit(update, s) for s in dict.fromkeys(chosen)]):
                yield done.result()
        except BaseException:
            visitor.stop()
            raise


def _update(
    store: Store,
    visitor: Visitor,
    most_pages: int | None,
    advance: Callable[..., None],
    source: FactSource,
) -> Outcome:
    outcome, state = Outcome(source.name), {}
    try:
        if source.not_before > moment():
            outcome.error = Words("source_resting", time=source.not_before[:16])
        elif source.name == DATA_COMMONS:
            _update_data_commons(store, source, visitor, outcome, advance)
        else:
            Harvest(store, source, visitor, outcome, advance).run(most_pages)
    except Interrupted:
        return outcome
    except StoreError:
        raise
    except Exception as error:
        if not isinstance(error, ContrastaError):
            _log.exception("%s failed", source.name)
        if isinstance(error, BusyError):
            state["not_before"] = moment(error.seconds)
        outcome.error = explain(error)
    state["visited"] = moment()
    if not outcome.error:
        state["succeeded"] = state["visited"]
    with connect(store.path, write=True) as connection:
        if sources.is_followed(connection, source.name):
            sources.put(
                connection, source.name, error=outcome.error and pack(outcome.error), **state
            )
            outcome.waiting = Ledger(connection, source.name).count_due()
    return outcome


def _update_data_commons(
    store: Store,
    source: FactSource,
    visitor: Visitor,
    outcome: Outcome,
    advance: Callable[[int], None],
) -> None:
    with connect(store.path) as connection:
        page = Ledger(connection, source.name).get(source.url)
    known = page.validators if page else Validators()
    result = data_commons.read(store, source.url, visitor, known, lambda done, _: advance(done))
    if result:
        outcome.changes = result.changes
        outcome.notes.append(result.left_out)
        with connect(store.path, write=True) as connection:
            ledger = Ledger(connection, source.name)
            ledger.note([Listed(source.url)], is_list=True)
            ledger.read(source.url, result.validators)


def _followable(url: str, visitor: Visitor) -> str:
    """The address itself if it lists articles or holds fact-checks, or the feed that it names."""
    download = visitor.get(url)
    with download.opened() as source:
        if read_listing(source) is not None:
            return url
        if not PAGE.is_in(source, ()):
            next(read_fact_checks(source), None)
            return url
        page = read_marked_page(source)
    is_home = "/" not in page_of(download.url)
    if page.entries and not (is_home and page.feeds):
        return url
    if page.feeds:
        return page.feeds[0]
    raise InputError(at(url, Words("source_no_feed")))
