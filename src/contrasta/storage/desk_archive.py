"""The step that makes what the desk needs to keep its feeds and its fact-checks fresh."""

import sqlite3

_STATEMENTS = (
    "ALTER TABLE desk_feeds ADD etag TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE desk_feeds ADD last_modified TEXT NOT NULL DEFAULT ''",
    "CREATE TABLE desk_archive AS SELECT FALSE AS automatic",
    """CREATE TABLE desk_answers (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        item INTEGER NOT NULL,
        fact_check TEXT NOT NULL,
        UNIQUE (item, fact_check)
    )""",
    """CREATE TRIGGER desk_answers_deleted AFTER DELETE ON desk_items
       BEGIN DELETE FROM desk_answers WHERE item = old.id; END""",
)


def keep_fresh(connection: sqlite3.Connection) -> None:
    for statement in _STATEMENTS:
        connection.execute(statement)
