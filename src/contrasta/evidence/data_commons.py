"""Fill the store from the Data Commons ClaimReview feed, which needs no key."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from contrasta.defaults import FETCH_SECONDS
from contrasta.document import FactCheck
from contrasta.errors import InputError
from contrasta.evidence import sources
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.merging import Changes
from contrasta.evidence.records import Skipped
from contrasta.evidence.sources import DATA_COMMONS
from contrasta.evidence.store import Progress, Store
from contrasta.messages import Words, at
from contrasta.readers.fetch import StatusError, Validators
from contrasta.readers.limits import megabytes
from contrasta.readers.links import is_url
from contrasta.readers.polite import BusyError, Visitor, retry_after
from contrasta.readers.source import open_source
from contrasta.storage.fact_check_rows import language_of, usual_id
from contrasta.storage.file import connect

MAX_FEED_SIZE = 2_000_000_000
"""Bytes in a feed: ten times the real one."""

_CHUNK_SIZE = 1 << 16
_NOTHING_KNOWN = Validators()


@dataclass(frozen=True, slots=True)
class Result:
    changes: Changes
    left_out: str
    validators: Validators


def read(
    store: Store,
    address: str,
    visitor: Visitor,
    known: Validators = _NOTHING_KNOWN,
    progress: Progress = lambda done, total: None,
) -> Result | None:
    """Add the Spanish claims of the feed at a URL or in a file. A feed cut short adds nothing.

    None if it has not changed since `known`. `progress` follows its bytes.
    """
    if not is_url(address):
        return _add(store, address, _read(Path(address), progress), _NOTHING_KNOWN)
    headers = visitor.headers | known.conditions | {"Accept-Encoding": "gzip"}
    try:
        with visitor.client.stream(
            "GET", address, headers=headers, timeout=FETCH_SECONDS, follow_redirects=True
        ) as response:
            if response.status_code == httpx.codes.NOT_MODIFIED and known.conditions:
                return None
            if response.is_error and (pause := retry_after(response.headers)):
                raise BusyError(address, pause)
            if not response.is_success:
                raise StatusError(address, response)
            chunks = _download(response, visitor, progress)
            return _add(store, address, chunks, Validators.of(response.headers))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(at(address, Words("import_no_download", cause=error))) from error


def _add(store: Store, name: str, chunks: Iterator[bytes], validators: Validators) -> Result:
    counts: Counter[str] = Counter()
    first_hand = _first_hand(store)

    def spanish() -> Iterator[FactCheck]:
        with io.BufferedReader(_Stream(chunks)) as stream, open_source(stream, name) as feed:
            for entry in read_fact_checks(feed):
                if isinstance(entry, Skipped):
                    counts["malformed"] += 1
                elif usual_id(entry) in first_hand:
                    counts["first hand"] += 1
                elif language_of(entry) == "es":
                    counts["spanish"] += 1
                    yield replace(entry, language="es")
                else:
                    counts["other"] += 1
        if counts.total() == counts["malformed"]:
            raise InputError(at(name, Words("import_unreadable")))

    changes = store.add(spanish(), DATA_COMMONS) + Changes(unchanged=counts["first hand"])
    left_out = Words("import_left_out", other=counts["other"], malformed=counts["malformed"])
    return Result(changes, left_out, validators)


def _first_hand(store: Store) -> set[str]:
    """The fact-checks rated on a followed publisher's own page. The feed's copy may be older."""
    with connect(store.path) as connection:
        query = "SELECT id FROM fact_checks WHERE source = ? AND rating != ''"
        names = [s.name for s in sources.known(connection) if s.followed and s.name != DATA_COMMONS]
        return {id for name in names for (id,) in connection.execute(query, (name,))}


def _download(response: httpx.Response, visitor: Visitor, progress: Progress) -> Iterator[bytes]:
    """The body as sent, so perhaps gzipped: `open_source` unpacks it, within its limits."""
    total = int(response.headers.get("Content-Length", 0)) or None
    for chunk in response.iter_raw():
        visitor.go_on()
        if response.num_bytes_downloaded > MAX_FEED_SIZE:
            raise InputError(
                at(response.url, Words("read_too_large", limit=megabytes(MAX_FEED_SIZE)))
            )
        progress(response.num_bytes_downloaded, total)
        yield chunk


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
