"""Files that come in to be checked, and the pictures in them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field, WithJsonSchema

from contrasta.desk import jobs, pictures, uploads
from contrasta.document import MAX_ARTICLE_LENGTH
from contrasta.readers.account import Options
from contrasta.readers.decoding import codec_name
from contrasta.web.api.editing import TheEdit
from contrasta.web.api.shapes import ItemJson, download
from contrasta.web.context import Id, Spoken, TheDesk

router = APIRouter(tags=["Uploads and feeds"])


Tick = Annotated[
    bool, WithJsonSchema({"type": ["boolean", "integer", "string"], "examples": [True, "on", 1]})
]
"""A form has no types, and a browser sends "on"."""


class Choice(BaseModel):
    text_column: str = Field("", max_length=2000)
    encoding: str = Field("", max_length=40, description='Such as "cp850".')


class Text(BaseModel):
    text: str = Field("", max_length=MAX_ARTICLE_LENGTH)


@router.post("/uploads", status_code=202)
def upload_a_file(
    file: UploadFile,
    desk: TheDesk,
    text_column: Annotated[str, Form(max_length=200)] = "",
    encoding: Annotated[str, Form(max_length=40)] = "",
    keep_phones: Annotated[Tick, Form(description="Give senders no pseudonyms.")] = False,
    again: Annotated[Tick, Form(description="Or a file that is already in gets 409.")] = False,
) -> jobs.Job:
    """Any file that `contrasta check` reads. It is checked in the background: follow the job."""
    options = Options(text_column or None, _codec(encoding), keep_phones)
    name = options.shown(file.filename or "upload")[-200:]
    with desk.database.writing() as db:
        return jobs.start_upload(db, name, file.file, file.size or 0, options, again=again)


@router.put("/jobs/{job_id}/choice", status_code=202)
def answer_an_uploads_question(
    job_id: Id, body: Choice, desk: TheDesk, language: Spoken
) -> jobs.Job:
    """Read the file of a job that has a `question` again, with this column or encoding."""
    with desk.database.writing() as db:
        return uploads.answer(db, job_id, body.text_column, _codec(body.encoding)).told(language)


@router.delete("/jobs/{job_id}/items")
def undo_an_upload(job_id: Id, desk: TheDesk, language: Spoken) -> jobs.Job:
    """Erase its items. Those that were rated or corrected stay, and `added` then counts them."""
    return uploads.undo(desk, job_id).told(language)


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


def _codec(name: str) -> str | None:
    return codec_name(name) if name else None
