"""The sources of fact-checks on the desk, which keeps them fresh once somebody has asked it to."""

from collections.abc import Callable, Iterator, Sequence

from contrasta.desk.database import Transaction
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk
from contrasta.evidence import sources, sync
from contrasta.evidence.harvest import Outcome
from contrasta.evidence.source_pages import DAY
from contrasta.evidence.sources import DATA_COMMONS, FactSource, moment
from contrasta.readers.links import is_url
from contrasta.readers.polite import Visitor

_HOUR = 3600
_PAGES_A_VISIT = 200
"""A back catalogue comes in over many visits, so that no publisher's news waits behind it."""


def is_automatic(db: Transaction) -> bool:
    return bool(db.execute("SELECT automatic FROM desk_archive").fetchone()[0])


def set_automatic(db: Transaction, automatic: bool) -> None:
    db.execute("UPDATE desk_archive SET automatic = ?", (automatic,))


def listed(desk: Desk) -> list[FactSource]:
    with desk.database.reading() as db:
        return sources.listed(db)


def follow(desk: Desk, name_or_url: str, name: str) -> FactSource:
    if not (is_url(name_or_url) or sources.find([s for s in listed(desk) if s.url], name_or_url)):
        raise Refusal("refused_not_a_url")
    return sync.follow(desk.store, name_or_url, desk.visitor, name)


def unfollow(desk: Desk, name: str, *, remove: bool) -> None:
    with desk.database.writing() as db:
        if not (source := sources.find(sources.listed(db), name)):
            raise Refusal("refused_not_found")
        (sources.remove if remove else sources.unfollow)(db, source)


def visit(
    desk: Desk,
    names: Sequence[str] = (),
    progress: Callable[[int, int], object] = lambda pages, size: None,
) -> Iterator[Outcome]:
    with desk.new_client() as client:
        visitor = Visitor(client, desk.stopping)
        yield from sync.sync(
            desk.store, visitor, names, most_pages=_PAGES_A_VISIT, progress=progress
        )


def visit_due(desk: Desk) -> bool:
    """Visit the sources whose turn has come, if the desk was asked to. False if none has."""
    with desk.database.reading() as db:
        due = (
            [source.name for source in sources.known(db) if _is_due(source)]
            if is_automatic(db)
            else []
        )
    return bool(due and list(visit(desk, due)))


def _is_due(source: FactSource) -> bool:
    pause = DAY if source.name == DATA_COMMONS and not source.error else _HOUR
    return source.followed and source.visited < moment(-pause)
