"""The fact-checks that the user has gathered.

`Store` is the archive, with a transaction for each call. The functions below it work on a
connection, for a caller that changes other tables in the same transaction.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from contrasta.document import FactCheck, Ruling
from contrasta.storage.fact_check_rows import (
    DESK,
    FIELDS,
    completed,
    digest_of,
    from_row,
    new_id,
    page_of,
    save,
)
from contrasta.storage.file import connect, default_path, forget

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from contrasta.evidence.merging import Changes

Progress = Callable[[int, int | None], object]
"""Called with how much is done so far, and with the total if it is known."""
Facet = Literal["veracity", "publisher", "language", "source"]

_T = TypeVar("_T")
_FIELDS = ", ".join(FIELDS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Which fact-checks are wanted. An empty field lets them all through."""

    publisher: str = ""
    """Part of the name, in any case."""
    veracity: Ruling | None = None
    since: str = ""
    """The first day, as YYYY-MM-DD. Either bound leaves out the fact-checks that have no date."""
    until: str = ""
    """The last day."""
    language: str = ""
    source: str = ""


EVERYTHING = Filter()


class Store:
    """Fact-checks in one SQLite file, which threads and processes can share."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = Path(path) if path else default_path()
        self._last_numbers: tuple[object, NDArray[np.int64]] | None = None

    def __len__(self) -> int:
        return self.count()

    def __iter__(self) -> Iterator[FactCheck]:
        return self.select()

    def select(
        self, only: Filter = EVERYTHING, *, limit: int | None = None, offset: int = 0
    ) -> Iterator[FactCheck]:
        """The fact-checks that pass a filter, newest first: all of them, or a page."""
        with connect(self.path) as connection:
            where, values = _where(connection, only)
            rows = connection.execute(
                f"SELECT {_FIELDS} FROM fact_checks WHERE {where}"
                " ORDER BY date DESC, number LIMIT ? OFFSET ?",
                (*values, -1 if limit is None else limit, offset),
            )
            yield from map(from_row, rows)

    def count(self, only: Filter = EVERYTHING) -> int:
        with connect(self.path) as connection:
            where, values = _where(connection, only)
            query = f"SELECT count(*) FROM fact_checks WHERE {where}"
            return int(connection.execute(query, values).fetchone()[0])

    def count_by(self, facet: Facet, only: Filter = EVERYTHING) -> dict[str, int]:
        """How many fact-checks have each value, the commonest first."""
        if facet not in (*FIELDS, "source"):
            raise ValueError(f"fact-checks have no {facet!r}")
        with connect(self.path) as connection:
            where, values = _where(connection, only)
            query = f"SELECT {facet}, count(*) FROM fact_checks WHERE {where} GROUP BY 1"
            return dict(connection.execute(f"{query} ORDER BY 2 DESC, 1", values))

    def numbers(self, only: Filter) -> "NDArray[np.int64] | None":
        """The row numbers that pass a filter, or None if it lets all through."""
        if only == EVERYTHING:
            return None
        import numpy as np

        with connect(self.path) as connection:
            # Somebody who types a query asks with the same filter many times.
            key, last = (revision(connection), only), self._last_numbers
            if not last or last[0] != key:
                where, values = _where(connection, only)
                query = f"SELECT group_concat(number) FROM fact_checks WHERE {where}"
                (listed,) = connection.execute(query, values).fetchone()
                last = self._last_numbers = (key, np.fromstring(listed or "", np.int64, sep=","))
        return last[1]

    def get(self, id: str) -> FactCheck | None:
        with connect(self.path) as connection:
            return by_ids(connection, [id]).get(id)

    def add(
        self,
        fact_checks: Iterable[FactCheck],
        source: str = "",
        progress: Progress = lambda done, total: None,
        *,
        headlines: bool | None = None,
    ) -> "Changes":
        """Add all of them or, if anything fails, none. `source` says where they came from.

        `headlines` says whether their words are a publisher's headlines, if that is known.
        They are read and interpreted first, so that other writers wait only for the last step.
        """
        from contrasta.evidence import search_keys
        from contrasta.evidence.merging import merge, spooled

        self.revision()  # A store that cannot be used is refused before any work is done.
        source = f"./{source}" if source == DESK else source
        interpreted = search_keys.with_keys(completed(fact_checks, headlines=headlines))
        with (
            spooled(_counted(interpreted, progress), source) as spool,
            connect(self.path, write=True) as connection,
        ):
            changes = merge(connection, spool)
        search_keys.fill(self.path)  # A merged record may have words from both of its versions.
        return changes

    def remove(self, url: str, claim: str | None = None) -> int:
        """Remove one claim that a link reviews, or all, and say how many went.

        A desk's rating stays: it belongs to its item, and is withdrawn there.
        """
        if not self.path.exists():
            return 0
        with connect(self.path, write=True) as connection:
            removed = connection.execute(
                "DELETE FROM fact_checks"
                " WHERE page = ? AND digest = coalesce(?, digest) AND source != ?",
                (page_of(url), None if claim is None else digest_of(claim), DESK),
            ).rowcount
        forget(self.path)
        return removed

    def is_indexed(self) -> bool:
        """Whether it can be searched at once. After an upgrade, its keys are worked out first."""
        from contrasta.evidence import search_keys

        with connect(self.path) as connection:
            return not search_keys.lacking(connection, 1)

    def revision(self) -> int:
        """A number that differs after any change."""
        with connect(self.path) as connection:
            return revision(connection)


def put(connection: sqlite3.Connection, fact_check: FactCheck, source: str) -> FactCheck:
    """Store a fact-check as written, wholly replacing the one with its id, and give it back.

    Without an id it is a new one, even if another has its link and claim. Its framing must be set.
    """
    fact_check = replace(fact_check, id=fact_check.id or new_id())
    save(connection, fact_check, source)
    return fact_check


def by_ids(connection: sqlite3.Connection, ids: Iterable[str]) -> dict[str, FactCheck]:
    """Those that are stored, by id, in the order asked for."""
    return _by(connection, "id", ids)


def by_numbers(connection: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, FactCheck]:
    """Those that are stored, by row number, in the order asked for. A number is never reused."""
    return _by(connection, "number", numbers)


def imported(connection: sqlite3.Connection, url: str, claim: str) -> FactCheck | None:
    """The fact-check of this claim at this link, unless it is a desk's rating."""
    row = connection.execute(
        f"SELECT {_FIELDS} FROM fact_checks WHERE page = ? AND digest = ? AND source != ?",
        (page_of(url), digest_of(claim), DESK),
    ).fetchone()
    return from_row(row) if row else None


