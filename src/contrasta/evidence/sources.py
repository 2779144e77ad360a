"""Where fact-checks come from: the catalogue, what the user follows, and how each last fared."""

import sqlite3
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from contrasta.document import Message
from contrasta.errors import ContrastaError
from contrasta.messages import Words, unpack
from contrasta.storage.fact_check_rows import DESK, page_of

CATALOGUE = Path(__file__).with_name("catalogue.toml")
DATA_COMMONS = "Data Commons"


@dataclass(frozen=True, slots=True)
class FactSource:
    name: str
    url: str = ""
    """Empty for a file that was imported."""
    archive: str = ""
    """A list of its older articles."""
    followed: bool = False
    visited: str = ""
    succeeded: str = ""
    error: str = ""
    not_before: str = ""
    """The time until which its server asked to be left alone."""
    fact_checks: int = 0
    waiting: int = 0
    """Pages that are known and still to be read."""

    @property
    def publisher(self) -> str:
        """Empty for a source that has no name but its address."""
        return "" if self.name == page_of(self.url) else self.name


def moment(offset_seconds: float = 0) -> str:
    later = datetime.now(UTC) + timedelta(seconds=offset_seconds)
    return later.isoformat(timespec="microseconds")


def known(connection: sqlite3.Connection) -> list[FactSource]:
    """The catalogue's sources and then the user's, without their counts."""
    entries = tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))
    found = {name: FactSource(name, **{"followed": True} | own) for name, own in entries.items()}
    names = ("url", "followed", "visited", "succeeded", "error", "not_before")
    for name, *values in connection.execute(f"SELECT name, {', '.join(names)} FROM fact_sources"):
        # What the user has not set follows the catalogue, whose addresses an upgrade may mend.
        own: dict[str, Any] = {k: v for k, v in zip(names, values, strict=True) if v is not None}
        source = replace(found.get(name, FactSource(name)), **own)
        found[name] = replace(
            source, followed=bool(source.followed and source.url), error=unpack(source.error)
        )
    return list(found.values())


def listed(connection: sqlite3.Connection) -> list[FactSource]:
    """Every source with its counts, imported files included. A desk's ratings are no source."""
    counts = dict(connection.execute("SELECT source, count(*) FROM fact_checks GROUP BY 1"))
    query = "SELECT source, count(*) FROM fact_source_pages WHERE due <= ? GROUP BY 1"
    waiting = dict(connection.execute(query, (moment(),)))
    found = {source.name: source for source in known(connection)}
    found |= {name: FactSource(name) for name in counts if name not in (*found, DESK)}
    return [
        replace(source, fact_checks=counts.get(name, 0), waiting=waiting.get(name, 0))
        for name, source in found.items()
    ]


def find(sources: Sequence[FactSource], name_or_url: str) -> FactSource | None:
    """An exact name comes first, since two files' names may differ in case alone."""
    page, name = page_of(name_or_url), name_or_url.strip().casefold()
    alike = [s for s in sources if name == s.name.casefold() or (s.url and page == page_of(s.url))]
    return min(alike, key=lambda source: source.name != name_or_url, default=None)


def named(sources: Sequence[FactSource], name_or_url: str) -> FactSource:
    if source := find(sources, name_or_url):
        return source
    raise ContrastaError(Words("source_unknown", name=name_or_url))


def put(connection: sqlite3.Connection, name: str, **fields: str | bool) -> None:
    connection.execute("INSERT OR IGNORE INTO fact_sources (name) VALUES (?)", (name,))
    changes = ", ".join(f"{field} = ?" for field in fields)
    connection.execute(
        f"UPDATE fact_sources SET {changes} WHERE name = ?", (*fields.values(), name)
    )


def is_followed(connection: sqlite3.Connection, name: str) -> bool:
    return any(source.followed for source in known(connection) if source.name == name)


def unfollow(connection: sqlite3.Connection, source: FactSource) -> None:
    """Its fact-checks stay, and following it again goes on from where it was."""
    if source.url:
        put(connection, source.name, followed=False)


def remove(connection: sqlite3.Connection, source: FactSource) -> int:
    """Unfollow a source, forget what was read of it and delete its fact-checks. Says how many."""
    key = (source.name,)
    connection.execute("DELETE FROM fact_source_pages WHERE source = ?", key)
    connection.execute("DELETE FROM fact_sources WHERE name = ?", key)
    if is_followed(connection, source.name):
        unfollow(connection, source)
    _ask_the_others_again(connection, source)
    return connection.execute("DELETE FROM fact_checks WHERE source = ?", key).rowcount


def _ask_the_others_again(connection: sqlite3.Connection, source: FactSource) -> None:
    """A fact-check belongs to one source, though others may have given it too."""
    connection.execute(
        """UPDATE fact_source_pages SET due = iif(is_list, due, ''), etag = '', last_modified = ''
           WHERE key IN (SELECT page FROM fact_checks WHERE source = :name)
               OR is_list AND EXISTS (SELECT 1 FROM fact_checks WHERE source = :name)""",
        {"name": source.name},
    )


def freshness(connection: sqlite3.Connection) -> tuple[Message, ...]:
    """For a report: the date of the store's newest fact-check, and of its last sync."""
    newest, synced = connection.execute(
        """SELECT (SELECT max(date) FROM fact_checks WHERE date <= date('now', '+1 day')),
                  (SELECT substr(max(succeeded), 1, 10) FROM fact_sources)"""
    ).fetchone()
    dates = {"notice_store_newest": newest, "notice_store_synced": newest is not None and synced}
    return tuple(Message(code, {"date": date}) for code, date in dates.items() if date)
