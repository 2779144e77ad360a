"""An Excel workbook, one row per article. Text is stored as text, so 007 and =1+1 stay as typed."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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
    with gathered(rows) as (columns, complete), new_workbook(stream) as workbook:
        add_table(workbook, columns, ([row.get(name) for name in columns] for row in complete))


@contextmanager
def new_workbook(stream: BinaryIO) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "reports.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with Workbook(file, options) as workbook:
            yield workbook
        with file.open("rb") as finished:
            shutil.copyfileobj(finished, stream)


def add_table(
    workbook: Any,
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    title: str | None = None,
) -> Any:
    """It gives the table's first sheet. Rows that do not fit go on in others."""
    first = sheet = _add_sheet(workbook, columns, title)
    for index, row in enumerate(rows):
        if index and index % ROWS_PER_SHEET == 0:
            sheet = _add_sheet(workbook, columns, None)
        for column, value in enumerate(row):
            _write_cell(sheet, index % ROWS_PER_SHEET + 1, column, value)
    return first


def _add_sheet(workbook: Any, columns: Sequence[str], title: str | None) -> Any:
    sheet = workbook.add_worksheet(title)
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
    text = text.encode(errors="replace").decode()  # A file's name may hold a lone surrogate.
    units = text.encode("utf-16-le")
    if len(units) > 2 * CELL_LENGTH:
        return units[: 2 * (CELL_LENGTH - 1)].decode("utf-16-le", errors="ignore") + "…"
    # XlsxWriter takes a string of this shape for ready-made XML.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
