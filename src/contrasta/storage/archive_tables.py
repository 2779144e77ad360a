"""The steps that make the tables for appearances, people's corrections and followed publishers."""

import sqlite3

_INDEX_LINKS = "INSERT INTO fact_check_links SELECT value, new.number FROM json_each(new.links);"
_DROP_LINKS = """DELETE FROM fact_check_links
    WHERE link IN (SELECT value FROM json_each(old.links)) AND number = old.number;"""


def index_appearances(connection: sqlite3.Connection) -> None:
    """Triggers keep the index right, whoever writes. Format 1 has no appearances to fill it."""
    for statement in (
        "ALTER TABLE fact_checks ADD links TEXT NOT NULL DEFAULT '[]'",
        """CREATE TABLE fact_check_links (
            link TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (link, number)
        ) WITHOUT ROWID""",
        f"""CREATE TRIGGER fact_check_links_added AFTER INSERT ON fact_checks
            WHEN new.links != '[]' BEGIN {_INDEX_LINKS} END""",
        f"""CREATE TRIGGER fact_check_links_changed AFTER UPDATE ON fact_checks
            WHEN new.links != old.links BEGIN {_DROP_LINKS} {_INDEX_LINKS} END""",
        f"""CREATE TRIGGER fact_check_links_deleted AFTER DELETE ON fact_checks
            BEGIN {_DROP_LINKS} END""",
    ):
        connection.execute(statement)


def keep_edits(connection: sqlite3.Connection) -> None:
    connection.execute(
        """CREATE TABLE fact_check_edits (
            id TEXT PRIMARY KEY,
            published TEXT NOT NULL,
            claim TEXT,
            rating TEXT,
            veracity TEXT,
            reviewer TEXT NOT NULL,
            date TEXT NOT NULL
        )"""
    )
    connection.execute(
        """CREATE TRIGGER fact_check_edits_deleted AFTER DELETE ON fact_checks
           BEGIN DELETE FROM fact_check_edits WHERE id = old.id; END"""
    )


def follow_publishers(connection: sqlite3.Connection) -> None:
    for statement in (
        "CREATE INDEX fact_checks_by_source ON fact_checks (source)",
        "CREATE INDEX fact_checks_by_publisher"
        " ON fact_checks (publisher, veracity, language, date)",
        """CREATE TABLE fact_sources (
            name TEXT PRIMARY KEY,
            url TEXT,
            followed INTEGER,
            visited TEXT NOT NULL DEFAULT '',
            succeeded TEXT NOT NULL DEFAULT '',
            error TEXT NOT NULL DEFAULT '',
            not_before TEXT NOT NULL DEFAULT ''
        )""",
        """CREATE TABLE fact_source_pages (
            source TEXT NOT NULL,
            key TEXT NOT NULL,
            url TEXT NOT NULL,
            is_list INTEGER NOT NULL,
            headline TEXT NOT NULL DEFAULT '',
            date TEXT NOT NULL DEFAULT '',
            modified TEXT NOT NULL DEFAULT '',
            due TEXT DEFAULT '',
            was_read INTEGER NOT NULL DEFAULT FALSE,
            failures INTEGER NOT NULL DEFAULT 0,
            etag TEXT NOT NULL DEFAULT '',
            last_modified TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (source, key)
        )""",
        "CREATE INDEX fact_source_pages_due ON fact_source_pages (source, due)",
    ):
        connection.execute(statement)