def delete(connection: sqlite3.Connection, id: str) -> bool:
    """Remove a fact-check, and say whether it was there."""
    return bool(connection.execute("DELETE FROM fact_checks WHERE id = ?", (id,)).rowcount)


def revision(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT revision FROM fact_checks_revision").fetchone()[0])


def _by(connection: sqlite3.Connection, column: str, keys: Iterable[Any]) -> dict[Any, FactCheck]:
    keys = list(keys)
    rows = connection.execute(
        f"SELECT {_FIELDS}, {column} FROM fact_checks"
        f" WHERE {column} IN (SELECT value FROM json_each(?))",
        (json.dumps(keys),),
    )
    found = {row[-1]: from_row(row) for row in rows}
    return {key: found[key] for key in keys if key in found}


def _where(connection: sqlite3.Connection, only: Filter) -> tuple[str, list[str]]:
    conditions = {
        "veracity = ?": only.veracity,
        "date >= ?": only.since,
        "date > '' AND date <= ?": only.until,
        "language = ?": only.language,
        "source = ?": only.source,
    }
    if wanted := only.publisher.casefold():
        # SQLite knows the case of no accented letter.
        names = connection.execute("SELECT DISTINCT publisher FROM fact_checks")
        chosen = [name for (name,) in names if wanted in name.casefold()]
        conditions["publisher IN (SELECT value FROM json_each(?))"] = json.dumps(chosen)
    given = {condition: value for condition, value in conditions.items() if value}
    return " AND ".join(given) or "TRUE", list(given.values())


def _counted(fact_checks: Iterable[_T], progress: Progress) -> Iterator[_T]:
    for done, fact_check in enumerate(fact_checks, 1):
        progress(done, None)
        yield fact_check
