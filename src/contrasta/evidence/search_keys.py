"""The terms and vectors that fact-checks are found by, as the store keeps them.

They are no part of its format: whatever is missing, or another model's, is worked out again.
"""

import json
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from contrasta.batches import batched
from contrasta.document import FactCheck
from contrasta.matching.comparison import shipped
from contrasta.matching.headlines import BATCH
from contrasta.matching.index import Index
from contrasta.matching.keys import Keys, keys_of
from contrasta.model.encoder import WEIGHTS
from contrasta.model.folder import MANIFEST, MATCHER
from contrasta.storage.fact_check_rows import FIELDS, from_row
from contrasta.storage.file import connect

_METHOD = 2
"""Raise it when `keys_of` changes."""
_MAPPED_BYTES = 1 << 31
"""SQLite scans a mapped file faster than one that it reads page by page."""
_COLUMNS = ", ".join(Keys._fields)
_TABLES = (
    "CREATE TABLE search_stamp (model TEXT NOT NULL, edition TEXT NOT NULL)",
    f"""CREATE TABLE search_keys
        (serial INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER UNIQUE, {_COLUMNS})""",
    """CREATE TRIGGER search_keys_deleted AFTER DELETE ON fact_checks
       BEGIN DELETE FROM search_keys WHERE number = old.number; END""",
    """CREATE TRIGGER search_keys_outdated AFTER UPDATE ON fact_checks
       WHEN (old.claim, old.hoax, old.title) != (new.claim, new.hoax, new.title)
       BEGIN DELETE FROM search_keys WHERE number = old.number; END""",
)
_ARE_ALL_KEYED = "SELECT (SELECT count(*) FROM search_keys) = (SELECT count(*) FROM fact_checks)"
# One row, which loads a large store several times as fast as a row for each fact-check.
_BETWEEN = """
    SELECT group_concat(number), group_concat(wording),
        group_concat(length(claim_terms) || ',' || length(title_terms)),
        CAST(group_concat(claim_terms || title_terms, '') AS BLOB),
        CAST(group_concat(vector, '') AS BLOB)
    FROM search_keys WHERE serial > ? AND serial <= ?
"""


def with_keys(
    fact_checks: Iterable[FactCheck], threads: int | None = None
) -> Iterator[tuple[FactCheck, Keys]]:
    for batch in batched(fact_checks, BATCH):
        yield from zip(batch, keys_of(batch, shipped().network, threads), strict=True)


def edition(connection: sqlite3.Connection) -> str | None:
    """What tells these keys from those of any other file or time. None if they are of no use."""
    if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'search_stamp'").fetchone():
        return None
    row = connection.execute(
        "SELECT edition FROM search_stamp WHERE model = ?", (_model(),)
    ).fetchone()
    return str(row[0]) if row else None


def keep(connection: sqlite3.Connection, table: str) -> None:
    """Take the keys from a table that has each beside the id and the words that it was made for."""
    if not edition(connection):
        for kind, name in connection.execute(
            "SELECT type, name FROM sqlite_schema WHERE name GLOB 'search_*'"
        ).fetchall():
            connection.execute(f"DROP {kind} {name}")
        for statement in _TABLES:
            connection.execute(statement)
        connection.execute(
            "INSERT INTO search_stamp VALUES (?, ?)", (_model(), secrets.token_hex(8))
        )
    connection.execute(
        f"""INSERT OR IGNORE INTO search_keys (number, {_COLUMNS})
            SELECT number, {_COLUMNS}
            FROM {table} JOIN fact_checks USING (id, claim, hoax, title)"""
    )


def lacking(connection: sqlite3.Connection, limit: int = -1) -> dict[int, FactCheck]:
    """The fact-checks that have no keys, by number."""
    has_keys = edition(connection)
    if has_keys and connection.execute(_ARE_ALL_KEYED).fetchone()[0]:
        return {}
    keyed = "SELECT number FROM search_keys" if has_keys else "SELECT 0"
    rows = connection.execute(
        f"""SELECT {", ".join(FIELDS)}, number FROM fact_checks WHERE number IN
            (SELECT number FROM fact_checks WHERE number NOT IN ({keyed}) LIMIT ?)""",
        (limit,),
    )
    return {row[-1]: from_row(row) for row in rows}


def fill(
    path: Path, progress: Callable[[int], object] = lambda count: None, threads: int | None = None
) -> None:
    """Store the keys that are lacking, in short transactions."""
    while True:
        with connect(path) as connection:
            fact_checks = lacking(connection, BATCH).values()
        if not fact_checks:
            return
        keyed = with_keys(fact_checks, threads)
        rows = [(c.id, c.claim, c.hoax, c.title, *keys) for c, keys in keyed]
        with connect(path, write=True) as connection:
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute(f"CREATE TEMP TABLE fresh (id, claim, hoax, title, {_COLUMNS})")
            connection.executemany(
                f"INSERT INTO fresh VALUES ({', '.join('?' * len(rows[0]))})", rows
            )
            keep(connection, "fresh")
        progress(len(rows))


def last_serial(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT max(serial) FROM search_keys").fetchone()[0] or 0)


def between(connection: sqlite3.Connection, after: int, last: int) -> list[Index]:
    """An index of the keys with those serial numbers, if there are any."""
    connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
    *columns, terms, vectors = connection.execute(_BETWEEN, (after, last)).fetchone()
    if vectors is None:
        return []
    numbers, wordings, sizes = (np.fromstring(column, np.int64, sep=",") for column in columns)
    return [Index(numbers, wordings, sizes, terms or b"", vectors)]


@cache
def _model() -> str:
    checksums = json.loads((MATCHER / MANIFEST).read_bytes())["checksums"]
    return f"{_METHOD} {checksums[WEIGHTS]}"
