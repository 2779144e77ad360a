"""The fact-checks that the user has gathered."""

import hashlib
import re
import sqlite3
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from contrasta.document import FactCheck, Ruling
from contrasta.matching.headlines import interpret
from contrasta.readers.links import domain_of
from contrasta.storage.file import connect, default_path
from contrasta.text.terms import term_id, words_of

_COLUMNS = "claim, url, publisher, rating, veracity, title, date"
_SITE_PREFIX = re.compile(r"^https?://(?:www\.)?", re.IGNORECASE)


@dataclass(slots=True)
class Changes:
    added: int = 0
    updated: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        return f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged"


class Store:
    """Fact-checks in one SQLite file, each known by its URL and its claim.

    Each call is a transaction of its own, so threads and processes can share a store.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = Path(path) if path else default_path()

    def __len__(self) -> int:
        with connect(self.path) as connection:
            return int(connection.execute("SELECT count(*) FROM fact_checks").fetchone()[0])

    def __iter__(self) -> Iterator[FactCheck]:
        """Every fact-check, the newest first."""
        with connect(self.path) as connection:
            query = f"SELECT {_COLUMNS} FROM fact_checks ORDER BY date DESC, id"
            yield from (_fact_check(*row) for row in connection.execute(query))

    def add(self, fact_checks: Iterable[FactCheck], source: str = "") -> Changes:
        """Add all of them or, if anything fails, none. `source` says where they came from."""
        with connect(self.path, write=True) as connection:
            return put(connection, fact_checks, source)

    def remove(self, url: str, claim: str | None = None) -> int:
        """Remove one claim that a URL reviews, or all of them, and say how many went."""
        with connect(self.path, write=self.path.exists()) as connection:
            return delete(connection, url, claim)

    def revision(self) -> int:
        """A number that differs after any change."""
        with connect(self.path) as connection:
            return revision(connection)

    def sources(self) -> dict[str, int]:
        """How many fact-checks came from each source."""
        with connect(self.path) as connection:
            query = "SELECT source, count(*) FROM fact_checks GROUP BY 1 ORDER BY 2 DESC"
            return dict(connection.execute(query))


def put(connection: sqlite3.Connection, fact_checks: Iterable[FactCheck], source: str) -> Changes:
    """Add or correct fact-checks. A field that the new record leaves empty keeps its old value."""
    changes = Changes()
    for new in fact_checks:
        key = (_page(new.url), _digest(new.claim))
        row: tuple[str, ...]
        row = (new.claim, new.url, new.publisher, new.rating, new.veracity, new.title, new.date)
        query = f"SELECT {_COLUMNS} FROM fact_checks WHERE page = ? AND digest = ?"
        if old := connection.execute(query, key).fetchone():
            row = _corrected(old, new)
            if row == old:
                changes.unchanged += 1
                continue
            changes.updated += 1
        else:
            changes.added += 1
        connection.execute(
            f"REPLACE INTO fact_checks (page, digest, claim_terms, title_terms, {_COLUMNS}, source)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*key, _terms(row[0]), _terms(row[5]), *row, source),
        )
    if changes.added or changes.updated:
        _touch(connection)
    return changes


def delete(connection: sqlite3.Connection, url: str, claim: str | None = None) -> int:
    removed = connection.execute(
        "DELETE FROM fact_checks WHERE page = ? AND digest = coalesce(?, digest)",
        (_page(url), None if claim is None else _digest(claim)),
    ).rowcount
    if removed:
        _touch(connection)
    return removed


def get(connection: sqlite3.Connection, row_id: int) -> FactCheck:
    query = f"SELECT {_COLUMNS} FROM fact_checks WHERE id = ?"
    return _fact_check(*connection.execute(query, (row_id,)).fetchone())


def source_of(connection: sqlite3.Connection, url: str, claim: str) -> str | None:
    """Where a stored fact-check came from, or None if there is no such fact-check."""
    query = "SELECT source FROM fact_checks WHERE page = ? AND digest = ?"
    row = connection.execute(query, (_page(url), _digest(claim))).fetchone()
    return str(row[0]) if row else None


def revision(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT revision FROM fact_checks_revision").fetchone()[0])


def _corrected(old: tuple[str, ...], new: FactCheck) -> tuple[str, ...]:
    claim, url, publisher, rating, veracity, title, date = old
    if new.rating or (new.veracity is not Ruling.UNRATED and not rating):
        rating, veracity = new.rating, new.veracity
    publisher = new.publisher if new.publisher not in ("", domain_of(url)) else publisher
    return claim, url, publisher, rating, veracity, new.title or title, new.date or date


def _touch(connection: sqlite3.Connection) -> None:
    # Not a counter, which a store that was deleted and filled again could repeat.
    connection.execute("UPDATE fact_checks_revision SET revision = random() >> 11")


def _fact_check(
    claim: str, url: str, publisher: str, rating: str, veracity: str, title: str, date: str
) -> FactCheck:
    publisher = publisher or domain_of(url)
    return next(
        interpret([FactCheck(claim, url, publisher, rating, Ruling(veracity), title, date)])
    )


def _page(url: str) -> str:
    return _SITE_PREFIX.sub("", url.strip()).rstrip("/")


def _digest(claim: str) -> bytes:
    return hashlib.blake2b(" ".join(claim.casefold().split()).encode(), digest_size=8).digest()


def _terms(text: str) -> bytes:
    ids = sorted({term_id(word.key) for word in words_of(text)})
    return struct.pack(f"<{len(ids)}i", *ids)
