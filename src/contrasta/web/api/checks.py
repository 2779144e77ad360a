"""Checking one article, with or without keeping it."""

from dataclasses import replace
from functools import partial

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from contrasta.document import Article
from contrasta.readers.links import is_url
from contrasta.web.api.shapes import ItemJson, ReportJson
from contrasta.web.context import Server, Spoken, TheDesk, TheServer
from contrasta.web.refusal import Refusal
from contrasta.writers.json import SCHEMA, to_dict

router = APIRouter(tags=["Checking"])


class Submission(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str | None = Field(None, validation_alias=AliasChoices("text", "texto"))
    headline: str | None = Field(
        None, validation_alias=AliasChoices("headline", "title", "titular")
    )
    subtitle: str | None = None
    id: str | None = Field(None, description="Comes back as the report's `id`.")
    url: str | None = Field(None, description="Fetched if there is no text. It must be public.")


class Health(BaseModel):
    status: str = "ok"


@router.post("/check")
async def check_an_article(body: Submission, server: TheServer, language: Spoken) -> ReportJson:
    """The report on a text, or on the page at a URL. Nothing is stored."""
    article = await _article(body, server)
    return await server.checks.run(lambda: to_dict(server.desk.checker.check(article), language))


@router.post("/items", status_code=201)
async def add_an_item(body: Submission, server: TheServer, language: Spoken) -> ItemJson:
    """Check an article and put it in the queue. A text that is just a URL is fetched."""
    words = (body.text or "").split(maxsplit=1)
    if len(words) == 1 and is_url(words[0]) and not body.headline:
        body = body.model_copy(update={"text": None, "url": words[0]})
    article = await _article(body, server)
    item = await server.checks.run(partial(server.desk.add, article, article.domain))
    return ItemJson.of(item, language)


@router.get("/schema", response_class=FileResponse)
async def get_the_report_schema() -> FileResponse:
    """The JSON Schema of a report."""
    return FileResponse(SCHEMA, media_type="application/schema+json")


@router.get("/health")
def get_health(desk: TheDesk) -> Health:
    """200 while the model is loaded and the database can be read. It needs no sign-in."""
    desk.store.revision()
    return Health()


async def _article(body: Submission, server: Server) -> Article:
    article = Article(body.text or "", **body.model_dump(exclude={"text"}, exclude_none=True))
    if article.content:
        return article
    if not body.url:
        raise Refusal(422, "refused_no_text")
    page = await server.fetches.run(partial(server.desk.fetch_article, body.url.strip()))
    return replace(page, id=body.id or page.id)
