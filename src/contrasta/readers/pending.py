"""A document that has been found, and whose text is still to be extracted.

Telling a file's format is quick, and getting the text out of a page, a picture or a recording is
not. A `Pending` carries the file's bytes, so that any worker, on any machine, can do the slow half.
It always becomes exactly one article or failure.
"""

import errno
import io
import os
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from contrasta.causes import lacks_room
from contrasta.document import Article, Failure, Turn
from contrasta.errors import ContrastaError
from contrasta.messages import Words, at, pack, unpack
from contrasta.readers.account import Context, Options
from contrasta.readers.decoding import Encoding
from contrasta.readers.formats import load
from contrasta.readers.source import open_source

UNREAD = "unread_part"
"""The key in an article's `extra` that says which part of it could not be read, and why."""


@dataclass(frozen=True, slots=True)
class Pending:
    name: str
    reader: str
    """A function from a source to its one article."""
    content: bytes = field(repr=False)
    encoding: Encoding
    options: Options
    url: str = ""
    is_slow: bool = False
    """Whether it may take seconds."""
    message: Article | None = None
    """The message that it was attached to, which gives it its id, author, date and caption."""

    @property
    def id(self) -> str:
        return self.message.id if self.message else self.name

    @property
    def extra(self) -> dict[str, str]:
        return dict(self.message.extra) if self.message else {}


Found = Article | Failure | Pending


def extract(found: Found, threads: int | None = None) -> Article | Failure:
    if not isinstance(found, Pending):
        return found
    stream, options = io.BytesIO(found.content), replace(found.options, threads=threads)
    try:
        with open_source(stream, found.name, encoding=found.encoding) as source:
            [article] = load(found.reader)(replace(source, url=found.url, context=Context(options)))
        return sent_with(found.message, article) if found.message else article
    # One file that trips a library must not end a run of thousands.
    except Exception as error:
        if lacks_room(error):  # The file is sound, and is to be read again when there is room.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        cause = _cause(error)
    if not cause.startswith(found.name):
        cause = at(found.name, cause)
    failure = Failure(found.name, cause)
    return sent_with(found.message, failure) if found.message else failure


def _cause(error: Exception) -> str:
    if isinstance(error, ContrastaError):
        return str(error)
    if isinstance(error, MemoryError):
        return Words("read_memory")
    return Words("read_tripped", kind=type(error).__name__, cause=error)


def sent_with(message: Article, attached: Article | Failure) -> Article | Failure:
    """A message and its attachment as one. A caption is checked even if the file cannot be read."""
    if isinstance(attached, Failure):
        if message.text:
            return replace(message, extra={**message.extra, UNREAD: attached.error})
        return Failure(message.id, attached.error, message.extra)
    extra = {**attached.extra, **message.extra}
    if not message.text:
        author, date = message.author or attached.author, message.date or attached.date
        return replace(attached, id=message.id, author=author, date=date, extra=extra)
    # The caption goes above the attachment's words, which keep their times.
    shift = len(message.text) + 1
    turns = tuple(replace(t, start=t.start + shift, end=t.end + shift) for t in attached.turns)
    return replace(message, text=f"{message.text}\n{attached.content}", extra=extra, turns=turns)


def to_plain(found: Found) -> dict[str, Any]:
    """As JSON can hold it."""
    data = with_faults(asdict(found), pack)
    if isinstance(found, Pending):
        data["content"] = b64encode(found.content).decode()
    return data


def from_plain(data: dict[str, Any]) -> Found:
    data = with_faults(data, unpack)
    if "error" in data:
        return Failure(**data)
    if "reader" not in data:
        return _article(data)
    typed: dict[str, Any] = {
        "content": b64decode(data["content"]),
        "encoding": Encoding(**data["encoding"]),
        "options": Options(**data["options"]),
        "message": data["message"] and _article(data["message"]),
    }
    return Pending(**data | typed)


def with_faults(data: dict[str, Any], convert: Callable[[str], str]) -> dict[str, Any]:
    """Plain data with its error, or the one about its unread part, packed or unpacked."""
    if "error" in data:
        return data | {"error": convert(data["error"])}
    if UNREAD in (extra := data.get("extra", {})):
        return data | {"extra": {**extra, UNREAD: convert(extra[UNREAD])}}
    return data


def _article(data: dict[str, Any]) -> Article:
    typed: dict[str, Any] = {"turns": tuple(Turn(**turn) for turn in data["turns"])}
    return Article(**data | typed)
