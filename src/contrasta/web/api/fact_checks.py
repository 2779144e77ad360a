"""The fact-check store: searching it, correcting it, and filling it from files and publishers."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, UploadFile
from pydantic import BaseModel, Field, StrictBool

from contrasta.desk import answers, archive, archive_imports, jobs, publishers
from contrasta.desk.faults import tell
from contrasta.evidence.sources import FactSource
from contrasta.messages import Language
from contrasta.web.context import Spoken, TheDesk, TheServer

router = APIRouter(prefix="/facts", tags=["Fact-checks"])

Rating = Annotated[str, Form(max_length=200, description="For the claims that have none.")]


class Settings(BaseModel):
    automatic: StrictBool = Field(description="Whether the desk keeps the followed sources fresh.")


class Sync(BaseModel):
    automatic: StrictBool | None = Field(None, description="Also changes the setting of this name.")


class NewSource(BaseModel):
    url: str = Field(max_length=2000, description="A feed, sitemap or site, or a known name.")
    name: str = Field("", max_length=200, description="The publisher's. By default, the address.")


@router.get("")
async def list_fact_checks(
    search: Annotated[archive.FactCheckSearch, Query()], server: TheServer
) -> archive.FactCheckPage:
    """A page of the store: the newest first or, with `q`, the nearest."""
    return await server.checks.run(partial(archive.find, server.desk, search))


@router.post("/sync", status_code=202)
def fill_the_fact_check_store(
    desk: TheDesk, language: Spoken, body: Sync | None = None
) -> jobs.Job:
    """Fetch what is new in Data Commons and at each followed publisher, in the background."""
    with desk.database.writing() as db:
        if body and body.automatic is not None:
            publishers.set_automatic(db, body.automatic)
        return jobs.start_sync(db).told(language)


@router.get("/settings")
def get_the_archive_settings(desk: TheDesk) -> Settings:
    """The desk fetches no fact-checks by itself until it is asked to."""
    with desk.database.reading() as db:
        return Settings(automatic=publishers.is_automatic(db))


@router.put("/settings")
def change_the_archive_settings(body: Settings, desk: TheDesk) -> Settings:
    """Publishers are then read every hour, and Data Commons every day."""
    with desk.database.writing() as db:
        publishers.set_automatic(db, body.automatic)
    return body


@router.get("/sources")
def list_sources(desk: TheDesk, language: Spoken) -> list[FactSource]:
    """The catalogue, other followed addresses and imported files, and how each last fared."""
    return [_told(source, language) for source in publishers.listed(desk)]


@router.post("/sources", status_code=201)
async def follow_a_source(body: NewSource, server: TheServer, language: Spoken) -> FactSource:
    """A new address must be public. The next sync reads it."""
    follow = partial(publishers.follow, server.desk, body.url.strip(), body.name)
    return _told(await server.fetches.run(follow), language)


@router.delete("/sources", status_code=204)
def stop_following_a_source(name: str, desk: TheDesk, remove: bool = False) -> None:
    """With `remove`, its fact-checks are deleted too, and their corrections with them."""
    publishers.unfollow(desk, name, remove=remove)


@router.post("/preview")
async def preview_an_import(
    file: UploadFile, server: TheServer, language: Spoken, rating: Rating = ""
) -> archive_imports.Preview:
    """What importing a file would give. Nothing is stored."""
    return await server.checks.run(
        partial(archive_imports.preview, file.file, _name(file), rating, language)
    )


@router.post("/import")
async def import_a_file(
    file: UploadFile, server: TheServer, language: Spoken, rating: Rating = ""
) -> archive_imports.Imported:
    """Any file that `contrasta facts import` reads. Its name becomes their source."""
    add = partial(archive_imports.add, server.desk, file.file, _name(file), rating, language)
    return await server.checks.run(add)


@router.get("/answers")
def list_new_answers(
    desk: TheDesk, size: Annotated[int, Query(ge=1, le=200)] = 25
) -> answers.Answers:
    """Open items that a fact-check has answered since they came in."""
    with desk.database.reading() as db:
        return answers.unseen(db, size)


@router.delete("/answers", status_code=204)
def mark_answers_as_seen(up_to: Annotated[int, Query(ge=0, lt=2**63)], desk: TheDesk) -> None:
    """The items keep their matches."""
    with desk.database.writing() as db:
        answers.mark_seen(db, up_to)


@router.get("/{fact_check_id}")
def get_a_fact_check(fact_check_id: str, desk: TheDesk) -> archive.Entry:
    """With the items that repeat or discuss its claim."""
    with desk.database.reading() as db:
        return archive.load(db, fact_check_id)


@router.put("/{fact_check_id}/correction")
def correct_a_fact_check(
    fact_check_id: str, body: archive.Correction, desk: TheDesk, request: Request
) -> archive.Entry:
    """Its claim, its rating or both. Items follow it, and no sync or import undoes it."""
    with desk.database.writing() as db:
        return archive.correct(db, fact_check_id, body, request.state.reviewer)


@router.delete("/{fact_check_id}/correction")
def undo_a_correction(fact_check_id: str, desk: TheDesk, request: Request) -> archive.Entry:
    """The publisher's latest version comes back."""
    with desk.database.writing() as db:
        return archive.correct(db, fact_check_id, None, request.state.reviewer)


def _told(source: FactSource, language: Language) -> FactSource:
    return replace(source, error=tell(source.error, language))


def _name(file: UploadFile) -> str:
    return (file.filename or "upload")[-200:]
