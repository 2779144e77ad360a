"""The steps that give the desk its narratives, and a list of the items to match again."""

import sqlite3

_UNSETTLE = """UPDATE desk_narratives SET unsettled = unsettled + 1
    WHERE id = (SELECT narrative FROM desk_members WHERE item = {})"""
_NARRATIVES = (
    "DROP TABLE desk_bands",
    "CREATE INDEX desk_items_by_dismissal ON desk_items (dismissed_with)"
    " WHERE dismissed_with IS NOT NULL",
    "CREATE TABLE desk_grouping AS SELECT '' AS edition",
    """CREATE TABLE desk_ungrouped (
        ticket INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL UNIQUE
    )""",
    "INSERT INTO desk_ungrouped (item) SELECT id FROM desk_items ORDER BY id",
    # A wording that no item has any more is blanked at once, and stays until it is regrouped.
    """CREATE TABLE desk_wordings (
        key INTEGER PRIMARY KEY,
        narrative INTEGER,
        is_pinned INTEGER NOT NULL DEFAULT FALSE,
        follows INTEGER,
        leans_on INTEGER,
        grouped_with INTEGER,
        vector BLOB,
        terms BLOB,
        words TEXT
    )""",
    "CREATE INDEX desk_wordings_by_narrative ON desk_wordings (narrative, key, is_pinned)",
    "CREATE INDEX desk_wordings_by_leader ON desk_wordings (follows) WHERE follows IS NOT NULL",
    "CREATE INDEX desk_wordings_blanked ON desk_wordings (key) WHERE words IS NULL",
    """CREATE TABLE desk_members (
        item INTEGER PRIMARY KEY,
        wording INTEGER NOT NULL,
        narrative INTEGER,
        day TEXT NOT NULL,
        source TEXT NOT NULL,
        side TEXT NOT NULL DEFAULT 'asserts',
        sided_for BLOB NOT NULL DEFAULT '',
        weighed_under BLOB NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX desk_members_by_narrative ON desk_members (narrative, day, source, side)",
    "CREATE INDEX desk_members_by_wording ON desk_members (wording)",
    "CREATE INDEX desk_members_by_day ON desk_members (day)",
    "CREATE INDEX desk_members_by_source ON desk_members (source)",
    """CREATE TABLE desk_narratives (
        id INTEGER PRIMARY KEY,
        rebuttals INTEGER UNIQUE,
        unsettled INTEGER NOT NULL DEFAULT 1,
        is_checked INTEGER NOT NULL DEFAULT FALSE,
        suspicion REAL NOT NULL DEFAULT 0,
        claim TEXT NOT NULL DEFAULT '',
        detected TEXT NOT NULL DEFAULT '',
        name TEXT NOT NULL DEFAULT '',
        fact_check TEXT NOT NULL DEFAULT '',
        taken TEXT NOT NULL DEFAULT '',
        taken_by TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX desk_narratives_unsettled ON desk_narratives (id) WHERE unsettled",
    "CREATE TABLE desk_covering (item INTEGER PRIMARY KEY, narrative INTEGER)",
    "CREATE INDEX desk_covering_by_narrative ON desk_covering (narrative)",
    "CREATE TABLE desk_reply_templates (language TEXT PRIMARY KEY, template TEXT NOT NULL)",
    """CREATE TRIGGER desk_members_moved AFTER UPDATE OF narrative ON desk_members
       WHEN new.narrative IS NOT old.narrative BEGIN
           UPDATE desk_narratives SET unsettled = unsettled + 1
               WHERE id IN (old.narrative, new.narrative);
           UPDATE desk_covering SET narrative = new.narrative WHERE item = new.item;
       END""",
    *(
        f"""CREATE TRIGGER {table}_{event.split()[0].lower()}_unsettles AFTER {event} ON {table}
            BEGIN {_UNSETTLE.format(item)}; END"""
        for table, event, item in (
            ("desk_items", "UPDATE OF urgency", "new.id"),
            ("desk_reviews", "INSERT", "new.item"),
            ("desk_reviews", "DELETE", "old.item"),
        )
    ),
)
_REMATCHES = (
    "DROP INDEX desk_items_to_match",
    "CREATE TABLE desk_rematches (item INTEGER PRIMARY KEY)",
    "INSERT INTO desk_rematches SELECT id FROM desk_items",
    "ALTER TABLE desk_archive ADD notices TEXT",
    """CREATE TABLE desk_fact_changes (
        serial INTEGER PRIMARY KEY AUTOINCREMENT, fact_check TEXT NOT NULL UNIQUE
    )""",
    *(
        f"""CREATE TRIGGER desk_fact_changes_on_{event} AFTER {event} ON fact_checks
            WHEN EXISTS (SELECT 1 FROM desk_items) BEGIN
                DELETE FROM desk_fact_changes WHERE fact_check = {row}.id;
                INSERT INTO desk_fact_changes (fact_check) VALUES ({row}.id);
            END"""
        for event, row in (("insert", "new"), ("update", "new"), ("delete", "old"))
    ),
)
_CHOSEN_SIDES = (
    "ALTER TABLE desk_members ADD read_as TEXT NOT NULL DEFAULT 'asserts'",
    "ALTER TABLE desk_members ADD chosen TEXT",
    "CREATE INDEX desk_members_chosen ON desk_members (wording, read_as) WHERE chosen IS NOT NULL",
)
_ORIGINS = (
    "ALTER TABLE desk_members ADD is_dated INTEGER NOT NULL DEFAULT TRUE",
    "ALTER TABLE desk_members ADD channel TEXT NOT NULL DEFAULT ''",
    "DROP INDEX desk_members_by_day",
    "CREATE INDEX desk_members_by_day ON desk_members (day, is_dated)",
    "DROP INDEX desk_members_by_narrative",
    """CREATE INDEX desk_members_by_narrative
       ON desk_members (narrative, day, source, channel, side)""",
    "CREATE INDEX desk_members_by_channel ON desk_members (channel)",
)


def group_by_claim(connection: sqlite3.Connection) -> None:
    """Items keep their groups of near-copies until the desk has placed each in a narrative."""
    for statement in _NARRATIVES:
        connection.execute(statement)


def log_changes_to_fact_checks(connection: sqlite3.Connection) -> None:
    """Triggers keep the log, whoever writes."""
    for statement in _REMATCHES:
        connection.execute(statement)


def keep_chosen_sides(connection: sqlite3.Connection) -> None:
    """A member's `side` is the one that a reviewer has `chosen`, or else what it was `read_as`."""
    for statement in _CHOSEN_SIDES:
        connection.execute(statement)


def note_dates_and_channels(connection: sqlite3.Connection) -> None:
    """Whether a member's `day` is its own, and the source that its row in a table names."""
    for statement in _ORIGINS:
        connection.execute(statement)
