"""What every request must pass: its Host, its origin, its size and, where required, sign-in."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from contrasta.desk.accounts import Accounts
from contrasta.desk.fetching import is_loopback
from contrasta.desk.refusal import Refusal
from contrasta.errors import ContrastaError
from contrasta.readers.limits import megabytes

MAX_UPLOAD_SIZE = 200_000_000
MAX_BODY_SIZE = 13_000_000
"""Room for the longest article, even if JSON spells each character as two escapes."""

SESSION_COOKIE = "contrasta_session"
SHOWN_REVIEWER = "Contrasta-Reviewer"
"""The name that a page shows, percent-encoded. Its cookie may since have become another's."""

OPEN_PATHS = ("/api/health", "/api/session", "/sign-in")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Access:
    """The address that the desk listens on, and the names that it is also reached by."""

    host: str = "127.0.0.1"
    names: tuple[str, ...] = ()

    @property
    def needs_sign_in(self) -> bool:
        """A name on a loopback address means a proxy, and so other people."""
        return bool(self.names) or not is_loopback(self.host)

    def accepts(self, host_header: str) -> bool:
        """Another site can point its own name at this address, but cannot pose as a number."""
        host = _hostname(f"//{host_header}")
        if is_loopback(host):
            return True
        if not self.needs_sign_in or not host:
            return False
        with suppress(ValueError):
            return bool(ip_address(host))
        return host in (name.lower() for name in (self.host, *self.names))


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else request.cookies.get(SESSION_COOKIE, "")


@dataclass(frozen=True, slots=True)
class Guard:
    app: ASGIApp
    access: Access
    accounts: Accounts
    refuse: Callable[[Request, Exception], Response]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "no-cache" if is_static else "no-store"
            await send(message)

        request = Request(scope)
        request.state.reviewer = ""
        is_static = scope["path"].startswith("/static/")
        is_upload = scope["path"] in ("/api/uploads", "/api/facts/preview", "/api/facts/import")
        limit = MAX_UPLOAD_SIZE if is_upload else MAX_BODY_SIZE
        try:
            self._check_sender(request)
            if self.access.needs_sign_in and not is_static:
                await self._check_session(request)
            _check_size(int(request.headers.get("Content-Length", 0)), limit)
        except (ContrastaError, HTTPException) as error:
            await self.refuse(request, error)(scope, receive, send_with_headers)
            return
        if not is_upload:
            # `curl -d` calls its JSON a form. The origin is checked, so the type protects nothing.
            MutableHeaders(scope=scope)["Content-Type"] = "application/json"
        await self.app(scope, _limited(receive, limit), send_with_headers)

    def _check_sender(self, request: Request) -> None:
        host = request.headers.get("Host", "")
        if not self.access.accepts(host):
            raise Refusal("refused_host")
        if request.method in ("GET", "HEAD"):
            return
        # Browsers say where a request comes from. Other clients send neither header.
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
        foreign_origin = origin is not None and origin.partition("://")[2].lower() != host.lower()
        if foreign_origin or site not in (None, "same-origin", "none"):
            raise Refusal("refused_cross_site")

    async def _check_session(self, request: Request) -> None:
        request.state.reviewer = await run_in_threadpool(self.accounts.reviewer, token_of(request))
        if not request.state.reviewer and request.scope["path"] not in OPEN_PATHS:
            raise Refusal("refused_signed_out")
        shown = unquote(request.headers.get(SHOWN_REVIEWER, ""))
        if shown and request.state.reviewer and shown != request.state.reviewer:
            raise Refusal("refused_other_reviewer", shown=shown, name=request.state.reviewer)


def _limited(receive: Receive, limit: int) -> Receive:
    """A body sent in chunks declares no length, so it is counted as it comes."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, limit)
        return message

    return counting


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        # FastAPI would take any other exception for a malformed body.
        raise HTTPException(413, megabytes(limit))


def _hostname(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""
