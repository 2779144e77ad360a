"""Chosen values of one large JSON document, read in flat memory."""

from collections.abc import Collection, Iterator
from typing import Any

import ijson

from contrasta.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING, megabytes
from contrasta.readers.source import Source

_CHUNK_SIZE = 1 << 16


def values_at(source: Source, paths: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Each value at one of ijson's `paths`, such as "messages.item", with its path."""
    stream = _Utf8(source)
    builder, path, depth, start = None, "", 0, 0
    try:
        for prefix, event, value in ijson.parse(stream, use_float=True):
            if builder is None and prefix in paths:
                builder, path, start = ijson.ObjectBuilder(), prefix, depth
            depth += event.startswith("start_") - event.startswith("end_")
            if depth > MAX_NESTING:
                raise source.error("read_too_deep", limit=MAX_NESTING)
            if builder is None:
                stream.held = 0
                continue
            builder.event(event, value)
            if depth == start:
                yield path, builder.value
                builder, stream.held = None, 0
    except (ijson.JSONError, UnicodeError) as error:
        raise source.error("json_damaged") from error


def text_at(value: Any, *keys: str) -> str:
    """The text or number under the first of these keys that has one."""
    found = (value.get(key) for key in keys) if isinstance(value, dict) else ()
    return next((str(item) for item in found if isinstance(item, str | int | float)), "")


def list_at(value: Any, key: str) -> list[Any]:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, list) else []


class _Utf8:
    """A source in the one encoding that ijson reads, without a script's opening assignment."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.encoding.open(source.stream)
        self._is_script = source.opening.startswith("window.")
        self.held = 0

    def read(self, size: int) -> bytes:
        text = self._source.encoding.mend(self._text.read(min(size, _CHUNK_SIZE)))
        if self._is_script and text:
            text, self._is_script = text.partition("=")[2], False
        self.held += len(text)
        if self.held > MAX_DOCUMENT_SIZE:
            raise self._source.error("json_large_value", limit=megabytes(MAX_DOCUMENT_SIZE))
        return text.encode()
