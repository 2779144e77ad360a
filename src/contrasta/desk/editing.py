"""What a person can do to an item. Each edit names the revision that it was made on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date

from contrasta.desk import dismissals, items, matches, pictures, reviews
from contrasta.desk.corrections import Corrections, OwnSpan
from contrasta.desk.database import Transaction
from contrasta.desk.items import Item, Status
from contrasta.desk.matches import Decision
from contrasta.desk.refusal import Refusal
from contrasta.desk.reviews import Review
from contrasta.desk.service import Desk
from contrasta.document import PartLabel
from contrasta.evidence import store
from contrasta.storage.fact_check_rows import new_id
from contrasta.text.rating_codes import code_of


@dataclass(frozen=True, slots=True)
class Edit:
    desk: Desk
    item: int
    revision: int
    editor: str = ""

    def put_span(self, span: OwnSpan, replaces: int | None = None) -> None:
        with self._saving() as (_, item):
            if replaces is not None:
                item.corrections.delete_span(item.report, replaces)
            item.corrections.put_span(item.report, span)

    def delete_span(self, start: int) -> None:
        with self._saving() as (_, item):
            item.corrections.delete_span(item.report, start)

    def put_parts(self, starts: Mapping[PartLabel, int]) -> None:
        with self._saving() as (_, item):
            item.corrections.put_parts(item.report, starts)

    def put_text(self, text: str) -> None:
        """Correct what was read from the item's picture, and check it again."""
        with self.desk.database.reading() as db:
            article = self._load(db).report.article
            if not pictures.exists(db, self.item):
                raise Refusal("refused_no_picture")
        revision = self.desk.store.revision()
        report = self.desk.checker.check(replace(article, text=text))
        with self._saving() as (db, item):
            if item.corrections != Corrections():
                raise Refusal("refused_has_corrections")
            items.put_text(db, item, report, revision)
            pictures.mark_corrected(db, item.id)
        self.desk.database.forget()

    def decide(self, fact_check: str, decision: Decision | None) -> None:
        with self._saving() as (db, item):
            matched = {match.fact_check.id: match.fact_check for match in item.report.matches}
            if fact_check not in matched:
                raise Refusal("refused_not_found")
            matches.decide(db, item.id, matched[fact_check], decision)
            if decision == "rejected" and dismissals.rests_on(db, item, fact_check):
                item.status, item.dismissed_with = Status.OPEN, None

    def drop_corrections(self) -> None:
        with self._saving() as (db, item):
            item.corrections = Corrections()
            matches.drop_decisions(db, item.id)

    def rate(
        self,
        rating: str,
        *,
        claim: str = "",
        note: str = "",
        url: str = "",
        publisher: str = "",
        with_copies: bool = False,
        review_revision: int | None = None,
    ) -> None:
        """`review_revision` is the item's when the reviewer began to write."""
        with self._saving(review_revision) as (db, item):
            self._rate(
                db, item, rating, claim or reviews.main_claim(item.report), note, url, publisher
            )
        if with_copies:
            dismissals.dismiss_with_rating(self.desk, item)

    def rate_in(self, db: Transaction, rating: str, claim: str, **rest: str) -> None:
        """In the caller's transaction. `rest` are the note, the link and the publisher."""
        item = self._load(db)
        self._rate(db, item, rating, claim, **rest)
        items.save(db, item)

    def link(self, url: str, publisher: str = "") -> None:
        """Say where the rating is published, and change no more of it."""
        with self._saving() as (db, item):
            if item.review is None:
                raise Refusal("refused_not_reviewed")
            publisher = publisher or item.review.publisher
            _set_review(db, item, reviews.linked(db, item.review, url, publisher))

    def withdraw(self) -> None:
        with self._saving() as (db, item):
            _set_review(db, item, None)

    def restore(self, number: int) -> None:
        with self._saving() as (db, item):
            past = {past.number: past.review for past in reviews.history(db, item.id)}
            if number not in past:
                raise Refusal("refused_not_found")
            _set_review(db, item, past[number])

    def set_status(self, status: Status, *, with_copies: bool = False) -> None:
        with self._saving() as (db, item):
            if item.review:
                raise Refusal("refused_reviewed")
            item.status, item.dismissed_with = status, None
            if status is Status.OPEN:
                dismissals.bring_back(db, item)
        if with_copies and status is Status.DISMISSED:
            dismissals.dismiss_alike(self.desk, item)

    def delete(self) -> None:
        with self.desk.database.writing() as db:
            item = self._load(db)
            dismissals.bring_back(db, item)
            items.delete(db, item)
        self.desk.database.forget()

    def _rate(
        self,
        db: Transaction,
        item: Item,
        rating: str,
        claim: str,
        note: str = "",
        url: str = "",
        publisher: str = "",
    ) -> None:
        id = reviews.id_of(db, item.id) or new_id()
        rating = code_of(rating) or rating
        review = Review(rating, claim, note, "", "", self.editor, date.today().isoformat(), id)
        if item.review and item.review.rules_as(review):
            review = replace(review, date=item.review.date)
        _set_review(db, item, reviews.linked(db, review, url, publisher))

    @contextmanager
    def _saving(self, review_revision: int | None = None) -> Iterator[tuple[Transaction, Item]]:
        with self.desk.database.writing() as db:
            item = self._load(db, review_revision)
            yield db, item
            items.save(db, item)

    def _load(self, db: Transaction, review_revision: int | None = None) -> Item:
        """The item at its next revision, unless somebody has changed it meanwhile."""
        item = items.load(db, self.item)
        if review_revision not in (None, item.review_revision):
            raise Refusal("refused_rating_changed")
        if item.revision != self.revision:
            code = "refused_conflict_named" if item.edited_by else "refused_conflict"
            raise Refusal(code, name=item.edited_by)
        return replace(item, revision=item.revision + 1, edited_by=self.editor)


def _set_review(db: Transaction, item: Item, review: Review | None) -> None:
    """Put a rating, or none, in the place of the item's. All that rested on the old one follows."""
    old = item.review
    if old and review and replace(review, reviewer=old.reviewer) == old:
        return
    reviews.retire(db, item.id, item.edited_by)
    if review:
        reviews.put(db, item.id, review)
    elif old:
        store.delete(db, old.id)
    if not (old and review and old.rules_as(review)):
        items.refresh(db, matches.referring_to(db, reviews.id_of(db, item.id)))
        if old or not review:
            dismissals.bring_back(db, item)
    item.review, item.review_revision = review, item.revision
    item.status, item.dismissed_with = Status.REVIEWED if review else Status.OPEN, None
