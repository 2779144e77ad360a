"""The web application: pages, API and background work, behind one guard."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from contrasta.desk import background
from contrasta.desk.accounts import Accounts
from contrasta.desk.service import Desk
from contrasta.errors import ContrastaError
from contrasta.web import api, archive_pages, narrative_pages, openapi, pages
from contrasta.web.context import Server
from contrasta.web.guard import Access, Guard
from contrasta.web.problems import refuse

_DESCRIPTION = """All that the review desk does, in JSON. Reasons, notices and errors come in the
language of `?language=es|en` or of `Accept-Language`, by default Spanish. An error is
`{"error": "..."}`. On 429 or 503, wait for `Retry-After` seconds and try again."""

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Python would ask the Windows registry, where a script is often `text/plain` and will not run."""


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
    app.include_router(narrative_pages.router)
    app.include_router(archive_pages.router)
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for error in (ContrastaError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, refuse)
    app.add_middleware(Guard, server.access, server.accounts, refuse)
    from_routes = app.openapi
    app.openapi = cache(lambda: openapi.completed(from_routes(), server.access))  # type: ignore[method-assign]
    return app
