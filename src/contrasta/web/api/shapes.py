"""The JSON that more than one group of routes answers with."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema

from contrasta.desk.corrections import Corrections, match_key
from contrasta.desk.items import Item, Kind, Status, kind_of
from contrasta.desk.reviews import Review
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

    @classmethod
    def of(cls, item: Item, language: Language) -> "ItemJson":
        report, corrected = to_dict(item.report, language), item.corrected
        for data, match in zip(report["matches"], item.report.matches, strict=True):
            data["key"] = match_key(match)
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
        )
