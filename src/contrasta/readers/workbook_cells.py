"""A program that `workbook` runs: a workbook comes in, and JSON Lines of sheets and rows go out.

It imports nothing of Contrasta, to start fast.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any, BinaryIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile, is_zipfile

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

Cells = dict[int, Any]
"""A row's values, by column from 0."""

_CELL = rb'<c r="([A-Z]{1,3})(\d{1,7})"'
_NEVER_CALCULATED = re.compile(
    _CELL + rb'(?:(?![^<>]*t="str")[^<>]*+><f\b[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?'
    rb"|[^<>]*+><f\b[^<]*+(?:</f>)?)</c>"
)
_NO_RESULT = {
    "shown": "",
    "cause": "table_formula",
}


def main(file: BinaryIO) -> None:
    book = CalamineWorkbook.from_filelike(file)
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        is_hidden = about.visible != SheetVisibleEnum.Visible
        print(json.dumps({"sheet": about.name, "hidden": is_hidden}), flush=True)
        if is_hidden:
            continue
        formulas, digits = _unseen(file, about.name)
        for row, cells in _rows(book.get_sheet_by_name(about.name, load_merged_cells=False)):
            for column, width in digits.get(row, {}).items():
                if isinstance(value := cells.get(column), float) and value.is_integer():
                    cells[column] = f"{int(value):0{width}}"
            _write(about.name, row, cells | formulas.pop(row, {}))
        for row, cells in formulas.items():
            _write(about.name, row, cells)


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, Cells]]:
    if sheet.start is None:
        return
    # Rows come from the top of the sheet, but cells from its first column that is in use.
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for row, values in enumerate(rows, 1):
        yield row, {n: value for n, value in enumerate(values, sheet.start[1]) if value != ""}


def _write(sheet: str, row: int, cells: Cells) -> None:
    if cells:
        print(json.dumps({"sheet": sheet, "row": row, "cells": [*cells.items()]}, default=_plain))


def _plain(value: object) -> object:
    if isinstance(value, CellError):
        return {"shown": value.value, "cause": "table_cell_error"}
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _unseen(file: BinaryIO, sheet: str) -> tuple[dict[int, Cells], dict[int, Cells]]:
    """What calamine does not tell of an .xlsx sheet, by row.

    First, the formulas that were never calculated, which it gives as empty cells. Then, how many
    digits each number shows that has a format such as 000.
    """
    formulas: dict[int, Cells] = defaultdict(dict)
    digits: dict[int, Cells] = defaultdict(dict)
    if not is_zipfile(file) or "xl/workbook.xml" not in (archive := ZipFile(file)).namelist():
        return formulas, digits
    markup = _markup(archive, sheet)
    for letters, row in _NEVER_CALCULATED.findall(markup):
        formulas[int(row)][_column(letters)] = _NO_RESULT
    for style, width in _padded_styles(archive):
        for letters, row in re.findall(_CELL + rb'[^<>]*? s="%d"' % style, markup):
            digits[int(row)][_column(letters)] = width
    return formulas, digits


def _markup(archive: ZipFile, name: str) -> bytes:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = [v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")]
    for link in fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        path = "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/")
        if link.get("Id") in ids and path in archive.namelist():
            return archive.read(path)
    return b""


def _padded_styles(archive: ZipFile) -> Iterator[tuple[int, int]]:
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        if re.fullmatch("0{2,30}", code := codes.get(style.get("numFmtId"), "")):
            yield index, len(code)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


if __name__ == "__main__":
    main(sys.stdin.buffer)
