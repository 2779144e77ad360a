"""Signing in and out."""

from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from contrasta.desk.accounts import SESSION_SECONDS
from contrasta.web.context import TheServer
from contrasta.web.guard import SESSION_COOKIE, token_of

router = APIRouter(prefix="/session", tags=["Signing in"])

_KNOWN_COOKIE, _KNOWN_SECONDS = "contrasta_known", 365 * 24 * 3600


class Credentials(BaseModel):
    name: str = Field(max_length=200)
    password: str = Field(max_length=1000)


class Session(BaseModel):
    token: str = Field(description="Send it as `Authorization: Bearer TOKEN`.")


@router.post("")
async def sign_in(
    body: Credentials, server: TheServer, request: Request, response: Response
) -> Session:
    """Needed unless the desk serves its own machine alone. A browser gets a cookie too."""
    address = request.client.host if request.client else ""
    place = (address, request.cookies.get(_KNOWN_COOKIE, ""))
    accounts = server.accounts
    token = await server.sign_ins.run(partial(accounts.sign_in, body.name, body.password, *place))
    mark = await run_in_threadpool(accounts.mark_of, body.name)
    secure = request.url.scheme == "https" or request.headers.get("Origin", "").startswith("https:")
    keep = partial(response.set_cookie, secure=secure, httponly=True)
    keep(SESSION_COOKIE, token, SESSION_SECONDS)
    keep(_KNOWN_COOKIE, mark, _KNOWN_SECONDS, path="/api/session")
    return Session(token=token)


@router.delete("", status_code=204)
def sign_out(server: TheServer, request: Request, response: Response) -> None:
    """End the session."""
    server.accounts.sign_out(token_of(request))
    response.delete_cookie(SESSION_COOKIE)
