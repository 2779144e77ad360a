"""The JSON API. The page makes all of its changes through these routes."""

from fastapi import APIRouter

from contrasta.web.api import (
    bulk,
    checks,
    editing,
    fact_checks,
    listing,
    narratives,
    replies,
    session,
    uploads,
)
from contrasta.web.api.shapes import Problem

router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}})
for module in (checks, narratives, replies, listing, editing, fact_checks, uploads, bulk, session):
    router.include_router(module.router)
