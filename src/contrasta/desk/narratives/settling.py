"""Brings a narrative that has changed up to date: its claim, its sides and its fact-check."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from contrasta.desk import items
from contrasta.desk.database import Database, Transaction
from contrasta.desk.narratives import members
from contrasta.narratives import models
from contrasta.narratives.claims import SAMPLE, claim_of, is_about
from contrasta.narratives.narrative import Side
from contrasta.narratives.sides import Case, is_opposite, sides_of
from contrasta.storage.fact_check_rows import digest_of

_BATCH = 200
"""Items whose side is worked out between two transactions."""
_LEAST_SHARE = 0.2
"""Of its items, those that a fact-check must answer to be the narrative's."""


@dataclass(slots=True)
class _Plan:
    narrative: int
    unsettled: int
    detected: str
    claim: str
    stamp: bytes
    """Of the claim and the rating under which its items are to be weighed."""
    sides: dict[int, Side] = field(default_factory=dict)
    """As the model reads them."""
    is_turned: bool = False
    """Whether the claim is now the opposite of the one for which reviewers chose sides."""


def settle(database: Database, narratives: Sequence[int] | None = None) -> bool:
    """Some of those that wait, or of the given ones. False if there were none."""
    plans: list[_Plan] = []
    with database.reading() as db:
        waiting = db.execute(
            """SELECT id, unsettled, detected, claim FROM desk_narratives WHERE unsettled
               AND (?1 = 'null' OR id IN (SELECT value FROM json_each(?1))) LIMIT ?2""",
            (json.dumps(narratives), _BATCH),
        ).fetchall()
        for row in waiting:
            if (room := _BATCH - sum(len(plan.sides) for plan in plans)) > 0:
                plans.append(_plan(db, *row, room=room))
    if plans:
        with database.writing() as db:
            for plan in plans:
                _apply(db, plan)
    return bool(plans)


def _plan(
    db: Transaction, narrative: int, unsettled: int, detected: str, former: str, *, room: int
) -> _Plan:
    shipped = models.shipped()
    if not detected:
        found = members.wordings(db, sorted(members.keys_of(db, narrative))[:SAMPLE])
        detected = claim_of([found[k] for k in sorted(found)], shipped.matcher) if found else ""
    _, review = members.rating_of(db, narrative) or (None, None)
    is_rated = review and is_about(review.claim, detected, shipped.matcher)
    claim = review.claim if review and is_rated else detected
    stamp = digest_of(f"{claim} {review.id} {review.rating}" if review else claim)
    plan = _Plan(narrative, unsettled, detected, claim, stamp)
    query = "SELECT 1 FROM desk_members WHERE narrative = ? AND chosen IS NOT NULL"
    if claim != former and db.execute(query, (narrative,)).fetchone():
        plan.is_turned = is_opposite(claim, former, shipped)
    rows = db.execute(
        """SELECT item, read_as, sided_for, ifnull(follows, key) AS copied
           FROM desk_members JOIN desk_wordings ON key = wording
           WHERE desk_members.narrative = ? AND weighed_under != ? LIMIT ?""",
        (narrative, stamp, room),
    ).fetchall()
    copied = {key: w.text for key, w in members.wordings(db, {r["copied"] for r in rows}).items()}
    cases = {
        item: Case(members.text_of(db, item), claim, copied.get(key, ""))
        for item, _, sided_for, key in rows
        if sided_for != digest_of(claim)
    }
    plan.sides = {row["item"]: Side(row["read_as"]) for row in rows}
    plan.sides.update(zip(cases, sides_of(cases.values(), shipped), strict=True))
    return plan


def _apply(db: Transaction, plan: _Plan) -> None:
    """A plan is dropped if its narrative has since lost or gained a wording."""
    row = db.execute("SELECT * FROM desk_narratives WHERE id = ?", (plan.narrative,)).fetchone()
    if not row or (row["unsettled"] != plan.unsettled and row["detected"] != plan.detected):
        return
    db.execute(
        "UPDATE desk_narratives SET (claim, detected) = (?, ?) WHERE id = ?",
        (plan.claim, plan.detected, plan.narrative),
    )
    rebuttals, rated = row["rebuttals"], members.rating_of(db, plan.narrative)
    if plan.is_turned:
        db.execute("UPDATE desk_members SET chosen = NULL WHERE narrative = ?", (plan.narrative,))
    for item, read_as in plan.sides.items():
        query = "SELECT * FROM desk_members WHERE item = ? AND narrative = ?"
        if not (before := db.execute(query, (item, plan.narrative)).fetchone()):
            continue
        chosen = before["chosen"] or members.chosen_side(db, before["wording"], read_as)
        side = Side(chosen or read_as)
        db.execute(
            """UPDATE desk_members SET (side, read_as, chosen, sided_for, weighed_under)
               = (?, ?, ?, ?, ?) WHERE item = ?""",
            (side, read_as, chosen, digest_of(plan.claim), plan.stamp, item),
        )
        if side is Side.REBUTS:
            rebuttals = rebuttals or members.own_group(db, item)
        group = rebuttals if side is Side.REBUTS else plan.narrative
        db.execute("UPDATE desk_items SET group_id = ? WHERE id = ?", (group, item))
        if rated or before["weighed_under"] != before["sided_for"]:
            items.refresh(db, [item])
    fact_check = _fact_check(db, plan.narrative)
    # The count alone may have gone to zero and back while the plan was made.
    query = "SELECT 1 FROM desk_members WHERE narrative = ? AND weighed_under != ?"
    is_whole = not db.execute(query, (plan.narrative, plan.stamp)).fetchone()
    is_settled = is_whole and row["unsettled"] == plan.unsettled
    db.execute(
        """UPDATE desk_narratives SET (rebuttals, fact_check, is_checked, unsettled, suspicion) = (
               ?2, ?3, ?4, iif(?5, 0, unsettled + 1),
               (SELECT ifnull(avg(p_fake), 0.5) FROM desk_members JOIN desk_items ON id = item
                WHERE narrative = ?1 AND side != 'rebuts')
           ) WHERE id = ?1""",
        (plan.narrative, rebuttals, fact_check, bool(fact_check or rated), is_settled),
    )
    members.drop_if_empty(db, [plan.narrative])


def _fact_check(db: Transaction, narrative: int) -> str:
    """The one that answers most of its items, where nobody has rejected that match."""
    row = db.execute(
        """SELECT found.fact_check FROM desk_members CROSS JOIN desk_matches AS found USING (item)
               JOIN fact_checks ON id = found.fact_check
               LEFT JOIN desk_decisions USING (item, fact_check)
           WHERE narrative = ?1 AND ifnull(decision = 'confirmed', relation != 'related')
           GROUP BY 1
           HAVING count(*) >= ?2 * (SELECT count(*) FROM desk_members WHERE narrative = ?1)
           ORDER BY count(*) DESC, max(date) DESC LIMIT 1""",
        (narrative, _LEAST_SHARE),
    ).fetchone()
    if row:
        return str(row[0])
    rated = db.execute(
        """SELECT id FROM desk_members JOIN desk_reviews USING (item)
           WHERE narrative = ?1 AND (SELECT count(*) FROM desk_members WHERE narrative = ?1) = 1""",
        (narrative,),
    ).fetchone()
    return str(rated[0]) if rated else ""
