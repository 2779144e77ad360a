"""The pages of the desk. They only read: `desk.js` sends every change to the API."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from contrasta.desk import (
    archive,
    dismissals,
    exports,
    feeds,
    items,
    jobs,
    pictures,
    publishers,
    queue,
    replies,
    reviews,
)
from contrasta.desk.corrections import Corrections
from contrasta.desk.narratives import members
from contrasta.web import addresses
from contrasta.web.context import Id, Spoken, TheDesk, TheServer
from contrasta.web.templating import intake_context, item_context, page
from contrasta.writers.html import STYLESHEET

router = APIRouter(include_in_schema=False)


class ItemView(queue.Search):
    """The search is the one that led to the item."""

    view: Literal["corrected", "model"] = "corrected"


class Place(queue.Search):
    urgency: float


@router.get("/queue")
def queue_page(
    request: Request, search: Annotated[queue.Search, Query()], desk: TheDesk, language: Spoken
) -> Response:
    with desk.database.reading() as db:
        found = queue.find(db, search, language)
        if search.page > found.last_page:  # Its last row has just been dealt with.
            return RedirectResponse(addresses.queue(search, page=found.last_page), 303)
        return page(
            request,
            "queue.html",
            search=search,
            found=found,
            lacks_links=exports.lacks_links(db),
            **intake_context(desk, db),
        )


@router.get("/items/{item_id}/next")
def next_item(item_id: Id, place: Annotated[Place, Query()], desk: TheDesk) -> Response:
    """After the last one, the queue."""
    with desk.database.reading() as db:
        found = queue.following(db, place, item_id, place.urgency)
    address = addresses.item(found[0], place, page=found[1]) if found else addresses.queue(place)
    return RedirectResponse(address, 303)


@router.get("/items/{item_id}")
def item_page(
    request: Request,
    item_id: Id,
    search: Annotated[ItemView, Query()],
    desk: TheDesk,
    language: Spoken,
) -> Response:
    with desk.database.reading() as db:
        item = items.load(db, item_id)
        urgency = queue.urgency_of(db, item_id)
        copies = dismissals.copies_of(db, item)
        history = reviews.history(db, item_id)
        has_picture = pictures.exists(db, item_id)
        has_fact_checks = not archive.is_empty(db)
        publisher = reviews.last_publisher(db)
        copy_review = reviews.of_item(db, copies.rated)
        member = members.of_item(db, item_id)
        reply = replies.to_item(db, item, language)
        busy = jobs.running(db, "sync") or items.awaits_matches(db, item_id)
    has_corrections = item.corrections != Corrections()
    if search.view == "model":
        item = replace(item, corrections=Corrections())
    return page(
        request,
        "item.html",
        search=search,
        urgency=urgency,
        report=item.corrected,
        has_corrections=has_corrections,
        copies=copies,
        member=member,
        reply=reply,
        history=history,
        has_picture=has_picture,
        copy_review=copy_review,
        claim=reviews.main_claim(item.report),
        publisher=publisher,
        busy=busy,
        has_fact_checks=has_fact_checks,
        **item_context(item, editable=search.view == "corrected"),
    )


@router.get("/claim-review")
def claim_review_page(request: Request, desk: TheDesk, item: int | None = None) -> Response:
    """Asks for the links that a ClaimReview export lacks: one item's, or all."""
    with desk.database.reading() as db:
        waiting = [rating for rating in exports.unlinked(db) if item in (None, rating.item)]
        publisher = reviews.last_publisher(db)
    return page(request, "claim_review.html", waiting=waiting, publisher=publisher, only=item)


@router.get("/sources")
def sources_page(request: Request, desk: TheDesk) -> Response:
    with desk.database.reading() as db:
        return page(
            request,
            "sources.html",
            feeds=feeds.followed(db),
            visit_minutes=feeds.VISIT_MINUTES,
            jobs=jobs.recent(db, 25),
            fact_checks=len(desk.store),
            sources=[source for source in publishers.listed(desk) if source.url],
            automatic=publishers.is_automatic(db),
        )


@router.get("/docs")
def api_page(request: Request) -> Response:
    api = request.app.openapi()
    operations = [
        {"path": path, "method": method, "tag": operation["tags"][0], **operation}
        for path, methods in api["paths"].items()
        for method, operation in methods.items()
    ]
    return page(request, "api.html", language="en", api=api, operations=operations)


@router.get("/sign-in")
def sign_in_page(request: Request, server: TheServer, next: str = "/") -> Response:
    if request.state.reviewer or not server.access.needs_sign_in:
        return RedirectResponse(addresses.own(next), 303)
    return page(request, "sign_in.html", next=addresses.own(next))


@router.get("/static/report.css")
async def report_stylesheet() -> Response:
    return FileResponse(STYLESHEET)
