"""Correcting, rating and deleting an item. Each edit names the revision that it was made on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from contrasta.desk import items, reviews
from contrasta.desk.corrections import Corrections, Decision
from contrasta.desk.database import Transaction
from contrasta.desk.items import Item, Status
from contrasta.desk.refusal import Refusal
from contrasta.document import PartLabel, Question, Span, Veracity, Wording
from contrasta.readers.links import domain_of
from contrasta.web.api.shapes import ItemJson
from contrasta.web.context import Id, Spoken, TheDesk
from contrasta.writers.html import is_web_address

router = APIRouter(prefix="/items/{item_id}", tags=["Reviewing"])

Offset = Annotated[int, Field(ge=0)]


@dataclass(slots=True)
class _Edit:
    item_id: Id
    revision: Annotated[int, Query(description="The item's revision when it was last read.")]
    request: Request
    desk: TheDesk
    language: Spoken

    @contextmanager
    def opened(self) -> Iterator[tuple[Transaction, Item]]:
        with self.desk.database.writing() as db:
            yield (
                db,
                items.load_to_edit(db, self.item_id, self.revision, self.request.state.reviewer),
            )

    def save(self, db: Transaction, item: Item) -> ItemJson:
        items.save(db, item)
        return ItemJson.of(item, self.language)


Edit = Annotated[_Edit, Depends(_Edit)]


class SpanChange(BaseModel):
    start: Offset
    end: Offset
    label: Question
    wording: Wording = Wording.RELIABLE
    veracity: Veracity = Veracity.UNKNOWN
    replaces: Offset | None = Field(None, description="The start of a span that this one moves.")


class MatchChange(BaseModel):
    decision: Decision | None = Field(description="Null takes a decision back.")


class StatusChange(BaseModel):
    status: Literal["open", "dismissed"]
    with_copies: bool = Field(False, description="Also dismiss its open near-copies.")


class Rating(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    rating: str = Field(min_length=1, max_length=100, description='Such as "Falso" or "Engañoso".')
    claim: str = Field("", max_length=2000, description="By default, the headline or main claim.")
    note: str = Field("", max_length=20_000)
    url: str = Field("", max_length=2000, description="By default, the item's page on this desk.")
    publisher: str = Field("", max_length=200, description="By default, the last one given.")
    with_copies: bool = Field(False, description="Also dismiss its open near-copies.")


@router.put("/spans")
def add_or_change_a_span(body: SpanChange, edit: Edit) -> ItemJson:
    """The span takes the place of any that it overlaps."""
    with edit.opened() as (db, item):
        if body.replaces is not None:
            item.corrections.delete_span(item.report, body.replaces)
        item.corrections.put_span(item.report, Span(**body.model_dump(exclude={"replaces"})))
        return edit.save(db, item)


@router.delete("/spans/{start}")
def delete_a_span(start: int, edit: Edit) -> ItemJson:
    """Delete the span that starts at this offset."""
    with edit.opened() as (db, item):
        item.corrections.delete_span(item.report, start)
        return edit.save(db, item)


@router.put("/parts")
def move_the_parts(starts: dict[PartLabel, Offset], edit: Edit) -> ItemJson:
    """Say where each part starts, as in `{"HEADLINE": 0, "BODY": 53}`. It runs to the next."""
    with edit.opened() as (db, item):
        item.corrections.put_parts(item.report, starts)
        return edit.save(db, item)


@router.put("/matches/{key}")
def confirm_or_reject_a_match(key: str, body: MatchChange, edit: Edit) -> ItemJson:
    """A rejected match stops counting. A `related` one that is confirmed counts as `repeats`."""
    with edit.opened() as (db, item):
        item.corrections.decide(item.report, key, body.decision)
        return edit.save(db, item)


@router.delete("/corrections")
def drop_all_corrections(edit: Edit) -> ItemJson:
    """Go back to the model's output. The review stays."""
    with edit.opened() as (db, item):
        item.corrections = Corrections()
        return edit.save(db, item)


@router.put("/review")
def rate_an_item(body: Rating, edit: Edit) -> ItemJson:
    """Close the item with a rating, which joins the fact-check store."""
    if body.url and not is_web_address(body.url):
        raise Refusal("refused_not_a_url")
    url = body.url or str(edit.request.url_for("item_page", item_id=edit.item_id))
    with edit.opened() as (db, item):
        item.review = reviews.Review(
            rating=body.rating,
            claim=body.claim or reviews.main_claim(item.report),
            note=body.note,
            url=url,
            publisher=body.publisher or reviews.last_publisher(db) or domain_of(url),
            reviewer=item.edited_by,
            date=date.today().isoformat(),
        )
        reviews.save(db, item.id, item.review)
        item.status = Status.REVIEWED
        if body.with_copies:
            items.dismiss_copies(db, item)
        return edit.save(db, item)


@router.delete("/review")
def withdraw_a_rating(edit: Edit) -> ItemJson:
    """Take the rating out of the fact-check store, and reopen the item."""
    with edit.opened() as (db, item):
        reviews.withdraw(db, item.id)
        item.review, item.status = None, Status.OPEN
        return edit.save(db, item)


@router.put("/status")
def dismiss_or_reopen_an_item(body: StatusChange, edit: Edit) -> ItemJson:
    """Take an item out of the queue without a rating, or put it back."""
    with edit.opened() as (db, item):
        if item.review:
            raise Refusal("refused_reviewed")
        item.status = Status(body.status)
        if body.with_copies and item.status is Status.DISMISSED:
            items.dismiss_copies(db, item)
        return edit.save(db, item)


@router.delete("", status_code=204)
def delete_an_item(edit: Edit) -> None:
    """Erase the item from the file, with its corrections and its review."""
    with edit.opened() as (db, item):
        items.delete(db, item)
    edit.desk.database.forget()
