"""The one SQLite file that holds the fact-checks and the review desk's tables."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from contrasta.errors import StoreError

FORMAT_VERSION = 1
"""Kept in `PRAGMA user_version`. It covers the tables below and the way terms are computed."""

_APPLICATION_ID = int.from_bytes(b"CTRA")
_WAIT_SECONDS = 60
_SCHEMA = (
    """CREATE TABLE fact_checks (
        id INTEGER PRIMARY KEY,
        page TEXT NOT NULL,
        digest BLOB NOT NULL,
        claim_terms BLOB NOT NULL,
        title_terms BLOB NOT NULL,
        claim TEXT NOT NULL,
        url TEXT NOT NULL,
        publisher TEXT NOT NULL,
        rating TEXT NOT NULL,
        veracity TEXT NOT NULL,
        title TEXT NOT NULL,
        date TEXT NOT NULL,
        source TEXT NOT NULL,
        UNIQUE (page, digest)
    )""",
    "CREATE TABLE fact_checks_revision AS SELECT 0 AS revision",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def default_path() -> Path:
    return user_data_path("contrasta", appauthor=False) / "contrasta.db"


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction, committed when the block ends well and rolled back when it does not.

    Writing creates the file. Reading never does: a store that is not there reads as an empty one.
    A reader sees the store as it was when the block began, whatever is written meanwhile.
    """
    try:
        with _writing(path) if write else _reading(path) as connection:
            yield connection
            connection.commit()
    except sqlite3.Error as error:
        raise StoreError(f"{path}: cannot use the store: {error}") from error


def backup(path: Path, copy: Path) -> None:
    """Write a consistent copy, complete in one file, while the store may be in use."""
    with connect(path) as connection, closing(sqlite3.connect(copy)) as target:
        connection.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def _writing(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _open(path, "mode=rwc") as connection:
        _has_tables(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE")
        if not _has_tables(connection, path):
            _create_tables(connection)
        yield connection


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    if path.exists():
        with _open(path, _reading_mode(path)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            if _has_tables(connection, path):
                yield connection
                return
    with closing(sqlite3.connect(":memory:")) as connection:
        _create_tables(connection)
        yield connection


def _open(path: Path, mode: str) -> closing[sqlite3.Connection]:
    uri = f"{path.resolve().as_uri()}?{mode}"
    return closing(sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS, isolation_level=None))


def _reading_mode(path: Path) -> str:
    """A reader of a write-ahead log makes two side files, and needs `rw` to tidy them away."""
    if os.access(path.parent, os.W_OK) or path.with_name(f"{path.name}-wal").exists():
        return "mode=rw"
    return "immutable=1"


def _has_tables(connection: sqlite3.Connection, path: Path) -> bool:
    """Whether the file is a store and not a blank. Anything else is refused before any write."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return False
    if application != _APPLICATION_ID:
        raise StoreError(f"{path} is another program's database, not a Contrasta store")
    if version != FORMAT_VERSION:
        raise StoreError(
            f"{path} is a store of format {version}, and this Contrasta reads format "
            f"{FORMAT_VERSION}: upgrade to a newer Contrasta, or choose another file with --db"
        )
    return True


def _create_tables(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        connection.execute(statement)
