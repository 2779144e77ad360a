"""From what the user names (a file, a folder, a URL or "-") to its articles."""

import io
import os
import re
import sys
from collections.abc import Iterator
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
from contrasta.readers.source import open_source, printable, suffix_of

if TYPE_CHECKING:
    import httpx

# The last few cannot be read, but a reader would rather be told than have them skipped.
_SUFFIXES = {
    *(".txt", ".md", ".docx", ".rss", ".atom", *XML_SUFFIXES, *PAGE_SUFFIXES, *TABLE_SUFFIXES),
    *(".doc", ".odt", ".ods", ".pdf", ".rtf", ".xls"),
}
_MEDIA_TYPES = {"text/html": ".html", "text/csv": ".csv", "text/tab-separated-values": ".tsv"}


def read(
    source: str | os.PathLike[str],
    *,
    text_column: str | None = None,
    timeout: float = FETCH_SECONDS,
    client: "httpx.Client | None" = None,
) -> Iterator[Article | Failure]:
    """The articles in a file, a folder, an http(s) URL, or standard input ("-").

    They are read as they are needed. Whatever cannot be read, be it a row or a whole file, comes
    as a `Failure`, and the rest follow. `timeout` and `client` apply to a URL.
    """
    name = printable(source)
    if source == "-":
        yield from read_upload(sys.stdin.buffer, "stdin", text_column=text_column)
    elif source == "":
        yield Failure("", "the name of an input is empty")
    elif is_url(source):
        yield from _or_failure(name, _from_url(name, text_column, timeout, client))
    else:
        files = files_in(Path(source))
        if (first := next(files, None)) is None:
            yield Failure(name, f"{name}: the folder holds no text, page or table")
            return
        for file in chain([first], files):
            called = name if file == Path(source) else printable(file)
            yield from _or_failure(called, _from_file(file, called, text_column))


def read_upload(
    file: bytes | BinaryIO, name: str, *, text_column: str | None = None
) -> Iterator[Article | Failure]:
    """Like `read`, for the content of a file that goes by `name`."""
    stream = io.BytesIO(file) if isinstance(file, bytes) else file
    return _or_failure(name, _from_file(stream, name, text_column))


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


def _from_file(
    file: Path | BinaryIO, name: str, text_column: str | None
) -> Iterator[Article | Failure]:
    with open_source(file, name) as source:
        yield from read_articles(source, text_column=text_column)


def _from_url(
    url: str, text_column: str | None, timeout: float, client: "httpx.Client | None"
) -> Iterator[Article | Failure]:
    from contrasta.readers.fetch import fetch

    download = fetch(url, client=client, timeout=timeout)
    suffix = _MEDIA_TYPES.get(download.media_type) or suffix_of(urlsplit(download.url).path)
    with open_source(io.BytesIO(download.content), url) as source:
        typed = replace(source, suffix=suffix)
        yield from read_articles(typed, url=download.url, text_column=text_column)


def _or_failure(name: str, articles: Iterator[Article | Failure]) -> Iterator[Article | Failure]:
    try:
        yield from articles
    except InputError as error:
        yield Failure(name, str(error))
