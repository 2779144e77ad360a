"""An open input: a file, a pipe or an upload, unpacked on the way if it is gzipped."""

import io
import os
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.messages import Words, at
from contrasta.readers.account import Context, File, Ledger, Options
from contrasta.readers.decoding import SURROGATE, Encoding, as_typed, is_binary
from contrasta.readers.limits import (
    MAX_DEPTH,
    MAX_DOCUMENT_SIZE,
    MAX_UNPACKED_SIZE,
    check_files,
    check_ratio,
    megabytes,
)
from contrasta.readers.links import domain_of
from contrasta.readers.places import numbered, within
from contrasta.readers.streams import Borrowed, Gunzipped

PARQUET = b"PAR1\x15"
"""How such a file opens."""

_HEAD_SIZE = 1 << 20
_OPENING_SIZE = 1 << 12


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    suffix: str
    stream: BinaryIO
    head: bytes
    """The first megabyte, which is still to be read from `stream`."""
    encoding: Encoding
    opening: str
    """The first few lines, to tell the format by."""
    url: str = ""
    """Where it was downloaded from, if it was."""
    context: Context = field(default_factory=Context)
    file: File | None = None
    """Where it is, if it may have other files beside it."""
    _archives: list[zipfile.ZipFile] = field(default_factory=list)

    @property
    def options(self) -> Options:
        return self.context.options

    @property
    def ledger(self) -> Ledger:
        return self.context.ledger

    @property
    def is_zip(self) -> bool:
        return self.head.startswith(b"PK\x03\x04")

    def id_of(self, number: int | str) -> str:
        """A bare row number would not say which of many files the row is in."""
        return f"{self.name}:{number}" if self.context.is_one_of_many else str(number)

    def inner(self) -> Context:
        """The context of the files inside this one."""
        if self.context.depth >= MAX_DEPTH:
            raise self.error("read_inside", limit=MAX_DEPTH)
        return replace(self.context, is_one_of_many=True, depth=self.context.depth + 1)

    def skip(self, code: str, number: int = 1, /, **values: object) -> None:
        """Account for a part that is left out, and is no error."""
        self.context.skip(self.name, Words(code, **values), number)

    def skip_all(self, kinds: Counter[str]) -> None:
        self.context.skip_all(self.name, kinds)

    def error(self, code: str, /, **values: object) -> InputError:
        return self.fault(Words(code, **values))

    def fault(self, cause: str | BaseException) -> InputError:
        return InputError(at(self.name, cause))

    def failure(self, id: str, kind: str, number: int, cause: BaseException) -> Failure:
        """For one of its messages, items or articles, by number."""
        return Failure(id, at(within(self.name, numbered(kind, number)), cause))

    def article(self, text: str, headline: str = "", subtitle: str = "") -> Article:
        """The one article that this source holds."""
        try:
            article = Article(
                text, headline, subtitle, self.name, domain=domain_of(self.url), url=self.url
            )
        except InputError as error:
            raise self.fault(error) from error
        if not article.content:
            raise self.error("read_empty")
        return article

    def spoken(self, cues: Iterable[tuple[str, str, float]]) -> Article:
        """The one article, from the words of each cue, its speaker and its start in seconds."""
        timed = ((words, speaker, _clock(int(start))) for words, speaker, start in cues)
        try:
            article = Article.spoken(timed, self.name)
        except InputError as error:
            raise self.fault(error) from error
        return replace(article, domain=domain_of(self.url), url=self.url)

    def require_text(self) -> None:
        if is_binary(self.opening):
            raise self.error("read_binary")
        if rival := self.encoding.rival(self.head):
            raise self.error("read_rival_encoding", rival=rival)

    def read(self, limit: int = MAX_DOCUMENT_SIZE) -> bytes:
        """All the content, for a format that cannot be read as a stream."""
        if self.is_zip:
            self.stream.seek(0)
        data = io.BytesIO()
        while chunk := self.stream.read(_HEAD_SIZE):
            data.write(chunk)
            if data.tell() > limit:
                raise self.error("read_large_file", limit=megabytes(limit))
        return data.getvalue()

    def text(self) -> str:
        self.require_text()
        text = self.encoding.decode(self.read())
        if SURROGATE.search(text):
            raise self.fault(self.encoding.misfit)
        return text

    def lines(self, newline: str | None = "") -> Iterator[str]:
        """The text as a stream. `newline` is that of `open`."""
        text = self.encoding.open(self.stream, newline)
        while line := text.readline(MAX_DOCUMENT_SIZE):
            if len(line) == MAX_DOCUMENT_SIZE:
                raise self.error("read_long_line", limit=megabytes(MAX_DOCUMENT_SIZE))
            yield self.encoding.mend(line)

    def members(self) -> set[str]:
        """The names in it, if it is a zip archive."""
        return set(self.zip_file().namelist()) if self.is_zip else set()

    def zip_file(self) -> zipfile.ZipFile:
        try:
            if not self._archives:
                check_files(self.name, _files_listed(self.stream))
                self._archives.append(zipfile.ZipFile(self.stream))
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise self.error("read_damaged") from error
        return self._archives[0]

    def archive(self) -> zipfile.ZipFile:
        """The zip archive that a workbook or a Word file is, if it unpacks to a sane size."""
        archive = self.zip_file()
        # Python unpacks no more than the sizes that an archive declares.
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_SIZE:
            raise self.error("read_unpacks", limit=megabytes(MAX_UNPACKED_SIZE))
        check_ratio(self.name, sum(m.compress_size for m in archive.infolist()), unpacked)
        return archive


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def suffix_of(name: str) -> str:
    """A file's extension in lower case, ignoring a final `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_source(
    file: str | os.PathLike[str] | BinaryIO,
    name: str = "",
    *,
    encoding: str | Encoding | None = None,
    on_skip: Callable[[str], object] | None = None,
) -> Iterator[Source]:
    """Open a path, or a binary stream that goes by `name`. A stream is left open."""
    with ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            name = name or as_typed(file)
            file = stack.enter_context(open_path(Path(file), name))
        stream: io.BufferedReader[Any] = io.BufferedReader(Borrowed(file), _HEAD_SIZE)
        if stream.peek().startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(Gunzipped(stream, name), _HEAD_SIZE)
        head = stream.peek()
        found = encoding if isinstance(encoding, Encoding) else Encoding.of(head, encoding)
        try:
            opening = found.decode(head[:_OPENING_SIZE]).lstrip()
        except UnicodeError as error:  # UTF-16 was named, and there is no byte-order mark.
            raise InputError(at(name, found.misfit)) from error
        context = Context(on_skip=on_skip)
        source = Source(name, suffix_of(name), stream, head, found, opening, context=context)
        if (source.is_zip or head.startswith(PARQUET)) and not stream.seekable():
            # Zip and Parquet keep their index at the end, out of a pipe's reach.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            source = replace(source, stream=copy)
        if len(source.head) < _OPENING_SIZE and not source.opening:
            raise source.error("read_empty")
        yield source


def open_path(path: Path, name: str) -> BinaryIO:
    try:
        return path.open("rb")
    except FileNotFoundError as error:
        code = "read_no_file_url" if name.startswith("www.") else "read_no_file"
        if name.count(" ") > 3 and not path.suffix.removeprefix(".").isalnum():
            code = "read_no_file_text"
        raise InputError(at(name, Words(code))) from error
    except OSError as error:
        raise InputError(at(name, error)) from error


def _files_listed(archive: BinaryIO) -> int:
    """About how many files a ZIP's index lists. Python takes ten times its size to parse it."""
    archive.seek(max(0, archive.seek(0, os.SEEK_END) - MAX_DOCUMENT_SIZE))
    return sum(part.count(b"PK\1\2") for part in iter(partial(archive.read, _HEAD_SIZE), b""))
