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
_TITLE_ROWS = 5


def delimited_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    source.require_text()
    _, separator, header_line = _find_layout(_sample(source), fields, HEADER_ROWS)
    rows = _split(_lines(source), separator, header_line)
    _, header, _ = next(rows)
    names = name_columns(header)
    with_mark = [f"\ufeff{name}" for name in header[:1]] + header[1:]
    for line, cells, error in rows:
        if cells and cells in (header, with_mark):  # Where two exports were joined.
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            error = (
                f"it has {len(cells)} cells and the header has {len(names)}; "
                f"put quotes around a text that holds {separator!r}"
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(line, dict(zip(names, cells, strict=False)), error)


def looks_delimited(source: Source, fields: Sequence[Field]) -> bool:
    """Whether a file whose name does not say so is a table, and not prose with commas in it."""
    sample = _sample(source)
    header, separator, line = _find_layout(sample, fields, _TITLE_ROWS)
    is_picked = any(field.column for field in fields)
    if not header.has_required or (line > 1 and header.fields_named == 1):
        return False
    if is_picked or separator == _NO_SEPARATOR:
        return is_picked
    lines = list(islice(io.StringIO(sample, newline=""), line - 1, None))
    rows = (cells for _, cells, _ in _split(iter(lines), separator, 1) if cells)
    width, *below = map(len, islice(rows, 1 + _TITLE_ROWS))
    if line == 1 and header.fields_named == width:
        return not below or width in below
    is_spaced_like_prose = separator in ",;" and f"{separator} " in lines[0]
    return width in below and not is_spaced_like_prose


def _sample(source: Source) -> str:
    return decode(source.head[:_SAMPLE_SIZE])


def _find_layout(sample: str, fields: Sequence[Field], depth: int) -> tuple[Header, str, int]:
    """The header among the first `depth` rows, the separator and the header's line."""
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
