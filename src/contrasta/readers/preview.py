"""A table's first rows, for a person to pick its text column by."""

from itertools import chain, islice
from typing import BinaryIO

from contrasta.readers.articles import fields_with
from contrasta.readers.formats import format_of, load
from contrasta.readers.source import open_source
from contrasta.readers.tables import cell_text

_ROWS, _COLUMNS, _LENGTH = 5, 60, 160


def first_rows(
    file: BinaryIO, name: str, encoding: str | None
) -> tuple[list[str], list[list[str]]]:
    """The columns' names, and the start of some cells. Both are empty if it is no table."""
    with open_source(file, name, encoding=encoding) as source:
        fields = fields_with(None)
        if not (reader := format_of(source, fields).rows):
            return [], []
        filled = (row.cells for row in load(reader)(source, fields) if any(row.cells.values()))
        rows = list(islice(filled, _ROWS))
    columns = list(dict.fromkeys(chain(*rows)))[:_COLUMNS]
    cells = [[cell_text(row.get(column))[:_LENGTH] for column in columns] for row in rows]
    return list(map(_printable, columns)), [list(map(_printable, row)) for row in cells]


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()
