"""What a reviewer can do to narratives, short of rating them. Later grouping undoes none of it."""

import json
from collections.abc import Sequence
from sqlite3 import Row

from contrasta.desk.database import Transaction, now
from contrasta.desk.narratives import members
from contrasta.desk.refusal import Refusal
from contrasta.narratives.narrative import Side


def load(db: Transaction, narrative: int) -> Row:
    row: Row | None = db.execute(
        "SELECT * FROM desk_narratives WHERE id = ?", (narrative,)
    ).fetchone()
    if row is None:
        raise Refusal("refused_narrative_gone")
    return row


def rename(db: Transaction, narrative: int, name: str) -> None:
    """The name is for people. The claim, which the sides depend on, stays."""
    load(db, narrative)
    db.execute("UPDATE desk_narratives SET name = ? WHERE id = ?", (name, narrative))


def take(db: Transaction, narrative: int, reviewer: str, *, from_other: bool = False) -> None:
    row = load(db, narrative)
    if row["taken"] and row["taken_by"] != reviewer and not from_other:
        raise Refusal("refused_narrative_taken", name=row["taken_by"])
    query = "UPDATE desk_narratives SET (taken, taken_by) = (?, ?) WHERE id = ?"
    db.execute(query, (now(), reviewer, narrative))


def release(db: Transaction, narrative: int) -> None:
    load(db, narrative)
    db.execute("UPDATE desk_narratives SET (taken, taken_by) = ('', '') WHERE id = ?", (narrative,))


def merge(db: Transaction, narratives: Sequence[int]) -> int:
    """Into the one that is rated, or else the first. It gives that one."""
    rows = [load(db, narrative) for narrative in dict.fromkeys(narratives)]
    if len(rows) < 2:
        raise Refusal("refused_merge_one")
    rated = {row["id"]: found[1] for row in rows if (found := members.rating_of(db, row["id"]))}
    if len({review.rating for review in rated.values()}) > 1:
        raise Refusal("refused_merge_ratings")
    rows.sort(key=lambda row: row["id"] not in rated)
    kept: int = rows[0]["id"]
    taken = max(rows, key=lambda row: bool(row["taken"]))
    name = max((row["name"] for row in rows), key=bool)
    db.execute(
        "UPDATE desk_narratives SET (name, taken, taken_by) = (?, ?, ?) WHERE id = ?",
        (name, taken["taken"], taken["taken_by"], kept),
    )
    members.move(
        db, [key for row in rows for key in members.keys_of(db, row["id"])], kept, pin=True
    )
    members.drop_if_empty(db, narratives)
    return kept


def choose_side(db: Transaction, narrative: int, items: Sequence[int], side: Side) -> None:
    """For these items, and all that have the wording and the side of one, now or later."""
    load(db, narrative)
    changed = db.execute(
        """UPDATE desk_members SET (side, chosen, weighed_under) = (?3, ?3, '')
           WHERE narrative = ?1 AND (wording, side) IN (
               SELECT wording, side FROM desk_members
               WHERE item IN (SELECT value FROM json_each(?2))
           ) RETURNING item""",
        (narrative, json.dumps(items), side),
    ).fetchall()
    if not changed:
        raise Refusal("refused_side")
    rated = members.rating_of(db, narrative)
    if rated and not side.wants_the_rating and any(item == rated[0] for (item,) in changed):
        raise Refusal("refused_side_rated")
    members.move(db, members.keys_of(db, narrative), narrative, pin=True)


def split(db: Transaction, narrative: int, items: Sequence[int]) -> int:
    """These items, and all with their wordings, become a narrative of their own. It gives that."""
    load(db, narrative)
    rows = db.execute(
        """SELECT wording FROM desk_members
           WHERE narrative = ? AND item IN (SELECT value FROM json_each(?))""",
        (narrative, json.dumps(items)),
    )
    leaving = {key for (key,) in rows}
    staying = members.wordings(db, set(members.keys_of(db, narrative)) - leaving)
    if not (leaving and staying):
        raise Refusal("refused_split")
    new = members.new_group(db)
    db.execute("INSERT INTO desk_narratives (id) VALUES (?)", (new,))
    members.move(db, staying, narrative, pin=True)
    members.move(db, leaving, new, pin=True)
    if members.rating_of(db, new):
        raise Refusal("refused_split_rated")
    return new
