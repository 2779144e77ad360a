"""Reviewed items on their way out: for training, for a spreadsheet, or for search engines."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import starmap
from typing import Any, BinaryIO, Literal

from contrasta.annotation import Annotation
from contrasta.desk import items
from contrasta.desk.database import Database
from contrasta.desk.items import Item
from contrasta.desk.reviews import Review
from contrasta.document import Report, Ruling, Veracity
from contrasta.evidence.claim_review import to_claim_review
from contrasta.messages import Language
from contrasta.writers import csv, fndeepml, json, table, xlsx

Format = Literal["fndeepml", "csv", "xlsx", "claimreview"]

_LABELS = {Ruling.TRUE: Veracity.TRUE, Ruling.FALSE: Veracity.FALSE}


def write(database: Database, format: Format, stream: BinaryIO, language: Language) -> None:
    reviewed = _reviewed(database)
    if format == "fndeepml":
        fndeepml.write(starmap(_annotation, reviewed), stream, language)
    elif format == "claimreview":
        json.write_array(starmap(claim_review, reviewed), stream)
    else:
        rows = (_row(item, review, language) for item, review in reviewed)
        (csv if format == "csv" else xlsx).write_rows(rows, stream)


def claim_review(item: Item, review: Review) -> dict[str, Any]:
    data = to_claim_review(review.fact_check)
    if review.note:
        data["reviewBody"] = review.note
    if url := item.report.article.url:
        claim = data.setdefault("itemReviewed", {"@type": "Claim"})
        claim["appearance"] = [{"@type": "CreativeWork", "url": url}]
    return data


def _reviewed(database: Database) -> Iterator[tuple[Item, Review]]:
    with database.reading() as db:
        for (item_id,) in db.execute("SELECT item FROM desk_reviews ORDER BY item"):
            item = items.load(db, item_id)
            if item.review:
                yield item, item.review


def _annotation(item: Item, review: Review) -> Annotation:
    return Annotation.of(_named(item), _LABELS.get(review.fact_check.veracity, Veracity.UNKNOWN))


def _row(item: Item, review: Review, language: Language) -> table.Row:
    report = _named(item)
    row = table.own_cells(report, language) | {"item": item.id, "source": item.source}
    row |= {f"review_{name}": value for name, value in asdict(review).items()}
    row["review_veracity"] = review.fact_check.veracity.value
    return table.with_extra(row, report.article.extra)


def _named(item: Item) -> Report:
    """The corrected report. A pasted message has no id of its own, and takes the item's."""
    report = item.corrected
    return replace(report, article=replace(report.article, id=report.article.id or str(item.id)))
