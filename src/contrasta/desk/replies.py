"""What to answer a reader, from the newsroom's template. Only evidence makes a reply."""

import re
from collections.abc import Iterable, Mapping

from pydantic import BaseModel, Field

from contrasta.desk import items, reviews
from contrasta.desk.database import Transaction
from contrasta.desk.narratives import members
from contrasta.desk.refusal import Refusal
from contrasta.document import FactCheck, Framing, Relation, Report, Ruling
from contrasta.messages import Language, catalogue
from contrasta.narratives import models
from contrasta.narratives.narrative import Side
from contrasta.narratives.sides import is_opposite, side_of
from contrasta.text.rating_codes import label
from contrasta.writers import phrases

FIELDS = ("claim", "rating", "note", "link", "publisher")
_SIDED = (Framing.CLAIM, Framing.CORRECTION)
_FIELD = re.compile(r"\{(\w*)\}")


class Reply(BaseModel):
    text: str = Field(description="Plain text, ready to send.")
    fact_check: FactCheck


def template(db: Transaction, language: Language) -> str:
    query = "SELECT template FROM desk_reply_templates WHERE language = ?"
    row = db.execute(query, (language,)).fetchone()
    return str(row[0]) if row else catalogue()["reply_default"][language]


def put_template(db: Transaction, language: Language, text: str) -> None:
    """An empty one brings back the default."""
    fields = _FIELD.findall(text)
    if unknown := [name for name in fields if name not in FIELDS]:
        raise Refusal("refused_reply_field", name=unknown[0], names=", ".join(FIELDS))
    if text and "rating" not in fields:
        raise Refusal("refused_reply_no_rating")
    db.execute("DELETE FROM desk_reply_templates WHERE language = ?", (language,))
    if text:
        db.execute("INSERT INTO desk_reply_templates VALUES (?, ?)", (language, text))


def to_item(db: Transaction, item: items.Item, language: Language) -> Reply | None:
    if item.review:
        return citing(db, [item.review.fact_check], language)
    member = members.of_item(db, item.id)
    known = {member.claim: member.side} if member else {}
    return citing(db, _answering(item.corrected, known), language)


def to_narrative(
    db: Transaction, claim: str, check: FactCheck | None, language: Language
) -> Reply | None:
    """A fact-check of the opposite claim, or one that names no claim, is shown and not sent."""
    if not check or check.framing not in _SIDED:
        return None
    is_opposed = is_opposite(claim, check.under_review, models.shipped())
    return None if is_opposed else citing(db, [check], language)


def to_report(db: Transaction, report: Report, language: Language) -> Reply | None:
    """For a text that is not stored. A rated narrative answers for the wordings that it has."""
    checks, shipped = _answering(report, {}), models.shipped()
    own = shipped.asides.removed_from(report.text)
    # By its terms, since a copy is seldom punctuated or capitalised alike.
    twin = db.execute(
        """SELECT key, narrative FROM desk_covering CROSS JOIN desk_wordings USING (narrative)
           WHERE terms = ? ORDER BY key != ?""",
        (own.terms, own.key),
    ).fetchone()
    if twin and (rated := members.rating_of(db, twin["narrative"])):
        check = rated[1].fact_check
        read_as = side_of(report.text, rated[1].claim, shipped)
        chosen = members.chosen_side(db, twin["key"], read_as)
        if chosen and not chosen.wants_the_rating:
            checks = [other for other in checks if other.id != check.id]
        elif (chosen or read_as).wants_the_rating:
            checks.insert(0, check)
    return citing(db, checks, language)


def citing(db: Transaction, checks: Iterable[FactCheck], language: Language) -> Reply | None:
    """The first that has a rating, the newsroom's own before others. None if they disagree."""
    notes = {check: reviews.note_of(db, check.id) for check in checks}
    rated = [c for c in notes if c.veracity is not Ruling.UNRATED or notes[c] is not None]
    if not rated or len({check.veracity is Ruling.TRUE for check in rated}) > 1:
        return None
    check = min(rated, key=lambda check: notes[check] is None)
    values = {
        "claim": check.under_review,
        "rating": label(check.rating, language) or phrases.rating(check, language),
        "note": notes[check] or check.title,
        "link": check.url,
        "publisher": check.publisher,
    }
    lines = (
        _FIELD.sub(lambda field: values[field[1]], line)
        for line in template(db, language).splitlines()
        if not (names := _FIELD.findall(line)) or any(values[name] for name in names)
    )
    return Reply(text=re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip(), fact_check=check)


def _answering(report: Report, known: Mapping[str, Side]) -> list[FactCheck]:
    """Those whose claim it repeats or asks about. Whoever rebuts a hoax needs no correcting."""

    def side_on(claim: str) -> Side:
        return known.get(claim) or side_of(report.text, claim, models.shipped())

    return [
        match.fact_check
        for match in report.matches
        if match.relation is Relation.REPEATS
        or (
            match.relation is Relation.ABOUT
            and match.fact_check.framing in _SIDED
            and side_on(match.fact_check.under_review) is Side.ASKS
        )
    ]
