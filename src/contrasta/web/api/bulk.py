"""Where items come from in bulk: uploads and feeds."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from contrasta.desk import feeds, jobs
from contrasta.desk.listing import Paging
from contrasta.web.context import Id, Spoken, TheDesk, TheServer

router = APIRouter(tags=["Uploads and feeds"])


class NewFeed(BaseModel):
    url: str = Field(max_length=2000)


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


@router.get("/feeds")
def list_feeds(desk: TheDesk, language: Spoken) -> list[feeds.Feed]:
    """The feeds that are followed."""
    with desk.database.reading() as db:
        return [feed.told(language) for feed in feeds.followed(db)]


@router.post("/feeds", status_code=201)
async def follow_a_feed(body: NewFeed, server: TheServer, language: Spoken) -> feeds.Feed:
    """An RSS or Atom feed at a public address. Each of its articles is checked once."""
    feed = await server.fetches.run(partial(feeds.follow, server.desk, body.url.strip()))
    return feed.told(language)


@router.post("/feeds/refresh", status_code=202)
def read_the_feeds_now(desk: TheDesk, language: Spoken) -> list[feeds.Feed]:
    """Visit every feed without waiting for its turn."""
    with desk.database.writing() as db:
        feeds.visit_soon(db)
        return [feed.told(language) for feed in feeds.followed(db)]


@router.delete("/feeds/{feed_id}", status_code=204)
def stop_following_a_feed(feed_id: Id, desk: TheDesk) -> None:
    """The items that it has brought stay."""
    with desk.database.writing() as db:
        feeds.unfollow(db, feed_id)
