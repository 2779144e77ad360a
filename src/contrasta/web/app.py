"""The web application: pages, API and background work, behind one guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from contrasta.desk import background
from contrasta.desk.accounts import Accounts
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk
from contrasta.errors import ContrastaError, InputError
from contrasta.messages import say, translate
from contrasta.web import api, archive_pages, pages
from contrasta.web.context import Server, language_of
from contrasta.web.guard import Access, Guard
from contrasta.web.templating import page
from contrasta.writers.json import encode

_DESCRIPTION = """All that the review desk does, in JSON. Reasons, notices and errors come in the
language of `?language=es|en` or of `Accept-Language`, by default Spanish. An error is
`{"error": "..."}`. On 429 or 503, wait for `Retry-After` seconds and try again."""

REFUSALS = {
    "refused_host": 400,
    "refused_password": 401,
    "refused_signed_out": 401,
    "refused_cross_site": 403,
    "refused_other_reviewer": 403,
    "refused_not_found": 404,
    "refused_not_reviewed": 404,
    "refused_conflict": 409,
    "refused_conflict_named": 409,
    "refused_rating_changed": 409,
    "refused_fact_check_changed": 409,
    "refused_attempts": 429,
    "refused_uploads_waiting": 429,
    "refused_busy": 503,
}
"""The status of each refusal. Any other is 422."""


def create_app(desk: Desk, access: Access | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with background.working(desk):
            yield

    app = FastAPI(
        title="Contrasta",
        description=_DESCRIPTION,
        version=version("contrasta"),
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    server = app.state.server = Server(desk, access or Access(), Accounts(desk.database))
    app.include_router(api.router)
    app.include_router(pages.router)
    app.include_router(archive_pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for error in (ContrastaError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, _refuse)
    app.add_middleware(Guard, server.access, server.accounts, _refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    status, reason = _explain(request, error)
    if request.method == "GET" and not request.scope["path"].startswith(("/api/", "/openapi")):
        if status == 401:
            return RedirectResponse("/sign-in", 303)
        return page(request, "problem.html", status, reason=reason)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if status in (429, 503):
        headers["Retry-After"] = "60" if status == 429 else "2"
    elif status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(encode({"error": reason}), status, headers, "application/json")


def _explain(request: Request, error: Exception) -> tuple[int, str]:
    language = language_of(request)
    match error:
        case Refusal():
            return REFUSALS.get(error.message.code, 422), say(error.message, language)
        case InputError():
            return 422, translate("failure", language, error=error)
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            return 422, "; ".join(faults)
        case HTTPException(status_code=404):
            return 404, translate("refused_not_found", language)
        case HTTPException():
            return error.status_code, error.detail
        case _:
            return 503, str(error)
