"""Rows of JSON and JSON Lines, which are told apart by content and read as a stream."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from contrasta.messages import Words, catalogue
from contrasta.readers.columns import Field, Row
from contrasta.readers.json_shapes import rows_in
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING, megabytes
from contrasta.readers.places import numbered, within
from contrasta.readers.source import Source

# Some services export JSON as a script, behind "window.data.part0 =".
_ASSIGNMENT = r"(?:(?:window\.|var |let |const )[\w.$]{1,200} ?= ?)"
_TOKEN = r'[ \t\r]*+(?:[][{}:,]|"(?:[^"\\\n]|\\.?)*+"?|[-+.\deE]++|true|false|null|NaN)'
# An object's first key, and then no bare word: '{"ojo": 1} dice la web' is a message.
_JSON = re.compile(
    rf"(?:(?://|```).*\s+|{_ASSIGNMENT})?"
    r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:'
    rf"(?:(?:{_TOKEN}){{20}}|(?:{_TOKEN})*+\s*$)",
    re.MULTILINE,
)
_CHUNK_SIZE = 1 << 16
_LONGEST_TOKEN = 16
# Between rows: white space, punctuation, comment lines and the code fence of a pasted snippet.
_FILLER = re.compile(rf"(?:[\s,;]++|(?://|```)[^\r\n]*+[\r\n]|{_ASSIGNMENT})*+")
_OPENS_WITH_TEXT = re.compile(r'\[?\s*"')
_NO_OBJECT = Words("json_no_object")
_TOO_DEEP = Words("read_too_deep", limit=MAX_NESTING)


def is_json(source: Source, fields: Sequence[Field]) -> bool:
    return bool(_JSON.match(source.opening))


def json_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    """With no required field to look for, each value is left whole."""
    source.require_text()
    main = next((field for field in fields if field.required), None)
    scanner = _Scanner(source)
    plain_texts = bool(_OPENS_WITH_TEXT.match(source.opening))
    in_array = scanner.take("[")
    while scanner.has_more():
        if in_array and scanner.take("]"):
            in_array = scanner.take("[")
            continue
        line = scanner.line
        try:
            value = scanner.value(expect=str if plain_texts else dict)
        except ValueError as error:
            yield Row(partial(_place, line), {}, str(error))
            continue
        if plain_texts:
            value = {(main.column or main.name) if main else "": value}
        inner = list(rows_in(value, main)) if main else []
        for path, item in inner or [("", value)]:
            place = partial(_place, line, path)
            yield Row(place, item) if isinstance(item, dict) else Row(place, {}, _NO_OBJECT)
    if in_array and not scanner.ended_in_fault:
        yield Row(partial(_place, scanner.line), {}, Words("json_unclosed"))


def _place(line: int, path: str = "") -> str:
    return within(numbered("line", line), path)


class _Scanner:
    """Reads one JSON value at a time, and gets past one that is malformed."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._stream = source.encoding.open(source.stream, newline=None)
        self._decoder = json.JSONDecoder()
        self._text = ""
        self._at = 0
        self._indent = 0
        self.line = 1
        self.ended_in_fault = False

    def has_more(self) -> bool:
        """Move to the next value or bracket, if there is one."""
        while True:
            gap = next(_FILLER.finditer(self._text, self._at))[0]
            if "\n" in gap:
                self._indent = len(gap) - gap.rfind("\n") - 1
            self._advance(len(gap))
            if len(self._text) - self._at > _CHUNK_SIZE // 2 or not self._read_more():
                return self._text[self._at : self._at + 4] not in ("", "```")

    def take(self, bracket: str) -> bool:
        found = self.has_more() and self._text[self._at] == bracket
        self._advance(found)
        return found

    def value(self, expect: type) -> Any:
        """The next value. If it is malformed, this raises `ValueError` and moves past it."""
        try:
            value, end = self._decode()
        except ValueError:
            self._skip_row()
            raise
        brackets = self._text.count("[", self._at, end) + self._text.count("{", self._at, end)
        if isinstance(value, expect) or self._text[end : end + 1] in ",]":
            self._advance(end - self._at)
        else:
            self._skip_row()
        if not isinstance(value, expect):
            raise ValueError(_NO_OBJECT if expect is dict else Words("json_no_text"))
        if brackets > MAX_NESTING and _is_too_deep(value):
            raise ValueError(_TOO_DEEP)
        return value

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return self._decoder.raw_decode(self._text, self._at)
            except RecursionError as error:
                raise ValueError(_TOO_DEEP) from error
            except json.JSONDecodeError as error:
                at_the_end = len(self._text) - error.pos < _LONGEST_TOKEN
                if not ((at_the_end or error.msg.startswith("Unterminated")) and self._read_more()):
                    cause = error.msg.removesuffix(" at").removesuffix(" starting")
                    raise ValueError(Words("json_invalid", cause=_in_words(cause))) from error

    def _skip_row(self) -> None:
        """Move to the next line or, past an indented object, to the next one at its depth."""
        indented = self._text.startswith(("{\n ", "{\n\t"), self._at)
        next_row = re.compile(rf"\n[ \t]{{0,{self._indent}}}\{{" if indented else r"\n")
        while not (found := next_row.search(self._text, self._at)):
            self._advance(max(0, len(self._text) - self._at - self._indent - 1))
            if not self._read_more():
                self._at, self.ended_in_fault = len(self._text), True
                return
        self._advance(found.start() - self._at)

    def _advance(self, size: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + size)
        self._at += size

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        if len(rest) > MAX_DOCUMENT_SIZE:
            raise self._source.error(
                "json_large_line", line=self.line, limit=megabytes(MAX_DOCUMENT_SIZE)
            )
        more = self._stream.read(
            min(max(_CHUNK_SIZE, len(rest)), MAX_DOCUMENT_SIZE + 1 - len(rest))
        )
        if more:
            self._text, self._at = rest + self._source.encoding.mend(more), 0
        return bool(more)


def _in_words(complaint: str) -> str:
    """Python's complaint, which the catalogue has under its own words if it is a common one."""
    code = "json_says_" + "_".join(re.findall(r"[a-z]+", complaint.lower())[:2])
    return Words(code) if code in catalogue() else complaint


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [item for item in level if isinstance(item, dict | list)]
        if not level:
            return False
        level = [v for item in level for v in (item.values() if isinstance(item, dict) else item)]
    return True
