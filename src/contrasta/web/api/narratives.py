"""Listing narratives, putting them right, rating each once, and the weekly report."""

import io
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from contrasta.desk import replies
from contrasta.desk.listing import Paging
from contrasta.desk.narratives import covering, curating, members, overview
from contrasta.desk.narratives.overview import Browsing, NarrativeRow, Period, Variant
from contrasta.desk.service import Desk
from contrasta.messages import Language
from contrasta.narratives.narrative import Side
from contrasta.web.api.editing import Ruled
from contrasta.web.api.shapes import XLSX, ReviewJson, download, saved_as
from contrasta.web.context import Id, Spoken, TheDesk, TheServer
from contrasta.writers.narratives import write

router = APIRouter(tags=["Narratives"])

_MEDIA_TYPES = {"html": "text/html", "xlsx": XLSX}
Ids = Annotated[list[Annotated[StrictInt, Field(ge=1, lt=2**63)]], Field(max_length=1000)]


class NarrativeJson(NarrativeRow):
    days: list[str] = Field(description="Those that its chart shows.")
    review: ReviewJson | None = Field(description="The rating that was given to it as a whole.")
    rated_item: int | None = Field(description="The item that holds that rating, and its history.")
    version: str = Field(description="Of its rating. Send it with a new one. A stale one gets 409.")
    reply: replies.Reply | None

    @classmethod
    def read(cls, desk: Desk, narrative: int, language: Language) -> "NarrativeJson":
        with desk.database.reading() as db:
            days = overview.days_of(db, Period())
            row = overview.row_of(db, narrative, Period(), days)
            item, review = members.rating_of(db, narrative) or (None, None)
            return cls(
                **dict(row),
                days=days,
                review=ReviewJson.of(review, language) if review else None,
                rated_item=item,
                version=covering.version_of(db, narrative),
                reply=replies.to_narrative(db, row.claim, row.fact_check, language),
            )


class Weekly(Period):
    format: Literal["html", "xlsx"] = "html"


