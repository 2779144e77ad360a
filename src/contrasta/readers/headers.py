"""Which row of a table is its header, and whether some rows are a table at all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from contrasta.readers.columns import LONGEST_NAME, Field, candidates

HEADER_ROWS = 50
"""How far down a table its header may be."""

_NOTES = 3
"""How many rows of notes may be as wide as the header below them."""
_WORDS_IN_A_NAME = 5
_FIGURE = re.compile(r"[\W\d]*\d[\W\dTZ]*")


class Header(NamedTuple):
    """A row that may be the header. Of two, the greater is the likelier."""

    has_required: bool
    fields_named: int
    width: int


def find_header(fields: Sequence[Field], rows: Sequence[Sequence[str]]) -> tuple[Header, int]:
    """The header and its index among a table's first rows, below any title or notes."""
    filled = [[name for cell in row if (name := cell.strip())] for row in rows]
    best, best_index = Header(False, 0, 0), 0
    for index, names in enumerate(filled):
        is_long = any(len(name) > LONGEST_NAME for name in names)
        named = [] if is_long else [field for field in fields if candidates(field, names)]
        header = Header(any(field.required for field in named), len(named), len(names))
        if header <= best or (best.has_required and header.width <= best.width):
            continue
        if any(field.column for field in named) or not _is_data(filled, index, header):
            best, best_index = header, index
    return best, best_index


def _is_data(rows: Sequence[Sequence[str]], index: int, header: Header) -> bool:
    """Whether a row is data, though it may hold a word such as "Texto" that names a column."""
    row, above = rows[index], [row for row in rows[:index] if row]
    as_wide = [other for other in above if len(other) >= len(row) and not other[0].endswith(":")]
    if not as_wide:
        return bool(above) and header.fields_named < 2 and any(map(_is_figure, row))
    stands_out = header.fields_named > 1 or len(row) == 1 or not rows[index - 1]
    return not (stands_out and len(as_wide) <= _NOTES and all(map(_is_name, row)))


def lacks_header(fields: Sequence[Field], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the likeliest header is data. In doubt it is, as a header is never checked."""
    header, index = find_header(fields, rows)
    if header.fields_named > 1 or (header.has_required and any(f.column for f in fields)):
        return False
    row, *below = [[cell.strip() for cell in row] for row in rows[index:]]
    under = next(filter(any, below), [])
    if not header.fields_named and header.width == 1 < sum(map(bool, under)):
        return True  # It is a title.
    pairs = zip(row, under, strict=False)
    if any(name and not _is_figure(name) and _is_figure(cell) for name, cell in pairs):
        return False
    signs = (any(map(is_prose, row)), any(map(_is_figure, row)))
    return all(signs) if header.fields_named else any(signs)


def looks_like_table(fields: Sequence[Field], rows: Sequence[Sequence[str]]) -> bool:
    """Whether rows have a header over cells of the same number, whatever its columns are named."""
    header, index = find_header(fields, rows[:HEADER_ROWS])
    if index > _NOTES or not header.width:
        return False
    below = [row for row in rows[index + 1 : index + HEADER_ROWS] if any(row)]
    fitting = sum(len(row) == len(rows[index]) for row in below)
    if not all(_is_name(cell) for cell in rows[index] if cell) or fitting <= 0.8 * len(below):
        return False
    return header.has_required or (header.width > 1 and fitting > 1)


def is_prose(cell: object) -> bool:
    """Whether a cell has enough words to be a message."""
    return isinstance(cell, str) and len(cell.split(maxsplit=3)) > 3


def _is_name(cell: str) -> bool:
    is_short = len(cell.split()) <= _WORDS_IN_A_NAME or cell.endswith("?")
    return is_short and not _is_figure(cell)


def _is_figure(cell: str) -> bool:
    return len(cell) <= LONGEST_NAME and bool(_FIGURE.fullmatch(cell))
