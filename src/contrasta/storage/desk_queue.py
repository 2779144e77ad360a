"""The steps that store ratings as codes, index them for search, and know an upload again."""

import json
import sqlite3

from contrasta.text.rating_codes import code_of
from contrasta.text.search_words import indexed


def code_ratings(connection: sqlite3.Connection) -> None:
    """Format 1 kept the five ratings in the language of whoever gave them."""
    for table in ("desk_reviews", "desk_past_reviews"):
        for (rating,) in connection.execute(f"SELECT DISTINCT rating FROM {table}").fetchall():
            change = (code_of(rating) or rating, rating)
            connection.execute(f"UPDATE {table} SET rating = ? WHERE rating = ?", change)


def index_ratings_and_figures(connection: sqlite3.Connection) -> None:
    """The index now holds its words, so that an item's can be replaced when its rating changes."""
    connection.execute("DROP TABLE desk_words")
    connection.execute(
        "CREATE VIRTUAL TABLE desk_words USING fts5 (words, detail=none, tokenize=ascii)"
    )
    rows = connection.execute(
        """SELECT item, report, ifnull(rating, ''), source, claim, note
           FROM desk_reports JOIN desk_items ON desk_items.id = item
           LEFT JOIN desk_reviews USING (item)"""
    )
    for item, stored, rating, *others in rows:
        report = json.loads(stored)
        named = (report["article"].get(name) for name in ("author", "domain"))
        texts = filter(None, (report["text"], report["id"], *named, *others))
        row = (item, indexed(*texts, rating=rating))
        connection.execute("INSERT INTO desk_words (rowid, words) VALUES (?, ?)", row)


def remember_uploads(connection: sqlite3.Connection) -> None:
    """The errors of earlier jobs are no news."""
    connection.execute("ALTER TABLE desk_jobs ADD digest BLOB")
    connection.execute("ALTER TABLE desk_jobs ADD seen INTEGER NOT NULL DEFAULT 0")
    connection.execute("UPDATE desk_jobs SET seen = state != 'running'")
