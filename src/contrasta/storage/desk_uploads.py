"""The step that ties an item to its upload and its picture, and counts what is skipped."""

import sqlite3

_CHANGES = """
ALTER TABLE desk_jobs ADD encoding TEXT;
ALTER TABLE desk_jobs ADD keep_phones INTEGER NOT NULL DEFAULT 0;
ALTER TABLE desk_jobs ADD skipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE desk_jobs ADD skips TEXT NOT NULL DEFAULT '[]';
ALTER TABLE desk_jobs ADD question TEXT;
ALTER TABLE desk_jobs ADD can_undo INTEGER NOT NULL DEFAULT 0;
ALTER TABLE desk_items ADD job INTEGER;
CREATE INDEX desk_items_by_job ON desk_items (job) WHERE job IS NOT NULL;
CREATE TABLE desk_pictures (
    item INTEGER PRIMARY KEY,
    hash TEXT NOT NULL,
    words TEXT NOT NULL,
    is_corrected INTEGER NOT NULL,
    content BLOB NOT NULL
)
"""


def account_for_uploads(connection: sqlite3.Connection) -> None:
    """Format 1 did not note an item's upload, so its uploads cannot be undone."""
    for statement in _CHANGES.split(";"):
        connection.execute(statement)
