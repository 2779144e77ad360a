"""CSV in UTF-8, one row per article."""

import codecs
import csv
from collections.abc import Iterable
from typing import BinaryIO

from contrasta.document import Failure, Report
from contrasta.messages import Language
from contrasta.text.formulas import guarded
from contrasta.writers.phrases import printable
from contrasta.writers.table import COLUMNS, Row, gathered, to_row


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    write_rows((to_row(result, language) for result in results), stream)


def write_rows(rows: Iterable[Row], stream: BinaryIO, first: Iterable[str] = COLUMNS) -> None:
    # Excel garbles the accents of a file without a byte order mark. A pipe has no use for one.
    encoding = "utf-8-sig" if stream.seekable() else "utf-8"
    writer = csv.writer(codecs.getwriter(encoding)(stream))
    as_cell = _for_terminal if stream.isatty() else _for_spreadsheet
    with gathered(rows, first) as (columns, complete):
        writer.writerow(map(as_cell, columns))
        writer.writerows([as_cell(row.get(name)) for name in columns] for row in complete)


def _for_spreadsheet(value: object) -> object:
    return guarded(value) if isinstance(value, str) else value


def _for_terminal(value: object) -> object:
    return printable(value) if isinstance(value, str) else value
