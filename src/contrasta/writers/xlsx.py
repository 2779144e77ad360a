"""An Excel workbook, one row per article. Text is stored as text, so 007 and =1+1 stay as typed."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from contrasta.document import Failure, Report
from contrasta.messages import Language
from contrasta.writers.table import Row, gathered, to_row

ROWS_PER_SHEET = 1_048_575
CELL_LENGTH = 32_767
_WIDE = {"headline", "text", "reasons", "fact_checks", "worth_checking", "claims", "advice"}


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    write_rows((to_row(result, language) for result in results), stream)


def write_rows(rows: Iterable[Row], stream: BinaryIO) -> None:
    with gathered(rows) as (columns, complete), tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "reports.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with Workbook(file, options) as workbook:
            sheet = _add_sheet(workbook, columns)
            for index, row in enumerate(complete):
                if index and index % ROWS_PER_SHEET == 0:
                    sheet = _add_sheet(workbook, columns)
                for column, name in enumerate(columns):
                    _write_cell(sheet, index % ROWS_PER_SHEET + 1, column, row.get(name))
        with file.open("rb") as finished:
            shutil.copyfileobj(finished, stream)


def _add_sheet(workbook: Any, columns: Sequence[str]) -> Any:
    sheet = workbook.add_worksheet()
    bold = workbook.add_format({"bold": True})
    for column, name in enumerate(columns):
        sheet.set_column(column, column, 60 if name in _WIDE else max(12, len(name) + 2))
        _write_cell(sheet, 0, column, name, bold)
    sheet.freeze_panes(1, 0)
    return sheet


def _write_cell(sheet: Any, row: int, column: int, value: object, style: Any = None) -> None:
    if isinstance(value, int | float):
        sheet.write_number(row, column, value)
    elif isinstance(value, str) and value:
        sheet.write_string(row, column, _fitted(value), style)


def _fitted(text: str) -> str:
    """Excel counts a cell's length in UTF-16 units."""
    units = text.encode("utf-16-le")
    if len(units) > 2 * CELL_LENGTH:
        return units[: 2 * (CELL_LENGTH - 1)].decode("utf-16-le", errors="ignore") + "…"
    # XlsxWriter takes a string of this shape for ready-made XML.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
