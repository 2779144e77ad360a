"""Rows of JSON and JSON Lines, which are told apart by content and read as a stream."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from contrasta.readers.columns import Field, Row, candidates
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING, megabytes
from contrasta.readers.source import Source
from contrasta.readers.text import decode_stream

_CHUNK_SIZE = 1 << 16
_LONGEST_TOKEN = 16
# Between rows: white space, commas, comment lines and the code fence of a pasted snippet.
_FILLER = re.compile(r"(?:[\s,]++|(?://|```)[^\r\n]*+[\r\n])*+")
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"


def json_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    source.require_text()
    main = next((field for field in fields if field.required), fields[0])
    scanner = _Scanner(source)
    in_array = False
    while mark := scanner.next_mark():
        if mark == ("]" if in_array else "["):
            in_array = not in_array
            scanner.advance(1)
            continue
        line = scanner.line
        try:
            value = scanner.value()
        except ValueError as error:
            yield Row(line, {}, str(error))
            if not scanner.skip_row():
                return
            continue
        for item in [value] if in_array else _unwrap(value, main):
            if isinstance(item, str):
                item = {main.column or main.name: item}
            if isinstance(item, dict):
                yield Row(line, item)
            else:
                yield Row(line, {}, "it is not a JSON object")
    if in_array:
        raise source.error("the file is cut short: its JSON array is never closed")


def _unwrap(value: Any, main: Field) -> list[Any]:
    """The rows in an object that holds a whole table, or else the value itself as one row."""
    if not isinstance(value, dict) or not value:
        return [value]
    inner = list(value.values())
    all_objects = all(isinstance(item, dict) for item in inner)
    if candidates(main, tuple(value)):
        if all_objects and all(key.isdigit() for key in inner[0]):  # By columns, as pandas writes.
            return [{name: value[name].get(key) for name in value} for key in inner[0]]
        return [value]
    for rows in [inner] if all_objects else inner:
        if isinstance(rows, list) and any(
            isinstance(row, dict) and candidates(main, tuple(row)) for row in rows
        ):
            return rows
    return [value]


class _Scanner:
    """Reads one JSON value at a time, and gets past one that is malformed."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._stream = decode_stream(source.stream, source.head)
        self._stream.reconfigure(newline=None)
        self._decoder = json.JSONDecoder()
        self._text = ""
        self._at = 0
        self._indent = 0
        self.line = 1

    def next_mark(self) -> str:
        """The character that opens the next value or bracket, or "" at the end."""
        while True:
            filler = _FILLER.match(self._text, self._at)
            gap = filler[0] if filler else ""
            if "\n" in gap:
                self._indent = len(gap) - gap.rfind("\n") - 1
            self.advance(len(gap))
            if len(self._text) - self._at > _CHUNK_SIZE // 2 or not self._read_more():
                mark = self._text[self._at : self._at + 1]
                return "" if self._text[self._at : self._at + 4] == "```" else mark

    def advance(self, size: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + size)
        self._at += size

    def value(self) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except RecursionError as error:
                raise ValueError(_TOO_DEEP) from error
            except json.JSONDecodeError as error:
                unfinished = error.msg.startswith("Unterminated")
                if (
                    unfinished or len(self._text) - error.pos < _LONGEST_TOKEN
                ) and self._read_more():
                    continue
                raise ValueError(
                    f"it is not valid JSON ({error.msg.removesuffix(' at')})"
                ) from error
            if _is_too_deep(value):
                raise ValueError(_TOO_DEEP)
            self.advance(end - self._at)
            return value

    def skip_row(self) -> bool:
        """Move to the next line that opens an object at this row's depth, if there is one."""
        opening = re.compile(rf"\n[ \t]{{0,{self._indent}}}(?=\{{)")
        while not (found := opening.search(self._text, self._at)):
            self.advance(max(0, len(self._text) - self._at - self._indent - 1))
            if not self._read_more():
                return False
        self.advance(found.start() - self._at)
        return True

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        if len(rest) > MAX_DOCUMENT_SIZE:
            raise self._source.error(
                f"the JSON value on line {self.line} is over the limit of "
                f"{megabytes(MAX_DOCUMENT_SIZE)}; save it as JSON Lines or as one array"
            )
        more = self._stream.read(
            min(max(_CHUNK_SIZE, len(rest)), MAX_DOCUMENT_SIZE + 1 - len(rest))
        )
        if more:
            self._text, self._at = rest + more, 0
        return bool(more)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [item for item in level if isinstance(item, dict | list)]
        if not level:
            return False
        level = [v for item in level for v in (item.values() if isinstance(item, dict) else item)]
    return True
