"""The JSON and the downloads that more than one group of routes answers with."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

from fastapi import Response
from pydantic import BaseModel, Field, WithJsonSchema

from contrasta.desk import dismissals, items, replies, reviews
from contrasta.desk.corrections import Corrections
from contrasta.desk.items import Kind, Status, kind_of
from contrasta.desk.narratives import members
from contrasta.desk.reviews import PastReview, Review
from contrasta.desk.service import Desk
from contrasta.messages import Language
from contrasta.text.rating_codes import Code, code_of, label
from contrasta.writers.json import to_dict

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
ReportJson = Annotated[dict[str, Any], WithJsonSchema({"x-report": True})]
"""`openapi.py` puts the report's schema in the place of this mark."""


def download(*media_types: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    content: dict[str, Any] = {media_type: {"schema": {}} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="contrasta-{name}"'}


class Problem(BaseModel):
    error: str


@dataclass(frozen=True, slots=True)
class ReviewJson(Review):
    """One of the five ratings is named in the reader's language, and has a `rating_code`."""

    rating_code: Code | None

    @classmethod
    def of(cls, review: Review, language: Language) -> "ReviewJson":
        named = replace(review, rating=label(review.rating, language))
        return cls(**asdict(named), rating_code=code_of(review.rating))


@dataclass(frozen=True, slots=True)
class PastReviewJson(PastReview):
    """A rating that was replaced or withdrawn, at `ended`."""

    review: ReviewJson


class ItemJson(BaseModel):
    id: int
    revision: int = Field(description="Send it with each edit. A stale one gets 409.")
    status: Status
    kind: Kind
    group: int
    source: str
    added: str
    edited_by: str
    report: ReportJson = Field(description="The model's report. Each match also has a `key`.")
    corrections: Corrections
    corrected: ReportJson = Field(description="The report with the corrections laid over it.")
    review: ReviewJson | None
    review_revision: int = Field(description="The revision at which the rating last changed.")
    history: list[PastReviewJson] = Field(description="Its earlier ratings, the newest first.")
    copies: dismissals.Copies
    dismissed_with: int | None = Field(description="The item that took this one out of the queue.")
    narrative: members.Membership | None = Field(
        description="Null until placed, or for small talk."
    )
    reply: replies.Reply | None = Field(description="What to answer, if evidence gives an answer.")

    @classmethod
    def read(cls, desk: Desk, item_id: int, language: Language) -> "ItemJson":
        with desk.database.reading() as db:
            item = items.load(db, item_id)
            history, copies = reviews.history(db, item_id), dismissals.copies_of(db, item)
            member, reply = members.of_item(db, item_id), replies.to_item(db, item, language)
        report, corrected = to_dict(item.report, language), item.corrected
        for match in report["matches"]:
            match["key"] = match["fact_check"]["id"]
        return cls(
            id=item.id,
            revision=item.revision,
            status=item.status,
            kind=kind_of(corrected),
            group=item.group,
            source=item.source,
            added=item.added,
            edited_by=item.edited_by,
            report=report,
            corrections=item.corrections,
            corrected=to_dict(corrected, language),
            review=ReviewJson.of(item.review, language) if item.review else None,
            review_revision=item.review_revision,
            history=[
                PastReviewJson(p.number, ReviewJson.of(p.review, language), p.ended, p.ended_by)
                for p in history
            ],
            copies=copies,
            narrative=member,
            reply=reply,
            dismissed_with=item.dismissed_with,
        )
