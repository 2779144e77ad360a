"""The file's formats. Each is made from the one before by a few steps, and a new file by them all.

A step runs inside the upgrade's transaction, so it never commits or calls `executescript`. Once a
format is released its steps stay as they are, and a change is a new format.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from contrasta.errors import StoreError
from contrasta.messages import Words
from contrasta.storage import (
    archive_tables,
    desk_archive,
    desk_matches,
    desk_narratives,
    desk_queue,
    desk_reviews,
    desk_tables,
    desk_uploads,
    desk_verdicts,
    fact_check_tables,
)

STEPS: tuple[tuple[int, Callable[[sqlite3.Connection], None]], ...] = (
    (1, fact_check_tables.create),
    (2, fact_check_tables.identify_and_interpret),
    (2, desk_tables.create_where_missing),
    (2, desk_verdicts.tell_style_from_evidence),
    (2, desk_matches.refer_to_fact_checks),
    (2, desk_reviews.identify_ratings),
    (2, archive_tables.index_appearances),
    (2, archive_tables.keep_edits),
    (2, archive_tables.follow_publishers),
    (2, desk_archive.keep_fresh),
    (2, desk_uploads.account_for_uploads),
    (2, desk_queue.code_ratings),
    (2, desk_queue.index_ratings_and_figures),
    (2, desk_queue.remember_uploads),
    (2, desk_narratives.group_by_claim),
    (2, desk_narratives.log_changes_to_fact_checks),
    (2, desk_narratives.keep_chosen_sides),
    (2, desk_narratives.note_dates_and_channels),
    (2, desk_reviews.index_ids_and_dates),
)
FORMAT_VERSION = STEPS[-1][0]
"""Kept in `PRAGMA user_version`. It covers no derived table, which can be built again."""

_APPLICATION_ID = int.from_bytes(b"CTRA")


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """A store's format, or 0 for a blank file. Anything else is refused."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return 0
    if application != _APPLICATION_ID or version < 1:
        raise StoreError(Words("error_store_foreign", path=path))
    if version > FORMAT_VERSION:
        raise StoreError(Words("error_store_newer", path=path, found=version, known=FORMAT_VERSION))
    return int(version)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Bring a file from that format to the current one, in the caller's transaction."""
    for makes, step in STEPS:
        if makes > version:
            step(connection)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
