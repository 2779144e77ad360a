"""An item's place in a narrative, and the narrative's rating as evidence about the item."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from contrasta.desk import reviews
from contrasta.desk.database import Transaction
from contrasta.desk.reviews import Review
from contrasta.document import Match, Relation
from contrasta.evidence import store
from contrasta.narratives.asides import READ_LENGTH
from contrasta.narratives.narrative import Side
from contrasta.narratives.wording import Wording
from contrasta.storage.fact_check_rows import digest_of

_RATED_AS = {
    Side.ASSERTS: (Relation.REPEATS, 0.9),
    Side.ASKS: (Relation.ABOUT, 0.9),
    Side.REBUTS: (Relation.ABOUT, 0.9),
    Side.STRAYS: (Relation.RELATED, 0.2),
}


@dataclass(frozen=True, slots=True)
class Membership:
    id: int
    """The narrative's."""
    claim: str
    side: Side
    is_chosen: bool
    """Whether a reviewer set the side."""


def of_item(db: Transaction, item: int) -> Membership | None:
    """None for small talk, and until the item has been placed."""
    row = db.execute(
        """SELECT id, claim, side, sided_for, chosen
           FROM desk_members JOIN desk_narratives ON id = narrative WHERE item = ?""",
        (item,),
    ).fetchone()
    if not row or row["sided_for"] != digest_of(row["claim"]):
        return None
    return Membership(row["id"], row["claim"], Side(row["side"]), bool(row["chosen"]))


def chosen_side(db: Transaction, wording: int, read_as: Side) -> Side | None:
    """What a reviewer made of messages that have this wording, and that were read this way."""
    query = """SELECT chosen FROM desk_members
               WHERE wording = ? AND read_as = ? AND chosen IS NOT NULL"""
    row = db.execute(query, (wording, read_as)).fetchone()
    return Side(row[0]) if row else None


def rating_of(db: Transaction, narrative: int) -> tuple[int, Review] | None:
    """The rating that was given to a narrative as a whole, and the item that holds it."""
    row = db.execute(
        """SELECT item FROM desk_covering JOIN desk_reviews USING (item) WHERE narrative = ?
           ORDER BY date DESC, item DESC""",
        (narrative,),
    ).fetchone()
    review = reviews.of_item(db, row["item"]) if row else None
    return (row["item"], review) if review else None


def with_rating(db: Transaction, item: int, length: int, found: list[Match]) -> list[Match]:
    """An item's matches, with its narrative's rating. Only one that asserts it is a repeat."""
    member = of_item(db, item)
    rated = rating_of(db, member.id) if member else None
    if not (member and rated) or rated[0] == item or rated[1].claim != member.claim:
        return found
    id = reviews.id_in_store(db, rated[1])
    check = store.by_ids(db, [id]).get(id)
    relation, score = _RATED_AS[member.side]
    # The matcher may add a repeat, and knows better where the side is only that of a text's start.
    standing = {relation}
    if not member.is_chosen:
        is_unsure = length > READ_LENGTH or member.side is Side.STRAYS
        standing |= {Relation.REPEATS, Relation.ABOUT if is_unsure else relation}
    if not check or any(m.fact_check.id == id and m.relation in standing for m in found):
        return found
    return [Match(0, length, relation, score, check), *(m for m in found if m.fact_check.id != id)]


def new_group(db: Transaction) -> int:
    """Groups of the queue and narratives take their ids from one sequence, and none is reused."""
    group: int = db.execute("INSERT INTO desk_groups DEFAULT VALUES RETURNING id").fetchone()[0]
    db.execute("DELETE FROM desk_groups")
    return group


def own_group(db: Transaction, item: int) -> int:
    """The item's group if nothing else uses it, so that its id lasts, or else a new one."""
    row = db.execute(
        """SELECT group_id FROM desk_items AS own WHERE id = ?
           AND NOT EXISTS (SELECT 1 FROM desk_items WHERE group_id = own.group_id AND id != own.id)
           AND NOT EXISTS (SELECT 1 FROM desk_narratives
                           WHERE id = own.group_id OR rebuttals = own.group_id)""",
        (item,),
    ).fetchone()
    return int(row[0]) if row else new_group(db)


