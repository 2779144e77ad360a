"""The JSON that more than one group of routes answers with."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema

from contrasta.desk import dismissals, items, reviews
from contrasta.desk.corrections import Corrections
from contrasta.desk.items import Kind, Status, kind_of
from contrasta.desk.reviews import PastReview, Review
from contrasta.desk.service import Desk
from contrasta.messages import Language
from contrasta.writers.json import to_dict

ReportJson = Annotated[
    dict[str, Any],
    WithJsonSchema({"type": "object", "description": "A report, as /api/schema describes it."}),
]


class Problem(BaseModel):
    error: str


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
    review: Review | None
    review_revision: int = Field(description="The revision at which the rating last changed.")
    history: list[PastReview] = Field(description="Its earlier ratings, the newest first.")
    copies: dismissals.Copies
    dismissed_with: int | None = Field(description="The item that took this one out of the queue.")

    @classmethod
    def read(cls, desk: Desk, item_id: int, language: Language) -> "ItemJson":
        with desk.database.reading() as db:
            item = items.load(db, item_id)
            history, copies = reviews.history(db, item_id), dismissals.copies_of(db, item)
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
            review=item.review,
            review_revision=item.review_revision,
            history=history,
            copies=copies,
            dismissed_with=item.dismissed_with,
        )
