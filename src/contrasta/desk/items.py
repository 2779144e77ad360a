"""An item of the desk: the model's report, a person's corrections and review, and their storage.

A report is stored with no evidence in it, and weighed under its matches each time that it is read.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from sqlite3 import Row

from contrasta.desk import answers, matches, pictures, reviews
from contrasta.desk.corrections import Corrections
from contrasta.desk.database import Transaction, now
from contrasta.desk.matches import Decision
from contrasta.desk.narratives import members
from contrasta.desk.refusal import Refusal
from contrasta.desk.reviews import Review
from contrasta.document import (
    Basis,
    Document,
    Match,
    Message,
    Relation,
    Report,
    Ruling,
    VerdictLabel,
)
from contrasta.evidence import store
from contrasta.text import search_words
from contrasta.veracity.findings import by_claim
from contrasta.veracity.weighing import with_matches
from contrasta.writers.json import encode, report_from_dict, to_dict
from contrasta.writers.phrases import opening, shown_as


class Status(StrEnum):
    OPEN = "open"
    REVIEWED = "reviewed"
    DISMISSED = "dismissed"


class Kind(StrEnum):
    """Where an item stands in the queue, most urgent first."""

    HOAX = "hoax"
    LIKELY_FAKE = VerdictLabel.LIKELY_FAKE.value
    UNCERTAIN = VerdictLabel.UNCERTAIN.value
    NO_RED_FLAGS = VerdictLabel.NO_RED_FLAGS.value
    LIKELY_TRUE = VerdictLabel.LIKELY_TRUE.value
    NOT_ASSESSED = VerdictLabel.NOT_ASSESSED.value


@dataclass(slots=True)
class Item:
    id: int
    group: int
    status: Status
    source: str
    added: str
    revision: int
    """Counts people's edits. An edit names the revision that it was made on."""
    edited_by: str
    report: Report
    """The model's output under today's fact-checks, which no correction touches."""
    corrections: Corrections
    review: Review | None
    review_revision: int
    """The revision at which its rating last changed, or 0."""
    dismissed_with: int | None
    """The item whose rating or dismissal took this one out of the queue."""

    @property
    def corrected(self) -> Report:
        return self.corrections.apply(self.report)


def kind_of(report: Report) -> Kind:
    rulings = {m.fact_check.veracity for m in report.matches if m.relation is Relation.REPEATS}
    return Kind.HOAX if rulings & {Ruling.FALSE, Ruling.MIXED} else Kind(report.verdict.label)


