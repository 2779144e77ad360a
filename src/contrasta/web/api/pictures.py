"""The picture that an item was read from, and its text put right."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from contrasta.desk import pictures
from contrasta.document import MAX_ARTICLE_LENGTH
from contrasta.web.api.editing import TheEdit
from contrasta.web.api.shapes import ItemJson, download
from contrasta.web.context import Id, Spoken, TheDesk

router = APIRouter(tags=["Reviewing"])


class Text(BaseModel):
    text: str = Field("", max_length=MAX_ARTICLE_LENGTH)


@router.get("/items/{item_id}/picture", **download("image/webp"))
def get_an_items_picture(item_id: Id, desk: TheDesk) -> Response:
    """A smaller copy of the picture that its text was read from, without its metadata."""
    with desk.database.reading() as db:
        return Response(pictures.content(db, item_id), media_type="image/webp")


@router.put("/items/{item_id}/text")
def correct_a_pictures_text(body: Text, edit: TheEdit, language: Spoken) -> ItemJson:
    """The item is checked again. It must have no corrections, as they point into the old text."""
    edit.put_text(body.text)
    return ItemJson.read(edit.desk, edit.item, language)