class Naming(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field("", max_length=300, description="Empty, to show the claim again.")


class Taking(BaseModel):
    from_other: StrictBool = Field(False, description="Even if a colleague has it. Or else, 409.")


class Merging(BaseModel):
    narratives: Ids = []


class Chosen(BaseModel):
    items: Ids = []


class Trial(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    claim: str = Field("", max_length=2000, description="By default, the narrative's.")


class NarrativeRating(Ruled):
    claim: str = Field("", max_length=2000, description="By default, the narrative's.")
    version: str | None = Field(None, max_length=100, description="The one that was last read.")


@router.get("/narratives")
def list_narratives(
    browsing: Annotated[Browsing, Query()], desk: TheDesk
) -> overview.NarrativePage:
    """Sizes, sides and trends count only the messages of the dates and the source asked for."""
    with desk.database.reading() as db:
        return overview.find(db, browsing)


@router.get("/weekly-report", **download(*_MEDIA_TYPES.values()))
def download_the_weekly_report(
    asked: Annotated[Weekly, Query()], desk: TheDesk, language: Spoken
) -> Response:
    """With no first day, it is of the last week that has messages."""
    with desk.database.reading() as db:
        digest = overview.digest(db, asked)
    write(digest, file := io.BytesIO(), asked.format, language)
    headers = saved_as(f"narratives.{asked.format}")
    return Response(file.getvalue(), media_type=_MEDIA_TYPES[asked.format], headers=headers)


@router.post("/narratives/merge")
def merge_narratives(body: Merging, desk: TheDesk, language: Spoken) -> NarrativeJson:
    """They become the one that is rated, or else the first. Later messages follow."""
    with desk.database.writing() as db:
        kept = curating.merge(db, body.narratives)
    desk.organiser.settle([kept])
    return NarrativeJson.read(desk, kept, language)


@router.get("/narratives/{narrative_id}")
def get_a_narrative(narrative_id: Id, desk: TheDesk, language: Spoken) -> NarrativeJson:
    """Its volume, its rating and the reply. `GET /api/items?narrative=ID` lists its items."""
    return NarrativeJson.read(desk, narrative_id, language)


@router.get("/narratives/{narrative_id}/messages")
def list_its_messages(
    narrative_id: Id, paging: Annotated[Paging, Query()], desk: TheDesk
) -> list[Variant]:
    """One for each wording and side, the commonest first."""
    with desk.database.reading() as db:
        curating.load(db, narrative_id)
        return overview.variants(db, narrative_id, paging)


@router.post("/narratives/{narrative_id}/split")
def split_a_narrative(
    narrative_id: Id, body: Chosen, desk: TheDesk, language: Spoken
) -> NarrativeJson:
    """These items, and all with their wordings, become a new narrative, which is the answer."""
    with desk.database.writing() as db:
        new = curating.split(db, narrative_id, body.items)
    desk.organiser.settle([new])
    desk.organiser.settle([narrative_id])
    return NarrativeJson.read(desk, new, language)


@router.post("/narratives/{narrative_id}/sides/{side}")
def correct_a_side(
    narrative_id: Id, side: Side, body: Chosen, desk: TheDesk, language: Spoken
) -> NarrativeJson:
    """These items take that side, with all that have the wording and the side of one of them."""
    with desk.database.writing() as db:
        curating.choose_side(db, narrative_id, body.items, side)
    desk.organiser.settle([narrative_id])
    return NarrativeJson.read(desk, narrative_id, language)


@router.put("/narratives/{narrative_id}/name")
def rename_a_narrative(
    narrative_id: Id, body: Naming, desk: TheDesk, language: Spoken
) -> NarrativeJson:
    """The name is shown in place of the claim, which stays as it is."""
    with desk.database.writing() as db:
        curating.rename(db, narrative_id, body.name)
    return NarrativeJson.read(desk, narrative_id, language)


@router.put("/narratives/{narrative_id}/taken")
def take_a_narrative(
    narrative_id: Id, body: Taking, request: Request, desk: TheDesk, language: Spoken
) -> NarrativeJson:
    """Colleagues see that it is taken, until it is rated or released."""
    with desk.database.writing() as db:
        curating.take(db, narrative_id, request.state.reviewer, from_other=body.from_other)
    return NarrativeJson.read(desk, narrative_id, language)


@router.delete("/narratives/{narrative_id}/taken")
def release_a_narrative(narrative_id: Id, desk: TheDesk, language: Spoken) -> NarrativeJson:
    """Leave it free for anyone."""
    with desk.database.writing() as db:
        curating.release(db, narrative_id)
    return NarrativeJson.read(desk, narrative_id, language)


@router.post("/narratives/{narrative_id}/preview")
async def preview_a_rating(narrative_id: Id, body: Trial, server: TheServer) -> covering.Catch:
    """Which messages a rating of this claim would flag. Nothing is stored."""
    return await server.checks.run(lambda: covering.preview(server.desk, narrative_id, body.claim))


@router.put("/narratives/{narrative_id}/review")
def rate_a_narrative(
    narrative_id: Id, body: NarrativeRating, request: Request, desk: TheDesk, language: Spoken
) -> NarrativeJson:
    """The rating covers its messages that assert the claim, past and future."""
    covering.rate(desk, narrative_id, request.state.reviewer, **body.model_dump())
    return NarrativeJson.read(desk, narrative_id, language)


@router.delete("/narratives/{narrative_id}/review")
def withdraw_a_narratives_rating(
    narrative_id: Id, request: Request, desk: TheDesk, language: Spoken
) -> NarrativeJson:
    """Its messages lose the rating, which joins the history of the item that held it."""
    covering.withdraw(desk, narrative_id, request.state.reviewer)
    return NarrativeJson.read(desk, narrative_id, language)
