"""Rating a narrative once. One of its items holds the rating, which covers all that assert it."""

import json
from dataclasses import astuple
from itertools import islice

from pydantic import BaseModel, Field

from contrasta.desk import dismissals, items, rematching
from contrasta.desk.database import Transaction
from contrasta.desk.editing import Edit
from contrasta.desk.listing import Paging
from contrasta.desk.narratives import curating, members, overview
from contrasta.desk.narratives.overview import Period, Variant
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk, unmatched
from contrasta.document import Relation
from contrasta.narratives import models
from contrasta.narratives.claims import is_about
from contrasta.narratives.narrative import Side
from contrasta.narratives.sides import Case, is_opposite, sides_of
from contrasta.storage.fact_check_rows import digest_of

_COMMONEST = Paging(page=1, size=50)
_MOST_ELSEWHERE = 20


class Catch(BaseModel):
    """What a rating of a claim would cover."""

    claim: str
    caught: list[Variant] = Field(description="The narrative's commonest messages that assert it.")
    spared: list[Variant] = Field(description="Those that ask, rebut or stray from it.")
    unread: int = Field(description="Its other messages, which are too many to show.")
    elsewhere: list[Variant] = Field(description="Some messages outside it that repeat the claim.")


def version_of(db: Transaction, narrative: int) -> str:
    """It changes with the narrative's rating."""
    rated = members.rating_of(db, narrative)
    return digest_of(repr(astuple(rated[1]))).hex()[:12] if rated else "unrated"


def preview(desk: Desk, narrative: int, claim: str = "") -> Catch:
    with desk.database.reading() as db:
        row, claim = overview.row_of(db, narrative, Period(), []), _claim(db, narrative, claim)
        found = overview.variants(db, narrative, _COMMONEST)
        outside = (
            item
            for item in rematching.sharing_words(db, claim)
            if not (member := members.of_item(db, item)) or member.id != narrative
        )
        others = [items.load(db, item) for item in islice(outside, _MOST_ELSEWHERE)]
    _take_sides(found, claim, row.claim)
    with dismissals.matcher_of(claim) as matcher:
        matched = matcher([unmatched(other.report) for other in others])
    return Catch(
        claim=claim,
        caught=[variant for variant in found if variant.side is Side.ASSERTS],
        spared=[variant for variant in found if variant.side is not Side.ASSERTS],
        unread=row.size - sum(variant.count for variant in found),
        elsewhere=[
            Variant(item=other.id, text=document.text[:600], side=Side.ASSERTS, count=1)
            for other, document in zip(others, matched, strict=True)
            if any(match.relation is Relation.REPEATS for match in document.matches)
        ],
    )


def rate(
    desk: Desk,
    narrative: int,
    editor: str,
    version: str | None,
    rating: str,
    claim: str,
    **rest: str,
) -> None:
    """`version` is the one that the reviewer saw. `rest` are the note, link and publisher."""
    with desk.database.reading() as db:
        former, claim = curating.load(db, narrative)["claim"], _claim(db, narrative, claim)
        found = overview.variants(db, narrative, _COMMONEST)
    _take_sides(found, claim, former)
    caught = [variant.item for variant in found if variant.side is Side.ASSERTS]
    with desk.database.writing() as db:
        if version not in (None, version_of(db, narrative)):
            raise Refusal("refused_narrative_rated")
        holder = _holder(db, narrative, caught)
        db.execute("DELETE FROM desk_covering WHERE narrative = ?", (narrative,))
        db.execute("REPLACE INTO desk_covering VALUES (?, ?)", (holder, narrative))
        Edit(desk, holder, items.load(db, holder).revision, editor).rate_in(
            db, rating, claim, **rest
        )
        members.move(db, members.keys_of(db, narrative), narrative, pin=True)
        curating.release(db, narrative)
    desk.organiser.settle([narrative])


def withdraw(desk: Desk, narrative: int, editor: str) -> None:
    with desk.database.reading() as db:
        if not (rated := members.rating_of(db, narrative)):
            raise Refusal("refused_not_reviewed")
        revision = items.load(db, rated[0]).revision
    Edit(desk, rated[0], revision, editor).withdraw()
    desk.organiser.settle([narrative])


def _claim(db: Transaction, narrative: int, claim: str) -> str:
    row = curating.load(db, narrative)
    if claim and not is_about(claim, row["detected"] or row["claim"], models.shipped().matcher):
        raise Refusal("refused_other_claim")
    if not (claim or row["claim"]):
        raise Refusal("refused_busy")
    return claim or str(row["claim"])


def _take_sides(found: list[Variant], claim: str, former: str) -> None:
    """Give messages the sides that they would have if `claim` replaced the former one."""
    if claim != former:
        is_turned = is_opposite(claim, former, models.shipped())
        unsure = [variant for variant in found if is_turned or not variant.is_chosen]
        sides = sides_of((Case(variant.text, claim) for variant in unsure), models.shipped())
        for variant, side in zip(unsure, sides, strict=True):
            variant.side = side


def _holder(db: Transaction, narrative: int, caught: list[int]) -> int:
    """The item that has held its rating, or else one that asserts it. A debunk is not false."""
    row = db.execute(
        """WITH held AS (SELECT item FROM desk_covering WHERE narrative = ?1),
               caught AS (SELECT value FROM json_each(?2))
           SELECT item FROM desk_members
           WHERE narrative = ?1 AND (side IN ('asserts', 'asks') OR item IN caught) OR item IN held
           ORDER BY item NOT IN held, item IN (SELECT item FROM desk_reviews), item NOT IN caught,
               side != 'asserts', item LIMIT 1""",
        (narrative, json.dumps(caught)),
    ).fetchone()
    if row is None:
        raise Refusal("refused_only_debunks")
    return int(row[0])
