"""The steps that give each of the desk's ratings an id, a history and the copies it dismissed."""

import re
import sqlite3

from contrasta.readers.links import domain_of
from contrasta.storage.fact_check_rows import DESK, digest_of, new_id, page_of

# Format 1 did not note who dismissed a copy, so one that its group's reviewer closed is theirs.
_CHANGES = """
CREATE TABLE desk_past_reviews (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL,
    ended TEXT NOT NULL,
    ended_by TEXT NOT NULL,
    rating TEXT NOT NULL,
    claim TEXT NOT NULL,
    note TEXT NOT NULL,
    url TEXT NOT NULL,
    publisher TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    date TEXT NOT NULL,
    id TEXT NOT NULL
);
CREATE INDEX desk_past_reviews_by_item ON desk_past_reviews (item);
ALTER TABLE desk_reviews ADD id TEXT NOT NULL DEFAULT '';
ALTER TABLE desk_items ADD review_revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE desk_items ADD dismissed_with INTEGER;
UPDATE desk_items SET review_revision = revision WHERE status = 'reviewed';
UPDATE desk_items AS copy SET dismissed_with = (
    SELECT min(item) FROM desk_items AS rated JOIN desk_reviews ON item = rated.id
    WHERE rated.group_id = copy.group_id AND rated.status = 'reviewed' AND reviewer = copy.edited_by
) WHERE status = 'dismissed';
DROP TABLE desk_format
"""
_IDENTIFY = (
    "UPDATE desk_reviews SET (id, url, publisher) = (:id, :url, :publisher) WHERE item = :item"
)
_STORE = """
    INSERT INTO fact_checks SELECT
        NULL, :id, :page, digest, claim, :url, :publisher, rating, veracity, title,
        (SELECT date FROM desk_reviews WHERE item = :item),
        language, licence, appearances, framing, hoax, source
    FROM fact_checks WHERE id = :shared
    ON CONFLICT (id) DO UPDATE SET (page, url, publisher, date)
        = (:page, :url, :publisher, excluded.date)
"""
_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|::1")


def identify_ratings(connection: sqlite3.Connection) -> None:
    """A link or an outlet that was only the desk's own address becomes empty."""
    for statement in _CHANGES.split(";"):
        connection.execute(statement)
    reviews = connection.execute(
        "SELECT item, rating, claim, url, publisher FROM desk_reviews ORDER BY item"
    ).fetchall()
    shared = {item: _stored_id(connection, *fields) for item, *fields, _ in reviews}
    own_hosts = {domain_of(url) for item, *_, url, _ in reviews if _is_own_page(url, item)}
    taken = set()
    for item, *_, url, publisher in reviews:
        url = "" if _is_own_page(url, item) else url
        if publisher in own_hosts or _LOOPBACK.fullmatch(publisher):
            publisher = domain_of(url)
        # Ratings with one link and claim shared a fact-check. The first keeps its id.
        id = shared[item] if shared[item] and shared[item] not in taken else new_id()
        taken.add(id)
        values = {"item": item, "id": id, "url": url, "publisher": publisher}
        connection.execute(_IDENTIFY, values)
        connection.execute(_STORE, values | {"page": page_of(url), "shared": shared[item]})
        connection.execute("DELETE FROM desk_matches WHERE item = ? AND fact_check = ?", (item, id))


def _is_own_page(url: str, item: int) -> bool:
    is_default = re.fullmatch(rf"https?://[^/]+/items/{item}", url)
    return bool(is_default or _LOOPBACK.fullmatch(domain_of(url)))


def _stored_id(connection: sqlite3.Connection, rating: str, claim: str, url: str) -> str:
    """Empty for a rating that is not in the store, as one that cites an imported fact-check."""
    row = connection.execute(
        "SELECT id FROM fact_checks WHERE page = ? AND digest = ? AND source = ? AND rating = ?",
        (page_of(url), digest_of(claim), DESK, rating),
    ).fetchone()
    return row[0] if row else ""


def index_ids_and_dates(connection: sqlite3.Connection) -> None:
    """Each reply looks a rating up by its id, and each item's page wants the latest one."""
    connection.execute("CREATE INDEX desk_reviews_by_id ON desk_reviews (id)")
    connection.execute("CREATE INDEX desk_reviews_by_date ON desk_reviews (date)")
