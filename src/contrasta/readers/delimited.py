"""Rows of CSV and TSV, whichever separator the file uses."""

import csv
import io
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from contrasta.readers.columns import HEADER_ROWS, Field, Header, Row, find_header, name_columns
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, megabytes
from contrasta.readers.source import Source
from contrasta.readers.text import decode, decode_stream

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_SIZE = 1 << 16


def delimited_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    source.require_text()
    _, separator, header_line = find_layout(source, fields)
    rows = _split(_lines(source), separator, header_line)
    _, header, _ = next(rows)
    names = name_columns(header)
    for line, cells, error in rows:
        if any(cell.strip() for cell in cells[len(names) :]):
            error = (
                f"it has {len(cells)} cells and the header has {len(names)}; "
                f"put quotes around a text that holds {separator!r}"
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(line, dict(zip(names, cells, strict=False)), error)


def find_layout(
    source: Source, fields: Sequence[Field], depth: int = HEADER_ROWS
) -> tuple[Header, str, int]:
    """The header among the first `depth` rows, the separator and the header's line."""
    sample = decode(source.head[:_SAMPLE_SIZE])
    layouts = []
    for separator in _SEPARATORS:
        rows = list(islice(_split(io.StringIO(sample, newline=""), separator, 1), depth))
        header, index = find_header(fields, [cells for _, cells, _ in rows])
        line, cells, _ = rows[index]
        layouts.append((header, len(cells), separator, line))
    header, width, separator, line = max(layouts, key=lambda layout: layout[:2])
    # In a table of one column, a spreadsheet does not quote the separators that it does not use.
    return header, separator if width > 1 else _NO_SEPARATOR, line


def _lines(source: Source) -> Iterator[str]:
    text = decode_stream(source.stream, source.head)
    while line := text.readline(MAX_DOCUMENT_SIZE):
        if len(line) == MAX_DOCUMENT_SIZE:
            raise source.error(f"a line is over the limit of {megabytes(MAX_DOCUMENT_SIZE)}")
        yield line


def _split(
    lines: Iterator[str], separator: str, first: int
) -> Iterator[tuple[int, list[str], str]]:
    """Each row's line, cells and fault, from line `first`. A stray quote swallows no other row."""
    csv.field_size_limit(MAX_DOCUMENT_SIZE)
    lines = islice(lines, first - 1, None)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = first
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield number, cells, ""
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # A text typed by hand may open with a quotation, which is then no CSV quoting.
            error = "a quotation mark is never closed" if taken[0].count('"') % 2 else ""
            yield number, taken[0].rstrip("\r\n").split(separator), error
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
