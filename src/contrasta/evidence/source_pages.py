"""Which of a source's pages are known, which were read, and which are due. A sync resumes by it."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from contrasta.evidence.sources import moment
from contrasta.readers.fetch import Validators
from contrasta.readers.listings import Listed
from contrasta.storage.fact_check_rows import page_of

DAY = 24 * 3600

_MOST_FAILURES = 5
_WATCHED_DAYS = 30
"""An article is asked for again, ever less often, while its rating is likely to be revised."""


@dataclass(frozen=True, slots=True)
class Page:
    listed: Listed
    is_list: bool
    was_read: bool
    validators: Validators


class Ledger:
    """One source's pages, within the caller's transaction."""

    def __init__(self, connection: sqlite3.Connection, source: str) -> None:
        self._connection = connection
        self._source = source

    def get(self, url: str) -> Page | None:
        return next(iter(self._select("key = ?", page_of(url))), None)

    def due(self, time: str, limit: int) -> list[Page]:
        """Lists that have changed, then articles from the newest, and last the unread lists."""
        order = "is_list AND was_read DESC, is_list, max(date, modified) DESC, rowid"
        return self._select(f"due <= ? ORDER BY {order} LIMIT ?", time, limit)

    def count_due(self) -> int:
        query = "SELECT count(*) FROM fact_source_pages WHERE source = ? AND due <= ?"
        return int(self._connection.execute(query, (self._source, moment())).fetchone()[0])

    def note(self, entries: Iterable[Listed], *, is_list: bool = False) -> None:
        """A page becomes due if it is new, or if its list shows that it has changed."""
        self._connection.executemany(
            """INSERT INTO fact_source_pages (source, key, url, is_list, headline, date, modified)
               VALUES (?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET due = '', failures = 0, etag = '', last_modified = '',
                   headline = iif(excluded.headline = '', headline, excluded.headline),
                   modified = max(modified, excluded.modified)
               WHERE excluded.modified > modified
                   OR headline != '' AND excluded.headline NOT IN ('', headline)""",
            (
                (self._source, page_of(e.url), e.url, is_list, e.headline, e.date, e.modified)
                for e in entries
            ),
        )

    def make_due(self, url: str) -> None:
        self._update(url, "due = ''")

    def read(self, url: str, validators: Validators, again_in: float | None = None) -> None:
        self._update(
            url,
            "was_read = TRUE, failures = 0, due = ?, etag = ?, last_modified = ?",
            None if again_in is None else moment(again_in),
            *validators,
        )

    def failed(self, url: str, *, for_good: bool) -> None:
        """The next few syncs try it again."""
        changes = "failures = failures + 1, due = iif(? OR failures + 1 >= ?, NULL, ?)"
        self._update(url, changes, for_good, _MOST_FAILURES, moment())

    def _update(self, url: str, changes: str, *values: object) -> None:
        self._connection.execute(
            f"UPDATE fact_source_pages SET {changes} WHERE source = ? AND key = ?",
            (*values, self._source, page_of(url)),
        )

    def _select(self, condition: str, *values: object) -> list[Page]:
        rows = self._connection.execute(
            "SELECT url, headline, date, modified, is_list, was_read, etag, last_modified"
            f" FROM fact_source_pages WHERE source = ? AND {condition}",
            (self._source, *values),
        )
        return [Page(Listed(*r[:4]), bool(r[4]), bool(r[5]), Validators(*r[6:])) for r in rows]


def next_look(published: str) -> float | None:
    """Seconds until an article of that date is asked for again: as long as it has been out."""
    age = (date.today() - date.fromisoformat(published)).days if published else _WATCHED_DAYS
    return DAY * max(age, 1) if age < _WATCHED_DAYS else None
