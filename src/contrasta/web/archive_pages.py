"""The Archive's pages. Like the others, they only read."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import model_validator

from contrasta.desk import archive, publishers
from contrasta.evidence.ratings import ruling_of
from contrasta.web.context import TheDesk, TheServer
from contrasta.web.templating import page

router = APIRouter(prefix="/archive", include_in_schema=False)


class SearchForm(archive.FactCheckSearch):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {name: value for name, value in fields.items() if value != ""}


@router.get("")
def archive_page(
    request: Request, search: Annotated[SearchForm, Query()], desk: TheDesk
) -> Response:
    return page(
        request,
        "archive.html",
        search=search,
        found=archive.find(desk, search),
        publishers=archive.choices(desk, "publisher"),
        languages=archive.choices(desk, "language"),
        sources=[source for source in publishers.listed(desk) if source.fact_checks],
    )


@router.get("/results")
async def results(
    request: Request, search: Annotated[SearchForm, Query()], server: TheServer
) -> Response:
    """What `archive.js` redraws as somebody types."""
    found = await server.checks.run(partial(archive.find, server.desk, search))
    return page(request, "archive_results.html", search=search, found=found)


@router.get("/{fact_check_id}")
def fact_check_page(request: Request, fact_check_id: str, desk: TheDesk) -> Response:
    with desk.database.reading() as db:
        entry = archive.load(db, fact_check_id)
    check = entry.fact_check
    words_decide = ruling_of(check.rating) is check.veracity or not check.rating
    return page(request, "fact_check.html", entry=entry, check=check, words_decide=words_decide)
