"""The fact-check store: reading it, and filling it from the public feed."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from contrasta.desk import jobs
from contrasta.desk.queue import Paging
from contrasta.document import FactCheck, Ruling
from contrasta.evidence.store import Filter
from contrasta.web.context import TheDesk

router = APIRouter(prefix="/facts", tags=["Fact-checks"])


class FactCheckSearch(Paging):
    publisher: str = Field("", max_length=200, description="Part of the name, in any case.")
    veracity: Ruling | None = None
    since: date | None = Field(None, description="The first day.")
    until: date | None = Field(None, description="The last day.")
    written_in: str = Field("", max_length=20, description="A language's code, such as `es`.")
    source: str = Field("", max_length=2000, description="`desk` gives the newsroom's ratings.")


class FactCheckPage(BaseModel):
    count: int = Field(description="All that articles are matched against.")
    fact_checks: list[FactCheck]
    total: int = Field(description="Those that pass the filters, in all pages.")
    page: int
    size: int


@router.get("")
def list_fact_checks(search: Annotated[FactCheckSearch, Query()], desk: TheDesk) -> FactCheckPage:
    """A page of the store, the newest first."""
    only = Filter(
        publisher=search.publisher,
        veracity=search.veracity,
        since=str(search.since or ""),
        until=str(search.until or ""),
        language=search.written_in,
        source=search.source,
    )
    found = desk.store.select(only, limit=search.size, offset=(search.page - 1) * search.size)
    return FactCheckPage(
        count=len(desk.store),
        fact_checks=list(found),
        total=desk.store.count(only),
        page=search.page,
        size=search.size,
    )


@router.post("/sync", status_code=202)
def fill_the_fact_check_store(desk: TheDesk) -> jobs.Job:
    """Download the Spanish fact-checks of the Data Commons feed, in the background."""
    with desk.database.writing() as db:
        return jobs.start_sync(db)
