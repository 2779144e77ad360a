"""The JSON API. The page makes all of its changes through these routes."""

from fastapi import APIRouter

from contrasta.web.api import (
    checks,
    editing,
    fact_checks,
    feeds,
    items,
    narratives,
    pictures,
    replies,
    session,
    uploads,
)
from contrasta.web.api.shapes import Problem

router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}})
for module in (
    checks,
    narratives,
    replies,
    items,
    editing,
    pictures,
    fact_checks,
    uploads,
    feeds,
    session,
):
    router.include_router(module.router)
