"""Reviewed items on their way out: for training, for a spreadsheet, or for search engines."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import starmap
from typing import Any, BinaryIO, Literal

from contrasta.annotation import Annotation
from contrasta.desk import items
from contrasta.desk.database import Transaction
from contrasta.desk.items import Item
from contrasta.desk.refusal import Refusal
from contrasta.desk.reviews import Review
from contrasta.document import PartLabel, Report, Ruling, Veracity
from contrasta.evidence.claim_review import to_claim_review
from contrasta.messages import Language
from contrasta.text.rating_codes import code_of, label
from contrasta.writers import csv, fndeepml, json, table, xlsx

Format = Literal["fndeepml", "csv", "xlsx", "claimreview"]

_ITEMS_NAMED = 50
_LABELS = {Ruling.TRUE: Veracity.TRUE, Ruling.FALSE: Veracity.FALSE}


@dataclass(frozen=True, slots=True)
class Unlinked:
    """A rating that cannot be a ClaimReview until it has a link and a publisher."""

    item: int
    revision: int
    claim: str
    rating: str
    publisher: str


def write(
    db: Transaction, format: Format, stream: BinaryIO, language: Language, linked_only: bool = False
) -> None:
    reviewed = (pair for pair in _reviewed(db) if pair[1].url or not linked_only)
    if format == "fndeepml":
        fndeepml.write(starmap(_annotation, reviewed), stream, language)
    elif format == "claimreview":
        if not linked_only and (waiting := unlinked(db)):
            named = ", ".join(str(rating.item) for rating in waiting[:_ITEMS_NAMED])
            raise Refusal("refused_no_links", count=len(waiting), items=named)
        stream.write(json_ld(list(starmap(claim_review, reviewed))) + b"\n")
    else:
        rows = (_row(item, review, language) for item, review in reviewed)
        (csv if format == "csv" else xlsx).write_rows(rows, stream)


def lacks_links(db: Transaction) -> bool:
    return db.execute("SELECT 1 FROM desk_reviews WHERE url = ''").fetchone() is not None


def unlinked(db: Transaction) -> list[Unlinked]:
    rows = db.execute(
        """SELECT item, revision, claim, rating, publisher
           FROM desk_reviews JOIN desk_items ON item = desk_items.id WHERE url = '' ORDER BY item"""
    )
    return list(starmap(Unlinked, rows))


def claim_review(item: Item, review: Review) -> dict[str, Any]:
    if not review.url:
        raise Refusal("refused_no_link", item=item.id)
    data = to_claim_review(review.fact_check)
    if review.note:
        data["reviewBody"] = review.note
    if url := item.report.article.url:
        claim = data.setdefault("itemReviewed", {"@type": "Claim"})
        claim["appearance"] = [{"@type": "CreativeWork", "url": url}]
    return data


def json_ld(data: object) -> bytes:
    """Safe to paste in a page, where a claim that holds `</script>` would end its element."""
    return json.encode(data, indent=2).replace(b"<", rb"\u003c")


def _reviewed(db: Transaction) -> Iterator[tuple[Item, Review]]:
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
    row["review_rating"] = label(review.rating, language)
    row["review_rating_code"] = code_of(review.rating)
    return table.with_extra(row | _parts(item, report), report.article.extra)


def _parts(item: Item, report: Report) -> table.Row:
    """A column for each part. Where a person moved them, the headline and the text follow."""
    texts = {
        name: "\n".join(part.of(report.text) for part in report.parts if part.label is name)
        for name in PartLabel
    }
    cells = {f"part_{name.lower()}": text for name, text in texts.items()}
    if item.corrections.parts:
        headline = texts[PartLabel.HEADLINE]
        cells |= {"headline": headline, "text": report.text.removeprefix(headline).strip()}
    return cells


def _named(item: Item) -> Report:
    """The corrected report. A pasted message has no id of its own, and takes the item's."""
    report = item.corrected
    return replace(report, article=replace(report.article, id=report.article.id or str(item.id)))
