"""Fill the store from the Data Commons ClaimReview feed, which needs no key."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from contrasta.document import FactCheck
from contrasta.errors import InputError
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.merging import Changes
from contrasta.evidence.records import Skipped
from contrasta.evidence.store import Progress, Store
from contrasta.readers.limits import FETCH_SECONDS, megabytes
from contrasta.readers.links import is_url
from contrasta.readers.source import open_source
from contrasta.storage.fact_check_rows import language_of

FEED_URL = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
SOURCE = "Data Commons"
CREDIT = (
    "Fact-checks compiled by Data Commons (datacommons.org/factcheck), under CC BY 4.0. "
    "Each review is the work of its publisher."
)
MAX_FEED_SIZE = 2_000_000_000
"""Bytes in a feed: ten times the real one."""

_CHUNK_SIZE = 1 << 16


@dataclass(frozen=True, slots=True)
class SyncResult:
    changes: Changes
    other_languages: int
    malformed: int


def sync(
    store: Store,
    source: str = FEED_URL,
    progress: Progress = lambda done, total: None,
    client: httpx.Client | None = None,
) -> SyncResult:
    """Add the Spanish claims of the feed at a URL or in a file. A feed cut short adds nothing.

    `progress` follows the bytes of the feed.
    """
    counts: Counter[str] = Counter()

    def spanish() -> Iterator[FactCheck]:
        chunks = (
            _download(source, progress, client) if is_url(source) else _read(Path(source), progress)
        )
        with io.BufferedReader(_Stream(chunks)) as stream, open_source(stream, source) as feed:
            for entry in read_fact_checks(feed):
                if isinstance(entry, Skipped):
                    counts["malformed"] += 1
                elif language_of(entry) == "es":
                    counts["spanish"] += 1
                    yield replace(entry, language="es")
                else:
                    counts["other"] += 1
        if not (counts["spanish"] or counts["other"]):
            raise InputError(f"{source}: it holds no readable review, or is cut short")

    changes = store.add(spanish(), SOURCE)
    return SyncResult(changes, counts["other"], counts["malformed"])


def _download(url: str, progress: Progress, client: httpx.Client | None) -> Iterator[bytes]:
    """The body as sent, so perhaps gzipped: `open_source` unpacks it, within its limits."""
    headers = {"Accept-Encoding": "gzip"}
    try:
        with (client.stream if client else httpx.stream)(
            "GET", url, headers=headers, timeout=FETCH_SECONDS, follow_redirects=True
        ) as response:
            if not response.is_success:
                raise InputError(f"{url}: the server answered {response.status_code}")
            total = int(response.headers.get("Content-Length", 0)) or None
            for chunk in response.iter_raw():
                if response.num_bytes_downloaded > MAX_FEED_SIZE:
                    raise InputError(f"{url}: it is over the limit of {megabytes(MAX_FEED_SIZE)}")
                progress(response.num_bytes_downloaded, total)
                yield chunk
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(
            f"{url}: could not be downloaded ({error}); the store is as it was. "
            "A saved copy of the feed can be given with --url FILE"
        ) from error


def _read(path: Path, progress: Progress) -> Iterator[bytes]:
    with path.open("rb") as file:
        for chunk in iter(partial(file.read, _CHUNK_SIZE), b""):
            progress(file.tell(), path.stat().st_size)
            yield chunk


class _Stream(io.RawIOBase):
    """Chunks of bytes, as a file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or next(self._chunks, b"")
        taken, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(taken)] = taken
        return len(taken)
