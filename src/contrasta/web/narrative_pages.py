"""The pages of narratives, on which the desk opens."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from contrasta.desk import replies, reviews
from contrasta.desk.listing import Paging
from contrasta.desk.narratives import members, overview
from contrasta.desk.narratives.overview import Browsing
from contrasta.web import addresses
from contrasta.web.api.narratives import NarrativeJson, Trial, preview_a_rating
from contrasta.web.context import Id, Spoken, TheDesk, TheServer
from contrasta.web.templating import intake_context, page

router = APIRouter(include_in_schema=False)

_VARIANTS = 30


class NarrativeView(Browsing):
    """The filters are those that led to the narrative."""

    part: int = Field(1, ge=1, le=10**9)


@router.get("/")
def narratives_page(
    request: Request, browsing: Annotated[Browsing, Query()], desk: TheDesk
) -> Response:
    with desk.database.reading() as db:
        found = overview.find(db, browsing)
        if browsing.page > found.last_page:
            return RedirectResponse(addresses.narratives(browsing, page=found.last_page), 303)
        return page(
            request,
            "narratives.html",
            browsing=browsing,
            found=found,
            sources=overview.sources(db),
            **intake_context(desk, db),
        )


@router.get("/narratives/{narrative_id}")
def narrative_page(
    request: Request,
    narrative_id: Id,
    view: Annotated[NarrativeView, Query()],
    desk: TheDesk,
    language: Spoken,
) -> Response:
    narrative = NarrativeJson.read(desk, narrative_id, language)
    with desk.database.reading() as db:
        _, review = members.rating_of(db, narrative_id) or (None, {})
        paging = Paging(page=view.part, size=_VARIANTS)
        variants = overview.variants(db, narrative_id, paging)
        return page(
            request,
            "narrative.html",
            view=view,
            narrative=narrative,
            review=review,
            claim=narrative.claim,
            publisher=reviews.last_publisher(db),
            variants=variants,
            has_more=len(variants) == _VARIANTS,
            busy=overview.is_updating(db),
        )


@router.get("/reply-template")
def reply_template_page(request: Request, desk: TheDesk, language: Spoken) -> Response:
    with desk.database.reading() as db:
        template = replies.template(db, language)
    return page(request, "reply_template.html", template=template, fields=replies.FIELDS)


@router.post("/narratives/{narrative_id}/catch")
async def catch_fragment(
    request: Request, narrative_id: Id, body: Trial, server: TheServer
) -> Response:
    """It only reads. The claim comes in the body, to keep it out of a proxy's log."""
    return page(request, "catch.html", catch=await preview_a_rating(narrative_id, body, server))
