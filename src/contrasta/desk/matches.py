"""An item's matches, and people's decisions on them. Both refer to fact-checks by id.

A row also holds a digest of the claim that it was made for, and counts only while that stands.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from contrasta.desk.database import Transaction
from contrasta.document import FactCheck, Match, Relation
from contrasta.evidence import store
from contrasta.storage.fact_check_rows import claim_digest

Decision = Literal["confirmed", "rejected"]


def of_item(db: Transaction, item: int) -> list[Match]:
    rows = db.execute(
        "SELECT * FROM desk_matches WHERE item = ? ORDER BY rowid", (item,)
    ).fetchall()
    stored = store.by_ids(db, (row["fact_check"] for row in rows)) if rows else {}
    return [
        Match(row["start"], row["end"], Relation(row["relation"]), row["score"], check)
        for row in rows
        if (check := stored.get(row["fact_check"])) and digest(check) == row["digest"]
    ]


def put(db: Transaction, item: int, found: Sequence[Match]) -> None:
    """Replace an item's matches. One that a person confirmed stays, though it was not found."""
    ids = {match.fact_check.id for match in found}
    old = of_item(db, item)
    decided = decisions(db, item, old)
    confirmed = {id for id in decided.keys() - ids if decided[id] == "confirmed"}
    kept = [match for match in old if match.fact_check.id in confirmed]
    db.execute("DELETE FROM desk_matches WHERE item = ?", (item,))
    db.executemany(
        "INSERT INTO desk_matches VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (item, m.fact_check.id, digest(m.fact_check), m.start, m.end, m.relation, m.score)
            for m in (*found, *kept)
        ),
    )


def decisions(db: Transaction, item: int, matches: Iterable[Match]) -> dict[str, Decision]:
    """By fact-check. A rejection outlasts a new wording of the claim, and a confirmation not."""
    digests = {match.fact_check.id: digest(match.fact_check) for match in matches}
    rows = db.execute(
        "SELECT fact_check, digest, decision FROM desk_decisions WHERE item = ?", (item,)
    )
    return {
        id: decision
        for id, made_for, decision in rows
        if id in digests and (decision == "rejected" or made_for == digests[id])
    }


def decide(db: Transaction, item: int, fact_check: FactCheck, decision: Decision | None) -> None:
    key = (item, fact_check.id)
    db.execute("DELETE FROM desk_decisions WHERE item = ? AND fact_check = ?", key)
    if decision:
        row = (*key, digest(fact_check), decision)
        db.execute("INSERT INTO desk_decisions VALUES (?, ?, ?, ?)", row)


def drop_decisions(db: Transaction, item: int) -> None:
    db.execute("DELETE FROM desk_decisions WHERE item = ?", (item,))


def referring_to(db: Transaction, fact_check: str) -> list[int]:
    rows = db.execute("SELECT DISTINCT item FROM desk_matches WHERE fact_check = ?", (fact_check,))
    return [item for (item,) in rows]


def erase(db: Transaction, item: int, fact_check: str) -> None:
    """Remove an item's rows, and those of other items that refer to its rating."""
    for table in ("desk_matches", "desk_decisions"):
        db.execute(f"DELETE FROM {table} WHERE item = ? OR fact_check = ?", (item, fact_check))


def digest(fact_check: FactCheck) -> bytes:
    return claim_digest(fact_check.under_review, fact_check.framing or "")
