"""Reading the queue and its items, and exporting them."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Annotated, BinaryIO, cast

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from contrasta.desk import exports, items, queue
from contrasta.desk.refusal import Refusal
from contrasta.web.api.shapes import XLSX, ItemJson, download, saved_as
from contrasta.web.context import Id, Spoken, TheDesk
from contrasta.web.templating import item_context, templates
from contrasta.writers.html import write_page

router = APIRouter(tags=["Queue and exports"])

_FILES: dict[exports.Format, tuple[str, str]] = {
    "fndeepml": ("xml", "application/xml"),
    "csv": ("csv", "text/csv"),
    "xlsx": ("xlsx", XLSX),
    "claimreview": ("jsonld", "application/ld+json"),
}
"""Each format's extension and media type."""


@router.get("/items")
def list_the_queue(
    search: Annotated[queue.Search, Query()], desk: TheDesk, language: Spoken
) -> queue.Page:
    """Repeats of known hoaxes, then likely fakes, then the rest. A narrative has one row."""
    with desk.database.reading() as db:
        return queue.find(db, search, language)


@router.get("/items/{item_id}")
def get_an_item(item_id: Id, desk: TheDesk, language: Spoken) -> ItemJson:
    """The model's report, a person's corrections, the two together, and the review."""
    return ItemJson.read(desk, item_id, language)


@router.get("/items/{item_id}/report", **download("text/html"))
def download_the_html_report(item_id: Id, desk: TheDesk, language: Spoken) -> Response:
    """One file to share, with the corrections and the review."""
    with desk.database.reading() as db:
        item = items.load(db, item_id)
    page = io.BytesIO()
    context = item_context(item, editable=False)
    write_page(templates(language), [item.corrected], page, "reviewed.html", **context)
    return Response(page.getvalue(), media_type="text/html", headers=saved_as(f"{item_id}.html"))


@router.get("/items/{item_id}/claim-review", **download("application/ld+json"))
def download_the_claim_review(item_id: Id, desk: TheDesk) -> Response:
    """The review as ClaimReview, in JSON-LD that is safe to paste in a page. It needs a link."""
    with desk.database.reading() as db:
        item = items.load(db, item_id)
    if item.review is None:
        raise Refusal("refused_not_reviewed")
    content = exports.json_ld(exports.claim_review(item, item.review))
    extension, media_type = _FILES["claimreview"]
    return Response(content, media_type=media_type, headers=saved_as(f"{item_id}.{extension}"))


@router.get("/export", **download(*(media_type for _, media_type in _FILES.values())))
def export_reviewed_items(
    format: exports.Format,
    desk: TheDesk,
    language: Spoken,
    linked_only: Annotated[bool, Query(description="Leave out the ratings with no link.")] = False,
) -> Response:
    """Every reviewed item, corrected. `contrasta train` reads FNDeepML. ClaimReview needs links."""
    with ExitStack() as on_failure, desk.database.reading() as db:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        exports.write(db, format, cast(BinaryIO, file), language, linked_only)
        on_failure.pop_all()
    extension, media_type = _FILES[format]
    headers = saved_as(f"reviews.{extension}")
    return StreamingResponse(_chunks(file), media_type=media_type, headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 16):
            yield chunk
