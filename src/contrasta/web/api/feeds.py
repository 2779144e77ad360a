"""The RSS and Atom feeds whose articles come in to be checked."""

from functools import partial

from fastapi import APIRouter
from pydantic import BaseModel, Field

from contrasta.desk import feeds
from contrasta.web.context import Id, Spoken, TheDesk, TheServer

router = APIRouter(tags=["Uploads and feeds"])


class NewFeed(BaseModel):
    url: str = Field(max_length=2000)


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
