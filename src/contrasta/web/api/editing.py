"""Correcting, rating and deleting an item. Each edit names the revision that it was made on."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from contrasta.desk.corrections import OwnSpan
from contrasta.desk.editing import Edit
from contrasta.desk.items import Status
from contrasta.desk.matches import Decision
from contrasta.document import PartLabel, Question, Veracity, Wording
from contrasta.text.rating_codes import CODES
from contrasta.web.api.shapes import ItemJson
from contrasta.web.context import Id, Spoken, TheDesk

router = APIRouter(prefix="/items/{item_id}", tags=["Reviewing"])


async def _edit(
    item_id: Id,
    revision: Annotated[int, Query(description="The item's revision when it was last read.")],
    request: Request,
    desk: TheDesk,
) -> Edit:
    return Edit(desk, item_id, revision, request.state.reviewer)


TheEdit = Annotated[Edit, Depends(_edit)]
Offset = Annotated[StrictInt, Field(ge=0)]
_RATINGS = f"`{'`, `'.join(CODES)}`, their names in either language, or other words."


class SpanChange(BaseModel):
    start: Offset
    end: Offset
    label: Question
    wording: Wording = Wording.RELIABLE
    veracity: Veracity | None = Field(None, description="By default, it follows the evidence.")
    replaces: Offset | None = Field(None, description="The start of a span that this one moves.")


class MatchChange(BaseModel):
    decision: Decision | None = Field(description="Null takes a decision back.")


class StatusChange(BaseModel):
    status: Literal["open", "dismissed"]
    with_copies: StrictBool = Field(
        False, description="Also dismiss the copies that assert the same."
    )


class Link(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    url: str = Field(max_length=2000, description="Where the rating is published.")
    publisher: str = Field("", max_length=200, description="By default, the last one given.")


class Ruled(Link):
    url: str = Field("", max_length=2000, description="Where it is published, if it is.")
    rating: str = Field(min_length=1, max_length=100, description=_RATINGS)
    claim: str = Field("", max_length=2000, description="By default, the headline or main claim.")
    note: str = Field("", max_length=20_000)


class Rating(Ruled):
    with_copies: StrictBool = Field(
        False, description="Also dismiss the copies that repeat the claim."
    )
    review_revision: StrictInt | None = Field(
        None, description="The item's, when this was written. If it has changed, the answer is 409."
    )


@router.put("/spans")
def add_or_change_a_span(body: SpanChange, edit: TheEdit, language: Spoken) -> ItemJson:
    """The span takes the place of any that it overlaps."""
    edit.put_span(OwnSpan(**body.model_dump(exclude={"replaces"})), body.replaces)
    return ItemJson.read(edit.desk, edit.item, language)


@router.delete("/spans/{start}")
def delete_a_span(start: int, edit: TheEdit, language: Spoken) -> ItemJson:
    """Delete the span that starts at this offset."""
    edit.delete_span(start)
    return ItemJson.read(edit.desk, edit.item, language)


@router.put("/parts")
def move_the_parts(starts: dict[PartLabel, Offset], edit: TheEdit, language: Spoken) -> ItemJson:
    """Say where each part starts, as in `{"HEADLINE": 0, "BODY": 53}`. It runs to the next."""
    edit.put_parts(starts)
    return ItemJson.read(edit.desk, edit.item, language)


@router.put("/matches/{key}")
def confirm_or_reject_a_match(
    key: str, body: MatchChange, edit: TheEdit, language: Spoken
) -> ItemJson:
    """A rejected fact-check stops counting. A confirmed `related` one counts as `repeats`."""
    edit.decide(key, body.decision)
    return ItemJson.read(edit.desk, edit.item, language)


@router.delete("/corrections")
def drop_all_corrections(edit: TheEdit, language: Spoken) -> ItemJson:
    """Go back to the model's output. The review stays."""
    edit.drop_corrections()
    return ItemJson.read(edit.desk, edit.item, language)


@router.put("/review")
def rate_an_item(body: Rating, edit: TheEdit, language: Spoken) -> ItemJson:
    """Close the item with a rating, which joins the fact-check store."""
    edit.rate(**body.model_dump())
    return ItemJson.read(edit.desk, edit.item, language)


@router.put("/review/link")
def say_where_a_rating_is_published(body: Link, edit: TheEdit, language: Spoken) -> ItemJson:
    """Give the link and the publisher that a ClaimReview needs. The rest of the rating stays."""
    edit.link(body.url, body.publisher)
    return ItemJson.read(edit.desk, edit.item, language)


@router.delete("/review")
def withdraw_a_rating(edit: TheEdit, language: Spoken) -> ItemJson:
    """Take the rating out of the store, and reopen the item and the copies that it dismissed."""
    edit.withdraw()
    return ItemJson.read(edit.desk, edit.item, language)


@router.post("/history/{number}/restore")
def restore_an_earlier_rating(number: Id, edit: TheEdit, language: Spoken) -> ItemJson:
    """It comes back with its reviewer and date. The one that it replaces joins the history."""
    edit.restore(number)
    return ItemJson.read(edit.desk, edit.item, language)


@router.put("/status")
def dismiss_or_reopen_an_item(body: StatusChange, edit: TheEdit, language: Spoken) -> ItemJson:
    """Take an item out of the queue without a rating, or put it back with the copies it took."""
    edit.set_status(Status(body.status), with_copies=body.with_copies)
    return ItemJson.read(edit.desk, edit.item, language)


@router.delete("", status_code=204)
def delete_an_item(edit: TheEdit) -> None:
    """Erase the item from the file, with its corrections, its rating and the earlier ones."""
    edit.delete()
