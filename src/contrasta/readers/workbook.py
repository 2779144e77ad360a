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
    name_columns,
    unnamed,
)
from contrasta.readers.source import Source

_ROWS_IN_A_SHEET = 1 << 20
# How Excel stores a control character, such as the carriage return of pasted text.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")


def workbook_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    if not any(name.startswith("xl/") for name in source.archive().namelist()):
        raise source.error(
            "this is a binary file that Contrasta does not read; "
            "unpack it if it is a .zip, or save it as .xlsx or .docx"
        )
    warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
    try:
        book = openpyxl.load_workbook(
            source.stream, read_only=True, data_only=True, keep_links=False
        )
        sheets = [_Sheet(s, fields) for s in book.worksheets if s.sheet_state == "visible"]
        best = max(sheets, key=lambda sheet: sheet.header)
        for sheet in sheets:
            if sheet.is_table or sheet.names == best.names:
                yield from sheet
    # openpyxl has no error of its own: a damaged file raises whatever its parsers do.
    except Exception as error:
        raise source.error(f"this is not a workbook that can be read ({error})") from error


class _Sheet:
    def __init__(self, sheet: Any, fields: Sequence[Field]) -> None:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        cells = islice(sheet.iter_rows(), _ROWS_IN_A_SHEET)
        rows = enumerate(([_value(cell) for cell in row] for row in cells), 1)
        top = list(islice(rows, HEADER_ROWS))
        texts = [[str(value) for value in row] for _, row in top]
        self.header, index = find_header(fields, texts)
        # Further down, a lone "texto" is more likely a word in a sheet of notes than a header.
        self.is_table = self.header.has_required and (index == 0 or self.header.fields_named > 1)
        self.names = name_columns(texts[index] if texts else [])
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
