"""A newsroom's rating of an item. It joins the fact-check store, so the next copy is caught."""

from dataclasses import asdict, dataclass, fields, replace
from itertools import chain

from contrasta.desk.database import Transaction, now
from contrasta.desk.fetching import is_loopback
from contrasta.desk.refusal import Refusal
from contrasta.document import FactCheck, Framing, PartLabel, Passage, Report
from contrasta.evidence import store
from contrasta.evidence.ratings import ruling_of
from contrasta.narratives.models import shipped
from contrasta.readers.links import domain_of
from contrasta.storage.fact_check_rows import DESK, digest_of, language_of
from contrasta.text.rating_codes import label
from contrasta.writers.html import is_web_address
from contrasta.writers.phrases import excerpt

_CLAIM_LENGTH = 400


@dataclass(frozen=True, slots=True)
class Review:
    rating: str
    """One of the five codes, or a reviewer's own words."""
    claim: str
    note: str
    url: str
    publisher: str
    reviewer: str
    date: str
    id: str
    """Its fact-check's, which every rating of one item shares."""

    @property
    def fact_check(self) -> FactCheck:
        """The claim is taken as written, even if it reads like a denial."""
        rating = label(self.rating, "es")
        return FactCheck(
            self.claim,
            self.url,
            self.publisher,
            rating,
            ruling_of(rating),
            date=self.date,
            id=self.id,
            framing=Framing.CLAIM,
        )

    def rules_as(self, other: "Review") -> bool:
        """Whether both give one claim the same rating, whatever their notes and links."""
        return (self.rating, digest_of(self.claim)) == (other.rating, digest_of(other.claim))


@dataclass(frozen=True, slots=True)
class PastReview:
    """A rating that was replaced or withdrawn, at `ended`."""

    number: int
    review: Review
    ended: str
    ended_by: str


_NAMES = [field.name for field in fields(Review)]
_COLUMNS = ", ".join(_NAMES)


def of_item(db: Transaction, item: int | None) -> Review | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM desk_reviews WHERE item = ?", (item,)).fetchone()
    return Review(*row) if row else None


def history(db: Transaction, item: int) -> list[PastReview]:
    """The newest first."""
    rows = db.execute(
        f"""SELECT number, ended, ended_by, {_COLUMNS} FROM desk_past_reviews
            WHERE item = ? ORDER BY number DESC""",
        (item,),
    )
    return [PastReview(number, Review(*rest), ended, by) for number, ended, by, *rest in rows]


def id_of(db: Transaction, item: int) -> str:
    """The id of an item's ratings. Empty if it never had one."""
    row = db.execute(
        """SELECT id FROM desk_reviews WHERE item = :item
           UNION ALL SELECT id FROM desk_past_reviews WHERE item = :item""",
        {"item": item},
    ).fetchone()
    return row["id"] if row else ""


def note_of(db: Transaction, fact_check: str) -> str | None:
    """None if that is not one of the desk's ratings."""
    row = db.execute("SELECT note FROM desk_reviews WHERE id = ?", (fact_check,)).fetchone()
    return row["note"] if row else None


def last_publisher(db: Transaction) -> str:
    row = db.execute(
        "SELECT publisher FROM desk_reviews WHERE publisher != '' ORDER BY date DESC, item DESC"
        " LIMIT 1"
    ).fetchone()
    return row["publisher"] if row else ""


def main_claim(report: Report) -> str:
    """The words to rate, unless the reviewer picks others: never a greeting or a plea."""
    if not report.article.headline:
        stated = shipped().asides.removed_from(report.text)
        if 0 < len(stated.text) <= _CLAIM_LENGTH:
            return stated.text
        if stated.sentences and not report.worth_checking:
            return stated.sentences[0][:_CLAIM_LENGTH]
    if report.article.headline or len(report.text) <= _CLAIM_LENGTH:
        passage = Passage(0, len(report.article.headline or report.text))
    else:
        headlines = (part for part in report.parts if part.label is PartLabel.HEADLINE)
        stating = (
            found
            for found in chain(headlines, report.worth_checking)
            if shipped().asides.removed_from(found.of(report.text)).sentences
        )
        passage = next(stating, Passage(0, len(report.text)))
    return excerpt(passage, report.text, _CLAIM_LENGTH) or report.article.id


def linked(db: Transaction, review: Review, url: str, publisher: str) -> Review:
    """The rating with the place where it is published, which may be none yet."""
    if url and not is_web_address(url):
        raise Refusal("refused_not_a_url")
    if is_loopback(domain_of(url)):
        raise Refusal("refused_local_link")
    return replace(review, url=url, publisher=publisher or last_publisher(db) or domain_of(url))


def put(db: Transaction, item: int, review: Review) -> None:
    """Make this the item's rating, once any other has been retired."""
    db.execute(
        f"INSERT INTO desk_reviews (item, {_COLUMNS}) VALUES (:item, :{', :'.join(_NAMES)})",
        {"item": item, **asdict(review)},
    )
    _store(db, review)


def keep_in_store(db: Transaction, item: int) -> None:
    """Store a rating that cited a fact-check which has since gone, or rules otherwise."""
    if (review := of_item(db, item)) and not store.by_ids(db, [review.id]):
        _store(db, review)


def retire(db: Transaction, item: int, editor: str) -> None:
    """Move the item's rating, if it has one, to its history."""
    db.execute(
        f"""INSERT INTO desk_past_reviews (item, ended, ended_by, {_COLUMNS})
            SELECT item, ?, ?, {_COLUMNS} FROM desk_reviews WHERE item = ?""",
        (now(), editor, item),
    )
    db.execute("DELETE FROM desk_reviews WHERE item = ?", (item,))


def erase(db: Transaction, item: int) -> None:
    store.delete(db, id_of(db, item))
    for table in ("desk_reviews", "desk_past_reviews"):
        db.execute(f"DELETE FROM {table} WHERE item = ?", (item,))


def id_in_store(db: Transaction, review: Review) -> str:
    """A rating that cites an imported fact-check and rules alike adds none: that one stands in."""
    cited = review.url and store.imported(db, review.url, review.claim)
    if cited and cited.veracity is review.fact_check.veracity and not store.by_ids(db, [review.id]):
        return cited.id
    return review.id


def _store(db: Transaction, review: Review) -> None:
    if id_in_store(db, review) == review.id:
        fact_check = review.fact_check
        store.put(db, replace(fact_check, language=language_of(fact_check)), DESK)
