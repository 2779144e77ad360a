"""An item of the desk: the model's report, a person's corrections and review, and their storage."""

import json
import sqlite3
from dataclasses import dataclass
from enum import StrEnum

from contrasta.desk import copies, reviews
from contrasta.desk.corrections import Corrections
from contrasta.desk.database import now
from contrasta.desk.refusal import Refusal
from contrasta.desk.reviews import Review
from contrasta.document import Relation, Report, Ruling, VerdictLabel
from contrasta.evidence import store
from contrasta.writers.json import encode, report_from_dict, to_dict
from contrasta.writers.phrases import opening


class Status(StrEnum):
    OPEN = "open"
    REVIEWED = "reviewed"
    DISMISSED = "dismissed"


class Kind(StrEnum):
    """Where an item stands in the queue, most urgent first."""

    HOAX = "hoax"
    LIKELY_FAKE = VerdictLabel.LIKELY_FAKE.value
    UNCERTAIN = VerdictLabel.UNCERTAIN.value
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
    """The model's output, which no edit touches."""
    corrections: Corrections
    review: Review | None

    @property
    def corrected(self) -> Report:
        return self.corrections.apply(self.report)


def kind_of(report: Report) -> Kind:
    rulings = {m.fact_check.veracity for m in report.matches if m.relation is Relation.REPEATS}
    return Kind.HOAX if rulings & {Ruling.FALSE, Ruling.MIXED} else Kind(report.verdict.label)


def add(db: sqlite3.Connection, report: Report, source: str, store_revision: int) -> int:
    """Store a report that was matched against the fact-checks as of `store_revision`."""
    (item,) = db.execute(
        """INSERT INTO desk_items
               (group_id, title, source, added, store_revision, kind, urgency, verdict, p_fake)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            copies.join_group(db, report.text),
            opening(report),
            source,
            now(),
            store_revision,
            *_standing(report),
        ),
    ).fetchone()
    db.execute("INSERT INTO desk_reports (item, report) VALUES (?, ?)", (item, _json(report)))
    db.execute(
        "INSERT INTO desk_words (rowid, words) VALUES (?, ?)", (item, _words(report, source))
    )
    return int(item)


def load(db: sqlite3.Connection, item: int) -> Item:
    row = db.execute(
        "SELECT * FROM desk_items JOIN desk_reports ON item = id WHERE id = ?", (item,)
    ).fetchone()
    if row is None:
        raise Refusal("refused_not_found")
    return Item(
        id=item,
        group=row["group_id"],
        status=Status(row["status"]),
        source=row["source"],
        added=row["added"],
        revision=row["revision"],
        edited_by=row["edited_by"],
        report=report_from_dict(json.loads(row["report"])),
        corrections=Corrections.model_validate_json(row["corrections"]),
        review=reviews.of_item(db, item),
    )


def load_to_edit(db: sqlite3.Connection, item_id: int, revision: int, editor: str) -> Item:
    """The item at its next revision, unless somebody has changed it since `revision`."""
    item = load(db, item_id)
    if item.revision != revision:
        code = "refused_conflict_named" if item.edited_by else "refused_conflict"
        raise Refusal(code, name=item.edited_by)
    item.revision += 1
    item.edited_by = editor
    return item


def save(db: sqlite3.Connection, item: Item) -> None:
    db.execute(
        """UPDATE desk_items SET (status, revision, edited_by, kind, urgency, verdict, p_fake)
           = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?""",
        (item.status, item.revision, item.edited_by, *_standing(item.corrected), item.id),
    )
    db.execute(
        "UPDATE desk_reports SET report = ?, corrections = ? WHERE item = ?",
        (_json(item.report), item.corrections.model_dump_json(), item.id),
    )


def awaits_matching(db: sqlite3.Connection, item: int) -> bool:
    """Whether it is open, and fact-checks have arrived since it was matched."""
    stale = "SELECT 1 FROM desk_items WHERE id = ? AND status = 'open' AND store_revision != ?"
    return db.execute(stale, (item, store.revision(db))).fetchone() is not None


def dismiss_copies(db: sqlite3.Connection, item: Item) -> None:
    db.execute(
        """UPDATE desk_items SET status = 'dismissed', revision = revision + 1, edited_by = ?
           WHERE group_id = ? AND id != ? AND status = 'open'""",
        (item.edited_by, item.group, item.id),
    )


def delete(db: sqlite3.Connection, item: Item) -> None:
    reviews.withdraw(db, item.id)
    db.execute("DELETE FROM desk_items WHERE id = ?", (item.id,))
    db.execute("DELETE FROM desk_reports WHERE item = ?", (item.id,))
    copies.leave_group(db, item.group)
    db.execute(
        "INSERT INTO desk_words (desk_words, rowid, words) VALUES ('delete', ?, ?)",
        (item.id, _words(item.report, item.source)),
    )
    # Until the index is merged, it only hides the deleted words.
    db.execute("INSERT INTO desk_words (desk_words) VALUES ('optimize')")


def _standing(report: Report) -> tuple[Kind, float, VerdictLabel, float | None]:
    kind, verdict = kind_of(report), report.verdict
    urgency = (verdict.p_fake or 0.0) - 2 * list(Kind).index(kind)
    return kind, urgency, verdict.label, verdict.p_fake


def _json(report: Report) -> str:
    return encode(to_dict(report)).decode()


def _words(report: Report, source: str) -> str:
    article = report.article
    searchable = (report.text, source, article.id, article.author, article.domain)
    return " ".join(dict.fromkeys(copies.words(" ".join(searchable))))
