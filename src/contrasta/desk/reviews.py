"""A newsroom's rating of an item. It joins the fact-check store, so the next copy is caught."""

import sqlite3
from dataclasses import asdict, dataclass, fields, replace
from itertools import chain

from contrasta.document import FactCheck, Framing, PartLabel, Passage, Report
from contrasta.evidence import store
from contrasta.evidence.ratings import ruling_of
from contrasta.storage.fact_check_rows import usual_id
from contrasta.writers.phrases import excerpt

_CLAIM_LENGTH = 400
_SOURCE = "desk"


@dataclass(frozen=True, slots=True)
class Review:
    rating: str
    claim: str
    note: str
    url: str
    publisher: str
    reviewer: str
    date: str

    @property
    def fact_check(self) -> FactCheck:
        veracity = ruling_of(self.rating)
        return FactCheck(
            self.claim, self.url, self.publisher, self.rating, veracity, date=self.date
        )


_COLUMNS = [field.name for field in fields(Review)]


def of_item(db: sqlite3.Connection, item: int) -> Review | None:
    return _latest(db, "item = ?", item)


def last_publisher(db: sqlite3.Connection) -> str:
    review = _latest(db, "TRUE")
    return review.publisher if review else ""


def main_claim(report: Report) -> str:
    """The words to rate, unless the reviewer picks others: those that a copy would repeat."""
    if report.article.headline or len(report.text) <= _CLAIM_LENGTH:
        passage = Passage(0, len(report.article.headline or report.text))
    else:
        headlines = (part for part in report.parts if part.label is PartLabel.HEADLINE)
        passage = next(chain(headlines, report.worth_checking), Passage(0, len(report.text)))
    return excerpt(passage, report.text, _CLAIM_LENGTH)


def save(db: sqlite3.Connection, item: int, review: Review) -> None:
    withdraw(db, item)
    db.execute(
        f"INSERT INTO desk_reviews VALUES (:item, :{', :'.join(_COLUMNS)})",
        {"item": item, **asdict(review)},
    )
    if _is_ours(db, review):
        store.put(db, _stored(review), _SOURCE)


def withdraw(db: sqlite3.Connection, item: int) -> None:
    """Take an item's review out of the store too, unless another item has the same one."""
    review = of_item(db, item)
    db.execute("DELETE FROM desk_reviews WHERE item = ?", (item,))
    if review and _is_ours(db, review):
        store.delete(db, _stored(review).id)
        if twin := _latest(db, "url = ? AND claim = ?", review.url, review.claim):
            store.put(db, _stored(twin), _SOURCE)


def _is_ours(db: sqlite3.Connection, review: Review) -> bool:
    """A review may cite an imported fact-check, whose record is its publisher's and stays so."""
    return not store.imported(db, review.url, review.claim)


def _stored(review: Review) -> FactCheck:
    return replace(review.fact_check, id=usual_id(review.fact_check), framing=Framing.CLAIM)


def _latest(db: sqlite3.Connection, condition: str, *values: object) -> Review | None:
    row = db.execute(
        f"""SELECT {", ".join(_COLUMNS)} FROM desk_reviews WHERE {condition}
            ORDER BY date DESC, item DESC LIMIT 1""",
        values,
    ).fetchone()
    return Review(*row) if row else None
