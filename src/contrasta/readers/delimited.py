"""Rows of CSV and TSV, whichever separator the file uses."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from contrasta.messages import Words
from contrasta.readers.columns import Field, Row, match_columns, name_columns
from contrasta.readers.headers import (
    HEADER_ROWS,
    Header,
    find_header,
    lacks_header,
    looks_like_table,
)
from contrasta.readers.limits import MAX_DOCUMENT_SIZE
from contrasta.readers.places import numbered
from contrasta.readers.source import Source

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_SIZE = 1 << 16
_TITLE_ROWS = 5
_LINES_IN_A_TEXT = 100


class _Cells(NamedTuple):
    number: int
    """As a spreadsheet numbers it, where a cell may hold several lines."""
    line: int
    cells: list[str]
    error: str = ""

    def place(self) -> str:
        if self.number == self.line:
            return numbered("line", self.line)
        return Words("place_row_and_line", row=self.number, line=self.line)


class _Layout(NamedTuple):
    header: Header
    separator: str
    rows: list[_Cells]
    """The first rows, from the header down."""


def delimited_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    source.require_text()
    layout = _find_layout(source, fields, HEADER_ROWS)
    _, separator, (first, *top) = _without_header(source, fields, layout) or layout
    header, names = first.cells, name_columns(first.cells)
    rows: Iterator[_Cells] = islice(_split(source.lines(), separator), first.number, None)
    columns = match_columns(tuple(fields), tuple(names))
    texts = [names.index(columns[f.name]) for f in fields if f.required and f.name in columns]
    widths = [len(row.cells) for row in top if row.cells]
    # Some programs leave out a row's last cells if they are empty.
    if sum(width < len(names) for width in widths) <= len(widths) / 2:
        rows = _with_breaks_named(rows, len(names), texts)
    with_mark = [f"\ufeff{name}" for name in header[:1]] + header[1:]
    for row in rows:
        cells, error = row.cells, row.error
        if any(cells) and cells in (header, with_mark):  # Where two exports were joined.
            continue
        if cells == ["```"]:  # The end of a table that was copied from a chat.
            continue
        if "".join(cells[len(names) :]).strip():
            error = error or Words(
                "table_many_cells", cells=len(cells), names=len(names), separator=repr(separator)
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(row.place, dict(zip(names, cells, strict=False)), error)


def looks_delimited(source: Source, fields: Sequence[Field]) -> bool:
    """Whether a file whose name does not say so is a table, and not prose with commas in it."""
    header, separator, rows = _find_layout(source, fields, _TITLE_ROWS)
    is_picked = any(field.column for field in fields)
    is_named = header.has_required and (rows[0].line == 1 or header.fields_named > 1)
    if (is_named and is_picked) or separator == _NO_SEPARATOR:
        return is_named and is_picked
    names, *below = [row.cells for row in rows if row.cells]
    fits = len(names) in map(len, below[:_TITLE_ROWS])
    if is_named and rows[0].line == 1 and header.fields_named == len(names):
        return fits or not below
    line = next(islice(_sample(source), rows[0].line - 1, None))
    if separator in ",;" and f"{separator} " in line:  # As in prose.
        return False
    return (is_named and fits) or looks_like_table(fields, [names, *below])


def _sample(source: Source) -> Iterator[str]:
    return io.StringIO(source.encoding.decode(source.head[:_SAMPLE_SIZE]), newline="")


def _find_layout(source: Source, fields: Sequence[Field], depth: int) -> _Layout:
    """The separator that gives the likeliest header among the first `depth` rows."""
    lines = list(_sample(source))
    layouts = []
    for separator in _SEPARATORS:
        rows = list(islice(_split(iter(lines), separator), 2 * depth))
        header, index = find_header(fields, [row.cells for row in rows[:depth]])
        layouts.append(_Layout(header, separator, rows[index:]))
    best = max(layouts, key=lambda layout: (layout.header, len(layout.rows[0].cells)))
    # In a table of one column, a spreadsheet does not quote the separators that it does not use.
    return best if len(best.rows[0].cells) > 1 else best._replace(separator=_NO_SEPARATOR)


def _without_header(source: Source, fields: Sequence[Field], layout: _Layout) -> _Layout | None:
    """If the table has no header, a layout with an empty one above its first row."""
    lines = list(_sample(source))
    separator, width = _steadiest_separator(lines)
    top = list(islice(_split(iter(lines), separator), HEADER_ROWS))
    rows = [row.cells for row in layout.rows]
    is_sound = layout.header.has_required or (width == 1 and looks_like_table(fields, rows))
    if not lacks_header(fields, rows if is_sound else [row.cells for row in top]):
        return None
    return _Layout(Header(False, 0, width), separator, [_Cells(0, 0, [""] * width), *top])


def _steadiest_separator(lines: Sequence[str]) -> tuple[str, int]:
    """The one that splits most rows alike, and into how many cells. In prose a space follows it."""
    most, best = 0, (_NO_SEPARATOR, 1)
    for separator in _SEPARATORS:
        rows = islice(_split(iter(lines), separator), HEADER_ROWS)
        filled = [row.cells for row in rows if row.cells]
        widths = (len(cells) for cells in filled if len(cells) > 1)
        unspaced = len(re.findall(f"[{separator}](?! )", "".join(lines[:HEADER_ROWS])))
        for width, count in Counter(widths).most_common(1):
            if count > max(most, len(filled) / 2) and 2 * unspaced >= count:
                most, best = count, (separator, width)
    return best


def _split(lines: Iterator[str], separator: str) -> Iterator[_Cells]:
    """Each row. A stray quotation mark swallows no other."""
    csv.field_size_limit(MAX_DOCUMENT_SIZE)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = line = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                if len(taken) > 1 and _are_rows(taken, separator, len(cells)):
                    raise csv.Error
                yield _Cells(number, line, cells)
                number, line = number + 1, line + len(taken)
                taken.clear()
            return
        except csv.Error:
            # A text typed by hand may open with a quotation, which is then no CSV quoting.
            error = Words("table_open_quote") if taken[0].count('"') % 2 else ""
            yield _Cells(number, line, taken[0].rstrip("\r\n").split(separator), error)
            number, line = number + 1, line + 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _are_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """Whether the lines of a quoted cell are rows, which lie between two stray quotation marks."""
    if width < 2 or "".join(lines).count('"') != 2:
        return False
    first, *rest = rows = [line.rstrip("\r\n").split(separator) for line in lines if line.strip()]
    beside = -1 if first[0].startswith('"') else 0
    return (
        len(first) >= width
        and all(len(row) == width and not any(c.startswith(" ") for c in row) for row in rest)
        and len({_shape(row[beside]) for row in rows}) == 1
    )


def _with_breaks_named(rows: Iterator[_Cells], width: int, texts: list[int]) -> Iterator[_Cells]:
    """Rows, with one error for the pieces of a text that holds a line break and has no quotes.

    Half a text can say the opposite of the whole, and a short row may also just be short.
    """
    held: list[_Cells] = []
    for row in rows:
        if held:
            head = held[0].cells
            is_next_row = len(head) > 1 and row.cells and _shape(row.cells[0]) == _shape(head[0])
            if not (row.error or is_next_row) and len(head) + len(row.cells) - 1 == width:
                yield held[0]._replace(error=Words("table_few_cells", line=row.line))
                held = []
                continue
            if len(row.cells) <= 1 and len(held) < _LINES_IN_A_TEXT:
                held.append(row)
                continue
            yield from held
            held = []
        is_cut = len(row.cells) < width and len(row.cells) - 1 in texts
        if is_cut and row.cells[-1].strip() and not row.error:
            held = [row]
        else:
            yield row
    yield from held


def _shape(cell: str) -> str:
    """What the cells of a column have in common: "M-01" and "M-230" are both "A-9"."""
    for pattern, sign in (r"\d+", "9"), (r"[^\W\dA-Z]+", "a"), ("[A-Z]+", "A"):
        cell = re.sub(pattern, sign, cell[:100])
    return cell
