"""Download one URL, within the limits on size and time."""

import io
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

from contrasta.defaults import FETCH_SECONDS
from contrasta.errors import InputError
from contrasta.messages import Words, at, catalogue
from contrasta.readers.formats import suffix_for
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, megabytes
from contrasta.readers.source import Source, open_source, suffix_of

MAX_REDIRECTS = 10

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Contrasta)",
    "Accept-Language": "es, *;q=0.5",
    "Accept-Encoding": "gzip",
}


class Validators(NamedTuple):
    """What a server can tell by that a page has not changed since it was downloaded."""

    etag: str = ""
    last_modified: str = ""

    @classmethod
    def of(cls, headers: httpx.Headers) -> "Validators":
        values = (headers.get(name, "") for name in ("ETag", "Last-Modified"))
        return cls(*(value if value.isascii() else "" for value in values))

    @property
    def conditions(self) -> dict[str, str]:
        pairs = zip(("If-None-Match", "If-Modified-Since"), self, strict=True)
        return {name: value for name, value in pairs if value}


def _meaning(response: httpx.Response) -> str:
    code = f"fetch_http_{response.status_code}"
    return Words(code) if code in catalogue() else response.reason_phrase


class StatusError(InputError):
    """The server answered, but not with the page."""

    def __init__(self, url: str, response: httpx.Response, *, is_page: bool = False) -> None:
        cause = Words("fetch_status", status=response.status_code, phrase=_meaning(response))
        super().__init__(at(url, Words("fetch_save_it", cause=cause) if is_page else cause))
        self.status, self.headers = response.status_code, response.headers
        self.location = str(response.next_request.url) if response.next_request else ""


@dataclass(frozen=True, slots=True)
class Download:
    url: str
    """The address after any redirects."""
    content: bytes
    """As sent, so perhaps gzipped: `open_source` unpacks it, within its limits."""
    media_type: str
    validators: Validators

    @contextmanager
    def opened(
        self,
        name: str = "",
        *,
        encoding: str | None = None,
        on_skip: Callable[[str], object] | None = None,
    ) -> Iterator[Source]:
        suffix = suffix_for(self.media_type) or suffix_of(urlsplit(self.url).path)
        content = io.BytesIO(self.content)
        with open_source(content, name or self.url, encoding=encoding, on_skip=on_skip) as source:
            yield replace(source, suffix=suffix, url=self.url)


def fetch(
    url: str,
    *,
    client: httpx.Client | None = None,
    timeout: float = FETCH_SECONDS,
    headers: Mapping[str, str] | None = None,
    follow: bool = True,
) -> Download:
    """Download `url`. Every request, redirects included, goes through `client` if there is one.

    A caller that does not `follow` redirects gets each as a `StatusError`, with its `location`.
    """
    outcome: Future[Download] = Future()

    def work() -> None:
        try:
            with nullcontext(client) if client else httpx.Client() as session:
                outcome.set_result(_download(session, url, timeout, headers or {}, follow))
        except Exception as error:
            outcome.set_exception(error)

    # httpx times each read. Only a thread bounds a slow look-up, or headers sent drop by drop.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(timeout)
    except (TimeoutError, httpx.TimeoutException) as error:
        raise InputError(at(url, Words("fetch_timeout", seconds=timeout))) from error
    except httpx.ConnectError as error:
        raise InputError(at(url, Words("fetch_no_connection", cause=error))) from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise InputError(at(url, Words("fetch_failed", cause=error))) from error


def _download(
    client: httpx.Client, url: str, timeout: float, headers: Mapping[str, str], follow: bool
) -> Download:
    deadline = time.monotonic() + timeout
    request = client.build_request("GET", url, headers={**_HEADERS, **headers}, timeout=timeout)
    # httpx would read the whole body of each redirect, however large, if it followed them itself.
    for _ in range(MAX_REDIRECTS + 1):
        response = client.send(request, stream=True, follow_redirects=False)
        try:
            if response.is_success:
                return _content(response, url, deadline)
            if not (follow and response.next_request):
                raise StatusError(url, response, is_page=follow)
            request = response.next_request
        finally:
            response.close()
    raise InputError(at(url, Words("fetch_redirects", limit=MAX_REDIRECTS)))


def _content(response: httpx.Response, url: str, deadline: float) -> Download:
    content = bytearray()
    for chunk in response.stream if isinstance(response.stream, httpx.SyncByteStream) else ():
        content += chunk
        if len(content) > MAX_DOCUMENT_SIZE:
            raise InputError(at(url, Words("read_too_large", limit=megabytes(MAX_DOCUMENT_SIZE))))
        if time.monotonic() > deadline:
            raise TimeoutError
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return Download(str(response.url), bytes(content), media_type, Validators.of(response.headers))
