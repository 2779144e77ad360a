"""From what the user names (a file, a folder, a URL or "-") to its articles."""

import io
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from contrasta.defaults import FETCH_SECONDS, SPEECH_MODEL
from contrasta.document import Article, Failure
from contrasta.messages import Words, at
from contrasta.readers.account import Context, Options, Skip
from contrasta.readers.articles import read_opened, read_unattached
from contrasta.readers.decoding import as_typed
from contrasta.readers.files import DiskFile, files_in
from contrasta.readers.links import is_url
from contrasta.readers.pending import Found, extract
from contrasta.readers.source import Source, open_source

if TYPE_CHECKING:
    import httpx


class Reading(Iterator[Article | Failure]):
    """Articles and failures. `found` is the same stream with the slow work still to be done."""

    def __init__(self, found: Iterator[Found]) -> None:
        self.found = found

    def __next__(self) -> Article | Failure:
        return extract(next(self.found))


def read(
    *sources: str | os.PathLike[str],
    text_column: str | None = None,
    encoding: str | None = None,
    keep_phones: bool = False,
    speech_model: str | os.PathLike[str] = SPEECH_MODEL,
    timeout: float = FETCH_SECONDS,
    client: "httpx.Client | None" = None,
    on_skip: Callable[[Skip], object] | None = None,
) -> Reading:
    """The articles in files, folders, http(s) URLs or standard input ("-").

    They are read as they are needed. Whatever cannot be read, be it a row or a whole file, comes
    as a `Failure`, and the rest follow. What is left out and is no error, such as a chat's
    stickers or a hidden sheet, is told to `on_skip`. `keep_phones` leaves senders' numbers as they
    are. `speech_model` is a Whisper model's name on the hub, or its folder. `timeout` and `client`
    apply to URLs.
    """
    options = Options(text_column, encoding, keep_phones, os.fspath(speech_model))
    return Reading(find(sources, Context(options, on_skip, len(sources) > 1), timeout, client))


def read_upload(
    file: bytes | BinaryIO,
    name: str,
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    keep_phones: bool = False,
    speech_model: str | os.PathLike[str] = SPEECH_MODEL,
    on_skip: Callable[[Skip], object] | None = None,
) -> Reading:
    """Like `read`, for the content of a file that goes by `name`."""
    stream = io.BytesIO(file) if isinstance(file, bytes) else file
    options = Options(text_column, encoding, keep_phones, os.fspath(speech_model))
    name = options.shown(name)
    opening = open_source(stream, name, encoding=encoding)
    return Reading(read_opened(opening, name, Context(options, on_skip)))


def find(
    sources: Sequence[str | os.PathLike[str]],
    context: Context,
    timeout: float = FETCH_SECONDS,
    client: "httpx.Client | None" = None,
) -> Iterator[Found]:
    encoding = context.options.encoding
    for source in sources:
        name = as_typed(source)
        if source == "":
            yield Failure("", Words("read_no_name"))
        elif source == "-" and sys.stdin is None:
            yield Failure("stdin", Words("cause_closed"))
        elif source == "-":
            opening = open_source(sys.stdin.buffer, "stdin", encoding=encoding)
            yield from read_opened(opening, "stdin", context)
        elif is_url(source):
            yield from read_opened(_download(name, encoding, timeout, client), name, context)
        elif os.path.isdir(source):  # noqa: PTH112 (Path's own raises on a name that is too long.)
            yield from _read_folder(Path(source), replace(context, is_one_of_many=True))
        else:
            yield from read_unattached(DiskFile(Path(source), name), context)


def _read_folder(folder: Path, context: Context) -> Iterator[Found]:
    name, path = context.options.shown(as_typed(folder)), None
    skipped: Counter[str] = Counter()

    def left_out(entry: Path, kind: str) -> None:
        if DiskFile(entry, "").key not in context.ledger.attached:
            skipped[kind] += 1

    for path in files_in(folder, left_out):
        yield from read_unattached(DiskFile(path, as_typed(path)), context)
    context.skip_all(name, skipped)
    if path is None:
        yield Failure(name, at(name, Words("read_empty_folder")))


@contextmanager
def _download(
    url: str, encoding: str | None, timeout: float, client: "httpx.Client | None"
) -> Iterator[Source]:
    from contrasta.readers.fetch import fetch

    with fetch(url, client=client, timeout=timeout).opened(url, encoding=encoding) as source:
        yield source
