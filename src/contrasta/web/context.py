"""What a route can ask for: the server's parts, and the reader's name and language."""

import re
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path, Request

from contrasta.desk.accounts import Accounts
from contrasta.desk.service import Desk
from contrasta.messages import LANGUAGES, Language
from contrasta.web.gate import Gate
from contrasta.web.guard import Access

LANGUAGE_COOKIE = "contrasta_language"
"""Set by the switch on each page."""

_PREFERENCE = re.compile(r"(?:^|,)\s*(es|en)\b[\w-]*\s*(?:;\s*q=([01](?:\.\d+)?))?")


@dataclass(frozen=True, slots=True)
class Server:
    desk: Desk
    access: Access
    accounts: Accounts
    checks: Gate = field(default_factory=lambda: Gate(running=4, waiting=60))
    fetches: Gate = field(default_factory=lambda: Gate(running=8, waiting=24))
    sign_ins: Gate = field(default_factory=lambda: Gate(running=1, waiting=15))


def language_of(request: Request) -> Language:
    """The one in `?language=`, or else the switch's, the browser's, or Spanish."""
    for asked in (request.query_params.get("language"), request.cookies.get(LANGUAGE_COOKIE)):
        if asked in LANGUAGES:
            return asked
    offers = _PREFERENCE.findall(request.headers.get("Accept-Language", "").lower())
    language: Language = max(offers, key=lambda offer: float(offer[1] or 1), default=("es",))[0]
    return language


async def _server(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


async def _desk(request: Request) -> Desk:
    return (await _server(request)).desk


async def _language(request: Request) -> Language:
    return language_of(request)


TheServer = Annotated[Server, Depends(_server)]
TheDesk = Annotated[Desk, Depends(_desk)]
Spoken = Annotated[Language, Depends(_language)]
Id = Annotated[int, Path(ge=1, lt=2**63)]
