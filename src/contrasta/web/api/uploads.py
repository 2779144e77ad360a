"""Files that come in to be checked, and the jobs that work through them."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from pydantic import BaseModel, Field, WithJsonSchema

from contrasta.desk import jobs, uploads
from contrasta.desk.listing import Paging
from contrasta.readers.account import Options
from contrasta.readers.decoding import codec_name
from contrasta.web.context import Id, Spoken, TheDesk

router = APIRouter(tags=["Uploads and feeds"])


Tick = Annotated[
    bool, WithJsonSchema({"type": ["boolean", "integer", "string"], "examples": [True, "on", 1]})
]
"""A form has no types, and a browser sends "on"."""


class Choice(BaseModel):
    text_column: str = Field("", max_length=2000)
    encoding: str = Field("", max_length=40, description='Such as "cp850".')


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


@router.get("/jobs")
def list_jobs(
    paging: Annotated[Paging, Query()], desk: TheDesk, language: Spoken
) -> list[jobs.Job]:
    """Uploads and downloads of fact-checks: the running ones, and then the newest."""
    with desk.database.reading() as db:
        return [job.told(language) for job in jobs.recent(db, paging.size, paging.page)]


@router.get("/jobs/{job_id}")
def get_a_job(job_id: Id, desk: TheDesk, language: Spoken) -> jobs.Job:
    """Its progress, and the rows that could not be read."""
    with desk.database.reading() as db:
        return jobs.load(db, job_id).told(language)


@router.delete("/jobs/{job_id}")
def cancel_a_job(job_id: Id, desk: TheDesk, language: Spoken) -> jobs.Job:
    """The items that it has already added stay."""
    with desk.database.writing() as db:
        jobs.finish(db, job_id, "cancelled")
        return jobs.load(db, job_id).told(language)


@router.put("/jobs/{job_id}/seen")
def mark_a_job_as_seen(job_id: Id, desk: TheDesk, language: Spoken) -> jobs.Job:
    """Once it has ended, its errors leave the queue's page. They stay under Sources."""
    with desk.database.writing() as db:
        jobs.mark_seen(db, job_id)
        return jobs.load(db, job_id).told(language)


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


def _codec(name: str) -> str | None:
    return codec_name(name) if name else None
