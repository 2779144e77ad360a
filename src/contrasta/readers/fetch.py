"""Download one URL, within the limits on size and time."""

import threading
import time
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass

import httpx

from contrasta.errors import InputError
from contrasta.readers.limits import FETCH_SECONDS, MAX_DOCUMENT_SIZE, megabytes

_MAX_REDIRECTS = 10
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Contrasta)",
    "Accept-Language": "es, *;q=0.5",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True, slots=True)
class Download:
    url: str
    """The address after any redirects."""
    content: bytes
    """As sent, so perhaps gzipped: `open_source` unpacks it, within its limits."""
    media_type: str


def fetch(
    url: str, *, client: httpx.Client | None = None, timeout: float = FETCH_SECONDS
) -> Download:
    """Download `url`. Every request, redirects included, goes through `client` if there is one."""
    outcome: Future[Download] = Future()

    def work() -> None:
        try:
            with nullcontext(client) if client else httpx.Client() as session:
                outcome.set_result(_download(session, url, timeout))
        except Exception as error:
            outcome.set_exception(error)

    # httpx times each read. Only a thread bounds a slow look-up, or headers sent drop by drop.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(timeout)
    except (TimeoutError, httpx.TimeoutException) as error:
        raise InputError(f"{url}: timed out after {timeout:g} seconds") from error
    except httpx.ConnectError as error:
        raise InputError(f"{url}: could not connect ({error})") from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise InputError(f"{url}: could not be downloaded ({error})") from error


def _download(client: httpx.Client, url: str, timeout: float) -> Download:
    deadline = time.monotonic() + timeout
    request = client.build_request("GET", url, headers=_HEADERS, timeout=timeout)
    # httpx would read the whole body of each redirect, however large, if it followed them itself.
    for _ in range(_MAX_REDIRECTS + 1):
        response = client.send(request, stream=True, follow_redirects=False)
        try:
            if response.next_request is None:
                return _content(response, url, deadline)
            request = response.next_request
        finally:
            response.close()
    raise InputError(f"{url}: it redirects more than {_MAX_REDIRECTS} times")


def _content(response: httpx.Response, url: str, deadline: float) -> Download:
    if not response.is_success:
        raise InputError(
            f"{url}: the server answered {response.status_code} {response.reason_phrase}; "
            "if the page opens in a browser, save it and check the file"
        )
    content = bytearray()
    for chunk in response.stream if isinstance(response.stream, httpx.SyncByteStream) else ():
        content += chunk
        if len(content) > MAX_DOCUMENT_SIZE:
            raise InputError(f"{url}: it is over the limit of {megabytes(MAX_DOCUMENT_SIZE)}")
        if time.monotonic() > deadline:
            raise TimeoutError
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return Download(str(response.url), bytes(content), media_type)
