"""Checking one article, with or without keeping it."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

from contrasta.desk.refusal import Refusal
from contrasta.document import Article
from contrasta.readers.articles import FIELDS, TEXT
from contrasta.readers.columns import candidates
from contrasta.readers.links import is_url
from contrasta.web.api.shapes import ItemJson, ReportJson, download
from contrasta.web.context import Server, Spoken, TheDesk, TheServer
from contrasta.writers.json import SCHEMA, to_dict

router = APIRouter(tags=["Checking"])


Cell = Annotated[str | None, WithJsonSchema({"type": ["string", "number", "null"]})]


class Submission(BaseModel):
    """Fields may go by any name that the columns of a table do, such as `titular` or `body`."""

    # Any constraint makes Pydantic refuse half of a surrogate pair, which could not be sent back.
    model_config = ConfigDict(coerce_numbers_to_str=True, str_min_length=0)

    text: Cell = None
    headline: Cell = None
    subtitle: Cell = None
    id: Cell = Field(None, description="Comes back as the report's `id`.")
    url: Cell = Field(None, description="Fetched if there is no text. It must be public.")

    @model_validator(mode="before")
    @classmethod
    def _renamed(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        if len(names := candidates(TEXT, body)) > 1:
            raise Refusal("refused_several_texts", names=", ".join(names))
        return {
            field.name: body[found[0]] for field in FIELDS if (found := candidates(field, body))
        }


class Health(BaseModel):
    status: str = "ok"


@router.post("/check")
async def check_an_article(body: Submission, server: TheServer, language: Spoken) -> ReportJson:
    """The report on a text, or on the page at a URL. Nothing is stored."""
    article = await article_of(body, server)
    return await server.checks.run(lambda: to_dict(server.desk.checker.check(article), language))


@router.post("/items", status_code=201)
async def add_an_item(body: Submission, server: TheServer, language: Spoken) -> ItemJson:
    """Check an article and put it in the queue. A text that is just a URL is fetched."""
    words = (body.text or "").split(maxsplit=1)
    if len(words) == 1 and is_url(words[0]) and not body.headline:
        body = body.model_copy(update={"text": None, "url": words[0]})
    article = await article_of(body, server)
    desk = server.desk
    return await server.checks.run(
        lambda: ItemJson.read(desk, desk.add(article, article.domain), language)
    )


@router.get("/schema", **download("application/schema+json"))
async def get_the_report_schema() -> FileResponse:
    """The JSON Schema of a report."""
    return FileResponse(SCHEMA, media_type="application/schema+json")


@router.get("/health")
def get_health(desk: TheDesk) -> Health:
    """200 while the database can be read and its disk has room. It needs no sign-in."""
    if desk.database.is_full():
        raise Refusal("refused_disk_full")
    desk.store.revision()
    return Health()


async def article_of(body: Submission, server: Server) -> Article:
    article = Article(body.text or "", **body.model_dump(exclude={"text"}, exclude_none=True))
    if article.content:
        return article
    if not body.url:
        raise Refusal("refused_no_text")
    page = await server.fetches.run(partial(server.desk.fetch_article, body.url.strip()))
    return replace(page, id=body.id or page.id)
