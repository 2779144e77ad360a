"""Rows of an Excel workbook, from every visible sheet that has the required columns."""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import openpyxl

from contrasta.readers.columns import (
    HEADER_ROWS,
    Field,
    Row,
    find_header,
    match_columns,
    name_columns,
    unnamed,
)
from contrasta.readers.source import Source

# How Excel stores a control character, such as the carriage return of pasted text.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")


def workbook_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    file = source.archive().fp
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = [_Sheet(s, fields) for s in book.worksheets if s.sheet_state == "visible"]
        best = max(sheets, key=lambda sheet: sheet.score)
        for sheet in sheets:
            if sheet is best or (sheet.complete and (sheet.score > 2 or sheet.names == best.names)):
                yield from sheet
    # openpyxl has no error of its own: a damaged file raises whatever its parsers do.
    except Exception as error:
        raise source.error(f"this is not a workbook that can be read ({error})") from error


class _Sheet:
    def __init__(self, sheet: Any, fields: Sequence[Field]) -> None:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        rows = enumerate(([_value(cell) for cell in row] for row in sheet.iter_rows()), 1)
        top = list(islice(rows, HEADER_ROWS))
        texts = [[str(value) for value in row] for _, row in top]
        self.score, index = find_header(fields, texts)
        self.names = name_columns(texts[index] if texts else [])
        found = match_columns(tuple(fields), tuple(self.names))
        self.complete = all(field.name in found for field in fields if field.required)
        self._rows = chain(top[index + 1 :], rows)

    def __iter__(self) -> Iterator[Row]:
        for line, values in self._rows:
            cells: dict[str, object] = dict.fromkeys(self.names, "")
            for position, value in enumerate(values):
                if value != "":
                    named = position < len(self.names)
                    cells[self.names[position] if named else unnamed(position + 1)] = value
            yield Row(line, cells)


def _value(cell: Any) -> object:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    if type(value) is int and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # 7, shown as 007.
    return "" if value is None else value
