"""From what the user names (a file, a folder, a URL or "-") to its articles."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import urlsplit

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.articles import PAGE_SUFFIXES, TABLE_SUFFIXES, XML_SUFFIXES, read_articles
from contrasta.readers.limits import FETCH_SECONDS
from contrasta.readers.links import is_url
from contrasta.readers.source import Source, open_source, printable, suffix_of

if TYPE_CHECKING:
    import httpx

# The last few cannot be read, but a reader would rather be told than have them skipped.
_SUFFIXES = {
    *(".txt", ".md", ".docx", ".rss", ".atom", *XML_SUFFIXES, *PAGE_SUFFIXES, *TABLE_SUFFIXES),
    *(".doc", ".mhtml", ".odt", ".ods", ".pdf", ".rtf", ".xls"),
}
_MEDIA_TYPES = {"text/html": ".html", "text/csv": ".csv", "text/tab-separated-values": ".tsv"}


def read(
    *sources: str | os.PathLike[str],
    text_column: str | None = None,
    timeout: float = FETCH_SECONDS,
    client: "httpx.Client | None" = None,
) -> Iterator[Article | Failure]:
    """The articles in files, folders, http(s) URLs or standard input ("-").

    They are read as they are needed. Whatever cannot be read, be it a row or a whole file, comes
    as a `Failure`, and the rest follow. `timeout` and `client` apply to URLs.
    """
    many = len(sources) > 1
    for source in sources:
        name = printable(source)
        if source == "-":
            yield from _read(open_source(sys.stdin.buffer, "stdin"), "stdin", text_column, many)
        elif source == "":
            yield Failure("", "the name of an input is empty")
        elif is_url(source):
            yield from _read(_download(name, timeout, client), name, text_column, many)
        elif (first := next(files := files_in(Path(source)), None)) is None:
            yield Failure(name, f"{name}: the folder holds no text, page or table")
        elif first == Path(source):
            yield from _read(open_source(source), name, text_column, many)
        else:
            for file in chain([first], files):
                yield from _read(open_source(file), printable(file), text_column, True)


def read_upload(
    file: bytes | BinaryIO, name: str, *, text_column: str | None = None
) -> Iterator[Article | Failure]:
    """Like `read`, for the content of a file that goes by `name`."""
    stream = io.BytesIO(file) if isinstance(file, bytes) else file
    return _read(open_source(stream, name), name, text_column, False)


def files_in(path: Path) -> Iterator[Path]:
    """The documents in a folder at any depth, by name. Anything but a folder stands for itself."""
    try:
        entries = sorted(path.iterdir())
    except OSError:
        yield path
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")):
            continue
        if entry.is_dir():
            if not entry.is_symlink() and not _holds_page_resources(entry):
                yield from files_in(entry)
        elif suffix_of(entry.name) in _SUFFIXES:
            yield entry


def _holds_page_resources(folder: Path) -> bool:
    """Beside `page.html`, a browser saves its frames and advertisements in `page_files`."""
    page = re.fullmatch(r"(.+)[_-](?:files|archivos)", folder.name)
    return any(page and folder.with_name(page[1] + suffix).exists() for suffix in PAGE_SUFFIXES)


@contextmanager
def _download(url: str, timeout: float, client: "httpx.Client | None") -> Iterator[Source]:
    from contrasta.readers.fetch import fetch

    download = fetch(url, client=client, timeout=timeout)
    suffix = _MEDIA_TYPES.get(download.media_type) or suffix_of(urlsplit(download.url).path)
    with open_source(io.BytesIO(download.content), url) as source:
        yield replace(source, suffix=suffix, url=download.url)


def _read(
    opening: AbstractContextManager[Source], name: str, text_column: str | None, one_of_many: bool
) -> Iterator[Article | Failure]:
    try:
        with opening as source:
            yield from read_articles(source, text_column, one_of_many=one_of_many)
    except InputError as error:
        yield Failure(name, str(error))
