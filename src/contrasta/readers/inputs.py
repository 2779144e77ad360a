"""From what the user names (a file, a folder, a URL or "-") to its articles."""

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import urlsplit

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.articles import read_articles
from contrasta.readers.formats import PAGE, format_named, suffix_for
from contrasta.readers.limits import FETCH_SECONDS
from contrasta.readers.links import is_url
from contrasta.readers.source import Source, open_source, printable, suffix_of

if TYPE_CHECKING:
    import httpx


def read(
    *sources: str | os.PathLike[str],
    text_column: str | None = None,
    encoding: str | None = None,
    timeout: float = FETCH_SECONDS,
    client: "httpx.Client | None" = None,
    on_skip: Callable[[str], object] | None = None,
) -> Iterator[Article | Failure]:
    """The articles in files, folders, http(s) URLs or standard input ("-").

    They are read as they are needed. Whatever cannot be read, be it a row or a whole file, comes
    as a `Failure`, and the rest follow. What is left out and is no error, such as a folder's
    pictures or a hidden sheet, is told to `on_skip`. `timeout` and `client` apply to URLs.
    """
    for source in sources:
        name, many = printable(source), len(sources) > 1
        if source == "":
            yield Failure("", "the name of an input is empty")
            continue
        if source == "-":
            name, opening = "stdin", open_source(sys.stdin.buffer, "stdin", encoding=encoding)
        elif is_url(source):
            opening = _download(name, encoding, timeout, client)
        elif os.path.isdir(source):  # noqa: PTH112 (Path's own raises on a name that is too long.)
            yield from _read_folder(Path(source), text_column, encoding, on_skip)
            continue
        else:
            opening = open_source(source, encoding=encoding)
        yield from _read(opening, name, text_column, many, on_skip)


def read_upload(
    file: bytes | BinaryIO,
    name: str,
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_skip: Callable[[str], object] | None = None,
) -> Iterator[Article | Failure]:
    """Like `read`, for the content of a file that goes by `name`."""
    stream = io.BytesIO(file) if isinstance(file, bytes) else file
    return _read(open_source(stream, name, encoding=encoding), name, text_column, False, on_skip)


def _read_folder(
    folder: Path,
    text_column: str | None,
    encoding: str | None,
    on_skip: Callable[[str], object] | None,
) -> Iterator[Article | Failure]:
    name, file = printable(folder), None
    skipped: Counter[str] = Counter()
    for file in files_in(folder, skipped):
        opening = open_source(file, encoding=encoding)
        yield from _read(opening, printable(file), text_column, True, on_skip)
    if skipped and on_skip:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in skipped.most_common())
        on_skip(f"{name}: {skipped.total():,} not read ({kinds})")
    if file is None:
        yield Failure(name, f"{name}: the folder holds no text, page or table")


def files_in(path: Path, skipped: Counter[str] | None = None) -> Iterator[Path]:
    """The documents in a folder at any depth, by name. Anything but a folder stands for itself.

    All else in the folder is counted in `skipped`, by kind.
    """
    skipped = Counter() if skipped is None else skipped
    try:
        entries = sorted(path.iterdir())
    except OSError:
        yield path
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")):
            skipped["hidden"] += 1
        elif not entry.is_dir():
            if format_named(suffix := suffix_of(entry.name)):
                yield entry
            else:
                skipped[printable(suffix) or "with no extension"] += 1
        elif entry.is_symlink():
            skipped["linked folder"] += 1
        elif _holds_page_resources(entry):
            skipped["saved page's folder"] += 1
        else:
            yield from files_in(entry, skipped)


def _holds_page_resources(folder: Path) -> bool:
    """Beside `page.html`, a browser saves its frames and advertisements in `page_files`."""
    page = re.fullmatch(r"(.+)[_-](?:files|archivos)", folder.name)
    return any(page and folder.with_name(page[1] + suffix).exists() for suffix in PAGE.suffixes)


@contextmanager
def _download(
    url: str, encoding: str | None, timeout: float, client: "httpx.Client | None"
) -> Iterator[Source]:
    from contrasta.readers.fetch import fetch

    download = fetch(url, client=client, timeout=timeout)
    suffix = suffix_for(download.media_type) or suffix_of(urlsplit(download.url).path)
    with open_source(io.BytesIO(download.content), url, encoding=encoding) as source:
        yield replace(source, suffix=suffix, url=download.url)


def _read(
    opening: AbstractContextManager[Source],
    name: str,
    text_column: str | None,
    is_one_of_many: bool,
    on_skip: Callable[[str], object] | None,
) -> Iterator[Article | Failure]:
    try:
        with opening as source:
            source = replace(source, is_one_of_many=is_one_of_many, on_skip=on_skip)
            yield from read_articles(source, text_column)
    except InputError as error:
        yield Failure(name, str(error))
