"""From what the user names (a file, a folder, a URL or "-") to its articles."""

import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.articles import PAGE_SUFFIXES, TABLE_SUFFIXES, XML_SUFFIXES, read_articles
from contrasta.readers.limits import FETCH_SECONDS
from contrasta.readers.links import is_url
from contrasta.readers.source import open_source, printable, suffix_of

if TYPE_CHECKING:
    import httpx

_SUFFIXES = {
    ".txt",
    ".md",
    ".docx",
    ".rss",
    ".atom",
    *XML_SUFFIXES,
    *PAGE_SUFFIXES,
    *TABLE_SUFFIXES,
}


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
    if source == "-":
        yield from read_upload(sys.stdin.buffer, "stdin", text_column=text_column)
    elif is_url(source):
        from contrasta.readers.fetch import fetch

        try:
            download = fetch(str(source), client=client, timeout=timeout)
        except InputError as error:
            yield Failure(str(source), str(error))
        else:
            yield from _read(io.BytesIO(download.content), str(source), text_column, download.url)
    elif Path(source).is_dir():
        empty = True
        for file in files_in(Path(source)):
            empty = False
            yield from _read(file, printable(file), text_column)
        if empty:
            name = printable(source)
            yield Failure(name, f"{name}: the folder holds no text, page or table")
    else:
        yield from _read(Path(source), printable(source), text_column)


def read_upload(
    file: bytes | BinaryIO, name: str, *, text_column: str | None = None
) -> Iterator[Article | Failure]:
    """Like `read`, for the content of a file that goes by `name`."""
    return _read(io.BytesIO(file) if isinstance(file, bytes) else file, name, text_column)


def files_in(folder: Path) -> Iterator[Path]:
    """The readable kinds of file at any depth, by name, but for hidden ones and page resources."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if path.is_dir():
            if not path.is_symlink() and not _holds_page_resources(path):
                yield from files_in(path)
        elif suffix_of(path.name) in _SUFFIXES:
            yield path


def _holds_page_resources(folder: Path) -> bool:
    """Beside `page.html`, a browser saves its frames and advertisements in `page_files`."""
    page = re.fullmatch(r"(.+)[_-](?:files|archivos)", folder.name)
    return any(page and folder.with_name(page[1] + suffix).exists() for suffix in PAGE_SUFFIXES)


def _read(
    file: Path | BinaryIO, name: str, text_column: str | None, url: str = ""
) -> Iterator[Article | Failure]:
    try:
        with open_source(file, name) as source:
            yield from read_articles(source, url=url, text_column=text_column)
    except InputError as error:
        yield Failure(name, str(error))
