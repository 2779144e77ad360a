"""The step that makes the desk's tables, as format 1 had them."""

import sqlite3

# What the queue sorts by is kept apart from the large reports, so that it is quick to scan.
# AUTOINCREMENT keeps a deleted item's address from ever showing another item.
_SCHEMA = """
CREATE TABLE desk_format AS SELECT 1 AS version;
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
    item INTEGER PRIMARY KEY, report TEXT NOT NULL, corrections TEXT NOT NULL DEFAULT '{}'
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


def create_where_missing(connection: sqlite3.Connection) -> None:
    """A file of format 1 has the desk's tables only if a desk was ever run on it."""
    if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'desk_format'").fetchone():
        for statement in _SCHEMA.split(";"):
            connection.execute(statement)
