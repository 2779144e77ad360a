"""A schema.org DataFeed that is too large to hold, such as that of Data Commons."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

import ijson

from contrasta.readers.limits import MAX_NESTING
from contrasta.readers.source import Source

MAX_ELEMENT_VALUES = 1_000_000

_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f]\w\w)", re.IGNORECASE)
_LONGEST_ESCAPE = 12
_ELEMENT_DEPTH = 2
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def elements_of(source: Source) -> Iterator[object]:
    """Its elements, one at a time."""
    depth, size, key, builder = 0, 0, None, ijson.ObjectBuilder()
    try:
        for event, value in ijson.basic_parse(_Mended(source.stream), use_float=True):
            outer, depth = depth, depth + _DEPTH_STEPS.get(event, 0)
            size += 1
            if depth > MAX_NESTING or size > MAX_ELEMENT_VALUES:
                raise source.error(
                    "import_large_element", levels=MAX_NESTING, most=MAX_ELEMENT_VALUES
                )
            if depth == 1 and event == "map_key":
                key = value
            elif key == "dataFeedElement" and min(outer, depth) >= _ELEMENT_DEPTH:
                builder.event(event, value)
                if depth == _ELEMENT_DEPTH:
                    yield builder.value
                    size, builder = 0, ijson.ObjectBuilder()
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise source.error("import_cut_short") from error


class _Mended:
    """JSON without broken characters, one of which would stop the parser for every record."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._held = ""

    def read(self, size: int) -> bytes:
        text, cut = self._held, 0
        while size and cut <= 0:
            chunk = self._stream.read(size)
            text += self._decoder.decode(chunk, final=not chunk)
            # An escape may go on in the next chunk.
            cut = len(text) - _LONGEST_ESCAPE if chunk else len(text) + 1
        pieces: list[str] = []
        done = 0
        for escape in _ESCAPE.finditer(text):
            if escape.start() >= cut:
                break
            pieces += text[done : escape.start()], " " if escape["lone"] else escape[0]
            done = escape.end()
        self._held = text[max(done, cut) :]
        return "".join((*pieces, text[done:cut])).encode()
