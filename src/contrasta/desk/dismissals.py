"""An item's copies, which share its narrative, and those that leave the queue with it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from contrasta.desk import items, reviews
from contrasta.desk.database import Transaction
from contrasta.desk.items import Item, Status
from contrasta.desk.service import BATCH, Desk, unmatched
from contrasta.document import Document, FactCheck, Framing, Relation, Ruling
from contrasta.evidence import Store
from contrasta.evidence.phase import Matcher
from contrasta.veracity.findings import keys_in


@dataclass(frozen=True, slots=True)
class Copies:
    """An item's copies: `all`, those still `open`, and those `dismissed` with it."""

    all: int
    open: int
    dismissed: int
    rated: int | None
    """The last of them that has a rating."""


def copies_of(db: Transaction, item: Item) -> Copies:
    row = db.execute(
        """SELECT count(*), count(*) FILTER (WHERE status = 'open'),
                  count(*) FILTER (WHERE dismissed_with = :item),
                  max(id) FILTER (WHERE status = 'reviewed')
           FROM desk_items WHERE group_id = :group AND id != :item""",
        {"item": item.id, "group": item.group},
    ).fetchone()
    return Copies(*row)


def dismiss_with_rating(desk: Desk, item: Item) -> None:
    """Dismiss the open copies that repeat the claim of the item's rating."""
    for batch in _open_copies(desk, item):
        desk.match_again(batch)
        with desk.database.writing() as db:
            if not (item.review and _stands(db, item)):
                return
            rating = reviews.id_in_store(db, item.review)
            for copy in batch:
                if items.exists(db, copy.id):
                    report = items.load(db, copy.id).corrected
                    if _asserts(report, rating, item.review.claim, item):
                        _dismiss(db, copy, item)


def dismiss_alike(desk: Desk, item: Item) -> None:
    """Dismiss the open copies that have the item's very text, or repeat its main claim."""
    claim = reviews.main_claim(item.report)
    with matcher_of(claim) as matcher:
        for batch in _open_copies(desk, item):
            found = matcher([unmatched(copy.report) for copy in batch])
            with desk.database.writing() as db:
                if not _stands(db, item):
                    return
                for copy, document in zip(batch, found, strict=True):
                    is_same = document.text == item.report.text
                    if is_same or _asserts(document, None, claim, item):
                        _dismiss(db, copy, item)


@contextmanager
def matcher_of(claim: str) -> Iterator[Matcher]:
    """The matcher searches a store, and this claim must not join the desk's."""
    with tempfile.TemporaryDirectory(prefix="contrasta-") as folder:
        store = Store(Path(folder, "claim.db"))
        store.add([FactCheck(claim, "", veracity=Ruling.FALSE, framing=Framing.CLAIM)])
        yield Matcher(store)


def bring_back(db: Transaction, item: Item) -> None:
    """Reopen the copies that were dismissed with an item."""
    db.execute(
        """UPDATE desk_items SET (status, dismissed_with, revision, edited_by)
           = ('open', NULL, revision + 1, ?) WHERE dismissed_with = ?""",
        (item.edited_by, item.id),
    )


def rests_on(db: Transaction, copy: Item, fact_check: str) -> bool:
    """Whether a copy was dismissed for repeating this fact-check's claim."""
    review = reviews.of_item(db, copy.dismissed_with)
    return review is not None and reviews.id_in_store(db, review) == fact_check


def _open_copies(desk: Desk, item: Item) -> Iterator[list[Item]]:
    """A few at a time, so that other writers never wait for the matcher."""
    last = 0
    while True:
        with desk.database.reading() as db:
            rows = db.execute(
                """SELECT id FROM desk_items WHERE group_id = ? AND status = ? AND id > ?
                   ORDER BY id LIMIT ?""",
                (item.group, Status.OPEN, last, BATCH),
            )
            batch = [items.load(db, copy) for (copy,) in rows.fetchall()]
        if not batch:
            return
        yield batch
        last = batch[-1].id


def _stands(db: Transaction, item: Item) -> bool:
    """Whether nobody has undone the rating or the dismissal meanwhile."""
    if not items.exists(db, item.id):
        return False
    now = items.load(db, item.id)
    if now.review and item.review:
        return now.review.rules_as(item.review)
    return now.status is item.status


def _asserts(copy: Document, fact_check: str | None, claim: str, item: Item) -> bool:
    """Nobody will read a dismissed copy, so it must also keep the item's words for the claim.

    One word can reverse a claim, and the matcher may miss that.
    """
    return keys_in(claim) & keys_in(item.report.text) <= keys_in(copy.text) and any(
        match.relation is Relation.REPEATS and fact_check in (None, match.fact_check.id)
        for match in copy.matches
    )


def _dismiss(db: Transaction, copy: Item, item: Item) -> None:
    db.execute(
        """UPDATE desk_items SET (status, dismissed_with, revision, edited_by)
           = ('dismissed', ?, revision + 1, ?) WHERE id = ? AND status = 'open'""",
        (item.id, item.edited_by, copy.id),
    )