def add(
    db: Transaction, report: Report, source: str, store_revision: int, job: int | None = None
) -> int:
    """Store a report that was matched against the fact-checks as of `store_revision`."""
    item: int = db.execute(
        """INSERT INTO desk_items (
               group_id, title, source, added, store_revision, notices, job,
               kind, urgency, verdict, p_fake, basis, shown_as
           ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            members.new_group(db),
            opening(report),
            source,
            now(),
            store_revision,
            notices_of(report),
            job,
            *_standing(report),
        ),
    ).fetchone()["id"]
    db.execute("INSERT INTO desk_reports (item, report) VALUES (?, ?)", (item, _json(report)))
    _index(db, item, report, source)
    members.enlist(db, item)
    _note_search(db, item, store_revision)
    if report.matches:
        matches.put(db, item, report.matches)
        refresh(db, [item])  # A fact-check may have changed during the check.
    return item


def exists(db: Transaction, item: int) -> bool:
    return db.execute("SELECT 1 FROM desk_items WHERE id = ?", (item,)).fetchone() is not None


def is_unchanged(db: Transaction, item: Item) -> bool:
    """Whether nobody has edited or deleted it since it was loaded."""
    query = "SELECT 1 FROM desk_items WHERE id = ? AND revision = ?"
    return db.execute(query, (item.id, item.revision)).fetchone() is not None


def load(db: Transaction, item: int) -> Item:
    row = db.execute(
        "SELECT * FROM desk_items JOIN desk_reports ON item = id WHERE id = ?", (item,)
    ).fetchone()
    if row is None:
        raise Refusal("refused_not_found")
    notices = tuple(Message(**notice) for notice in json.loads(_searched(db, row)))
    report = replace(report_from_dict(json.loads(row["report"])), notices=notices)
    found, review = matches.of_item(db, item), reviews.of_item(db, item)
    found = members.with_rating(db, item, len(report.text), found)
    corrections = Corrections.model_validate_json(row["corrections"])
    if review:
        found += _disputing(review, found, matches.decisions(db, item, found))
    corrections.matches = matches.decisions(db, item, found)
    return Item(
        id=item,
        group=row["group_id"],
        status=Status(row["status"]),
        source=row["source"],
        added=row["added"],
        revision=row["revision"],
        edited_by=row["edited_by"],
        report=with_matches(report, found),
        corrections=corrections,
        review=review,
        review_revision=row["review_revision"],
        dismissed_with=row["dismissed_with"],
    )


def save(db: Transaction, item: Item) -> None:
    """Store what a person changed. Decisions on matches and ratings have tables of their own."""
    edit = (item.status, item.revision, item.edited_by, item.review_revision, item.dismissed_with)
    db.execute(
        """UPDATE desk_items SET (status, revision, edited_by, review_revision, dismissed_with)
           = (?, ?, ?, ?, ?) WHERE id = ?""",
        (*edit, item.id),
    )
    corrections = item.corrections.model_dump_json(exclude={"matches"})
    db.execute("UPDATE desk_reports SET corrections = ? WHERE item = ?", (corrections, item.id))
    if item.review_revision == item.revision:
        _index(db, item.id, item.report, item.source, item.review)
    refresh(db, [item.id])


def refresh(db: Transaction, ids: Iterable[int]) -> None:
    """Bring these items' places in the queue into line with their evidence."""
    for item in ids:
        db.execute(
            """UPDATE desk_items SET (kind, urgency, verdict, p_fake, basis, shown_as)
               = (?, ?, ?, ?, ?, ?) WHERE id = ?""",
            (*_standing(load(db, item).corrected), item),
        )


def awaiting_matches(db: Transaction, limit: int) -> list[int]:
    """Items that a change to the fact-checks may affect: open ones, then the newest."""
    query = """SELECT item FROM desk_rematches CROSS JOIN desk_items ON id = item
               WHERE (status = 'open') = ? ORDER BY item DESC LIMIT ?"""
    found = [item for (item,) in db.execute(query, (True, limit))]
    return found + [item for (item,) in db.execute(query, (False, limit - len(found)))]


def awaits_matches(db: Transaction, item: int) -> bool:
    query = """SELECT 1 FROM desk_rematches WHERE item = ?
               UNION ALL SELECT 1 FROM desk_fact_changes"""
    return db.execute(query, (item,)).fetchone() is not None


def put_matches(db: Transaction, item: int, found: Document, store_revision: int) -> None:
    """Store what a new search found. An item's own rating is left out."""
    own = reviews.id_of(db, item)
    evidence = [match for match in found.matches if match.fact_check.id != own]
    answers.note(db, item, evidence)
    matches.put(db, item, evidence)
    db.execute(
        "UPDATE desk_items SET (store_revision, notices) = (?, ?) WHERE id = ?",
        (store_revision, notices_of(found), item),
    )
    _note_search(db, item, store_revision)
    refresh(db, [item])


def put_report(db: Transaction, item: int, report: Report) -> None:
    db.execute("UPDATE desk_reports SET report = ? WHERE item = ?", (_json(report), item))


def put_text(db: Transaction, item: Item, report: Report, store_revision: int) -> None:
    """Give an item the report on another text."""
    members.leave(db, item.id)
    members.enlist(db, item.id)
    db.execute("UPDATE desk_items SET title = ? WHERE id = ?", (opening(report), item.id))
    _index(db, item.id, report, item.source, item.review)
    erase_words(db)
    put_report(db, item.id, report)
    put_matches(db, item.id, report, store_revision)


def delete(db: Transaction, item: Item) -> None:
    erase(db, item)
    erase_words(db)


def erase(db: Transaction, item: Item) -> None:
    """Follow it with `erase_words`, once for any number of items."""
    rating = reviews.id_of(db, item.id)
    referring = matches.referring_to(db, rating)
    members.erase(db, item.id)
    reviews.erase(db, item.id)
    matches.erase(db, item.id, rating)
    refresh(db, referring)
    db.execute("DELETE FROM desk_items WHERE id = ?", (item.id,))
    db.execute("DELETE FROM desk_reports WHERE item = ?", (item.id,))
    pictures.erase(db, item.id)
    db.execute("DELETE FROM desk_rematches WHERE item = ?", (item.id,))
    db.execute("DELETE FROM desk_words WHERE rowid = ?", (item.id,))


def erase_words(db: Transaction) -> None:
    """Until the index is merged, it only hides the deleted words."""
    db.execute("INSERT INTO desk_words (desk_words) VALUES ('optimize')")


def _disputing(review: Review, found: list[Match], decided: Mapping[str, Decision]) -> list[Match]:
    """An item's own rating is evidence only against a fact-check that rules the other way."""
    for match in found:
        own = replace(match, fact_check=review.fact_check)
        is_conflict = any(finding.is_conflict for finding in by_claim([match, own]))
        if is_conflict and decided.get(match.fact_check.id) != "rejected":
            return [own]
    return []


def _note_search(db: Transaction, item: int, store_revision: int) -> None:
    """If the fact-checks changed during its search, the item is to be matched again."""
    db.execute("DELETE FROM desk_rematches WHERE item = ?", (item,))
    if store_revision != store.revision(db):
        db.execute("INSERT INTO desk_rematches VALUES (?)", (item,))


def _searched(db: Transaction, row: Row) -> str:
    """An item that later fact-checks could not affect stands as if matched with them."""
    (latest,) = db.execute("SELECT notices FROM desk_archive").fetchone()
    is_spared = latest and row["store_revision"] != store.revision(db)
    return str(latest if is_spared and not awaits_matches(db, row["id"]) else row["notices"])


def _index(
    db: Transaction, item: int, report: Report, source: str, review: Review | None = None
) -> None:
    article = report.article
    texts = [report.text, source, article.id, article.author, article.domain]
    if review:
        texts += [review.claim, review.note]
    words = search_words.indexed(*texts, rating=review.rating if review else "")
    db.execute("REPLACE INTO desk_words (rowid, words) VALUES (?, ?)", (item, words))


def _standing(report: Report) -> tuple[Kind, float, VerdictLabel, float | None, Basis, str]:
    kind, verdict = kind_of(report), report.verdict
    urgency = (verdict.p_fake or 0.0) - 2 * list(Kind).index(kind)
    return kind, urgency, verdict.label, verdict.p_fake, verdict.basis, shown_as(report)


def _json(report: Report) -> str:
    return encode(to_dict(with_matches(replace(report, notices=()), ()))).decode()


def notices_of(document: Document) -> str:
    return json.dumps([asdict(notice) for notice in document.notices])
