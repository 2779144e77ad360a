"""The desk's tables, which share one SQLite file with the fact-checks."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from contrasta.errors import StoreError
from contrasta.storage.file import connect

FORMAT_VERSION = 1

# What the queue sorts by is kept apart from the large reports, so that it is quick to scan.
# AUTOINCREMENT keeps a deleted item's address from ever showing another item.
_SCHEMA = f"""
CREATE TABLE desk_format AS SELECT {FORMAT_VERSION} AS version;
CREATE TABLE desk_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'open',
    kind TEXT NOT NULL,
    urgency REAL NOT NULL,
    verdict TEXT NOT NULL,
    p_fake REAL,
    title TEXT NOT NULL,
    source TEXT NOT NULL,
    added TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    edited_by TEXT NOT NULL DEFAULT '',
    store_revision INTEGER NOT NULL
);
CREATE INDEX desk_items_by_group ON desk_items (group_id, status, urgency, kind);
CREATE INDEX desk_items_to_match ON desk_items (id, store_revision) WHERE status = 'open';
CREATE TABLE desk_reports (
    item INTEGER PRIMARY KEY, report TEXT NOT NULL, corrections TEXT NOT NULL DEFAULT '{{}}'
);
CREATE TABLE desk_reviews (
    item INTEGER PRIMARY KEY,
    rating TEXT NOT NULL,
    claim TEXT NOT NULL,
    note TEXT NOT NULL,
    url TEXT NOT NULL,
    publisher TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    date TEXT NOT NULL
);
CREATE INDEX desk_reviews_by_url ON desk_reviews (url);
CREATE VIRTUAL TABLE desk_words USING fts5 (words, content='', detail=none, tokenize=ascii);
CREATE TABLE desk_groups (id INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE TABLE desk_bands (band INTEGER PRIMARY KEY, group_id INTEGER NOT NULL);
CREATE INDEX desk_bands_by_group ON desk_bands (group_id);
CREATE TABLE desk_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    text_column TEXT,
    state TEXT NOT NULL DEFAULT 'running',
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER,
    added INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0,
    errors TEXT NOT NULL DEFAULT '[]',
    started TEXT NOT NULL,
    ended TEXT NOT NULL DEFAULT ''
);
CREATE TABLE desk_files (job INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE desk_feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    visited TEXT NOT NULL DEFAULT '',
    added INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT ''
);
CREATE TABLE desk_entries_seen (digest BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE desk_reviewers (name TEXT PRIMARY KEY, salt BLOB NOT NULL, password BLOB NOT NULL);
CREATE TABLE desk_sessions (token BLOB PRIMARY KEY, name TEXT NOT NULL, expires TEXT NOT NULL)
"""


class Database:
    """Opening it adds the desk's tables to the file, if they are not there yet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self.writing() as db:
            if not db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'desk_format'").fetchone():
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
            (version,) = db.execute("SELECT version FROM desk_format").fetchone()
            if version != FORMAT_VERSION:
                raise StoreError(
                    f"{path} holds a desk of format {version}, and this Contrasta reads format "
                    f"{FORMAT_VERSION}: upgrade Contrasta, or choose another file with --db"
                )

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with connect(self.path) as db:
            db.row_factory = sqlite3.Row
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with connect(self.path, write=True) as db:
            db.row_factory = sqlite3.Row
            yield db

    def forget(self) -> None:
        """Empty the write-ahead log, which holds on to deleted rows."""
        with self.writing() as db:
            db.commit()
            db.execute("PRAGMA busy_timeout = 2000")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def now(offset_seconds: float = 0) -> str:
    moment = datetime.now(UTC).timestamp() + offset_seconds
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