def enlist(db: Transaction, item: int) -> None:
    """Have a new item placed, or one with a new text."""
    db.execute("REPLACE INTO desk_ungrouped (item) VALUES (?)", (item,))


def unsettle(db: Transaction, item: int) -> None:
    db.execute(
        """UPDATE desk_narratives SET unsettled = unsettled + 1
           WHERE id = (SELECT narrative FROM desk_members WHERE item = ?)""",
        (item,),
    )


def leave(db: Transaction, item: int) -> None:
    """Take an item out, and erase the words that only it had."""
    db.execute("DELETE FROM desk_ungrouped WHERE item = ?", (item,))
    unsettle(db, item)
    query = "DELETE FROM desk_members WHERE item = ? RETURNING wording, narrative"
    for wording, narrative in db.execute(query, (item,)).fetchall():
        blank_if_unused(db, [wording])
        drop_if_empty(db, [narrative])


def erase(db: Transaction, item: int) -> None:
    """The claim of a narrative may be that of the item's rating."""
    db.execute(
        """UPDATE desk_narratives SET claim = detected
           WHERE id = (SELECT narrative FROM desk_covering WHERE item = ?)""",
        (item,),
    )
    db.execute("DELETE FROM desk_covering WHERE item = ?", (item,))
    leave(db, item)


def blank_if_unused(db: Transaction, keys: Iterable[int]) -> None:
    for key in keys:
        if not db.execute("SELECT 1 FROM desk_members WHERE wording = ?", (key,)).fetchone():
            db.execute(
                """UPDATE desk_narratives SET (claim, detected, unsettled)
                       = (iif(claim = detected, '', claim), '', unsettled + 1)
                   WHERE id = (SELECT narrative FROM desk_wordings WHERE key = ?)""",
                (key,),
            )
            db.execute(
                "UPDATE desk_wordings SET words = NULL, terms = NULL, vector = NULL WHERE key = ?",
                (key,),
            )


def drop_if_empty(db: Transaction, narratives: Iterable[int | None]) -> None:
    db.executemany(
        """DELETE FROM desk_narratives
           WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM desk_members WHERE narrative = ?1)""",
        ((narrative,) for narrative in narratives),
    )


def move(db: Transaction, keys: Iterable[int], narrative: int, *, pin: bool = False) -> None:
    """Put wordings and their items in a narrative. A pinned one stays where a person put it."""
    values = (narrative, json.dumps(list(keys)), pin)
    listed = "IN (SELECT value FROM json_each(?2))"
    db.execute(
        f"""UPDATE desk_narratives SET (detected, unsettled) = ('', unsettled + 1)
            WHERE id = ?1 OR id IN (SELECT narrative FROM desk_wordings WHERE key {listed})""",
        values[:2],
    )
    db.execute(
        f"""UPDATE desk_wordings SET (narrative, is_pinned) = (?1, is_pinned OR ?3)
            WHERE key {listed}""",
        values,
    )
    db.execute(
        f"""UPDATE desk_members SET (narrative, chosen, weighed_under) = (?1, NULL, '')
            WHERE narrative IS NOT ?1 AND wording {listed}""",
        values[:2],
    )


def keys_of(db: Transaction, narrative: int) -> list[int]:
    rows = db.execute("SELECT key FROM desk_wordings WHERE narrative = ?", (narrative,))
    return [key for (key,) in rows]


def wordings(db: Transaction, keys: Iterable[int]) -> dict[int, Wording]:
    """Those that have not been blanked."""
    rows = db.execute(
        """SELECT key, words FROM desk_wordings
           WHERE key IN (SELECT value FROM json_each(?)) AND words IS NOT NULL""",
        (json.dumps(list(keys)),),
    )
    return {key: Wording(*map(tuple, json.loads(words))) for key, words in rows}


def text_of(db: Transaction, item: int) -> str:
    query = "SELECT json_extract(report, '$.text') FROM desk_reports WHERE item = ?"
    return str(db.execute(query, (item,)).fetchone()[0])
