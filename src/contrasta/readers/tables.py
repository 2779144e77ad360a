"""Records from a table of any format: CSV, a workbook, JSON, Parquet and the like, even gzipped.

    fields = (Field("claim", "bulo", required=True), Field("date", "fecha", is_date=True))
    for record in read_records("bulos.xlsx", fields):
        print(record.error or record["claim"])

A row that cannot be read is a record with an `error`. A file that cannot is an `InputError`.
"""

import json
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain, islice, starmap
from typing import Any

from contrasta.document import composed
from contrasta.messages import Words, at
from contrasta.readers.columns import (
    Field,
    NoValue,
    Row,
    candidates,
    match_columns,
    missing_column,
    unnamed,
)
from contrasta.readers.dates import is_month_first, parse_date
from contrasta.readers.decoding import SURROGATE, decode
from contrasta.readers.formats import DELIMITED, Format, format_of, load
from contrasta.readers.limits import MAX_EMPTY_ROWS
from contrasta.readers.places import within
from contrasta.readers.source import Source, open_source

__all__ = ["Field", "Record", "read_records"]

_SAMPLE_ROWS = 200
_SAMPLE_SIZE = 2_000_000


@dataclass(frozen=True, slots=True)
class Record:
    """One row. `record[name]` is a field's value, or "" if the row or the table lacks it."""

    number: int
    """Its place among the rows that are not empty, from 1."""
    file: str
    place: Callable[[], str]
    values: Mapping[str, str]
    cells: Mapping[str, str]
    """Every cell as typed, by column name."""
    columns: Mapping[str, str]
    """The column of each field that was found."""
    error: str = ""
    """Why the row cannot be used, after `where`."""

    @property
    def where(self) -> str:
        """Its file, its place there and its id, for messages."""
        name = self["id"] and Words("place_id", name=repr(self["id"][:40]))
        return within(within(self.file, self.place()), name)

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def cells_except(self, *names: str) -> dict[str, str]:
        """The cells of every column but those of the named fields."""
        cells = dict(self.cells)
        for name in names:
            if name in self.columns:
                cells.pop(self.columns[name], None)
        return cells


def read_records(
    file: str | os.PathLike[str] | Source, fields: Sequence[Field], format: Format | None = None
) -> Iterator[Record]:
    """The records in a table. Text of no known format is taken to be delimited."""
    if not isinstance(file, Source):
        with open_source(file) as source:
            yield from read_records(source, fields)
        return
    fields = tuple(fields)
    format = format or format_of(file, fields)
    if not (format.rows or format.is_text):
        raise file.error("table_none")
    rows = _not_empty(load(format.rows or DELIMITED.rows)(file, fields), file)
    sample = _sample(rows)
    _check_columns(file, fields, sample)
    table = _Table(file, fields, is_month_first(_dates(sample, fields)))
    yield from starmap(table.record, enumerate(chain(sample, rows), 1))


def _not_empty(rows: Iterator[Row], source: Source) -> Iterator[Row]:
    empty = 0
    for row in rows:
        if row.error or any(map(_is_filled, row.cells.values())):
            empty = 0
            yield row
        elif (empty := empty + 1) > MAX_EMPTY_ROWS:
            raise source.error("table_empty_rows", limit=MAX_EMPTY_ROWS)


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample, size = [], 0
    for row in islice(rows, _SAMPLE_ROWS):
        sample.append(row)
        size += sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
        if size > _SAMPLE_SIZE:
            break
    return sample


def _check_columns(source: Source, fields: tuple[Field, ...], sample: Sequence[Row]) -> None:
    """Refuse a table whose first rows all lack a required field, rather than fail on each row."""
    if not sample:
        raise source.error("table_no_rows")
    headers = list(dict.fromkeys(tuple(row.cells) for row in sample if row.cells))
    if not headers:
        return
    matches = [match_columns(fields, names) for names in headers]
    names = tuple(dict.fromkeys(chain(*headers)))
    for field in fields:
        if not field.required or any(field.name in columns for columns in matches):
            continue
        # With a column of unknown meaning, the stand-in might be read in place of the real thing.
        all_known = set(names) == {name for columns in matches for name in columns.values()}
        if field.column or not all_known or field.stand_in not in matches[0]:
            raise source.fault(missing_column([field, *(f for f in fields if f != field)], names))


def _dates(rows: Sequence[Row], fields: tuple[Field, ...]) -> Iterator[str]:
    for row in rows:
        columns = match_columns(fields, tuple(row.cells))
        for field in fields:
            if field.is_date and field.name in columns:
                yield str(row.cells[columns[field.name]])


class _Table:
    """Makes records. Rows share their columns, and often their dates, which are read once."""

    def __init__(self, source: Source, fields: tuple[Field, ...], month_first: bool) -> None:
        self._source = source
        self._required = [field for field in fields if field.required]
        self._dates = [field for field in fields if field.is_date]
        self._columns = lru_cache(partial(match_columns, fields))
        self._date = lru_cache(partial(parse_date, month_first=month_first))

    def record(self, number: int, row: Row) -> Record:
        columns, (cells, error) = self._columns(tuple(row.cells)), self._cells(row)
        values = {}
        for name, column in columns.items():
            raw = row.cells[column]
            joined = _joined(raw) if isinstance(raw, list) and not error else None
            values[name] = composed(cells.get(column, "")).strip() if joined is None else joined
        for field in self._dates:
            if typed := values.get(field.name):
                values[field.name] = self._date(typed) or _undated(field, columns, typed)
        for field in self._required:
            error = error or _lack(field, row.cells.get(columns.get(field.name, "")), values)
        record = Record(number, self._source.name, row.place, values, cells, columns)
        return replace(record, error=at(record.where, error)) if error else record

    def _cells(self, row: Row) -> tuple[dict[str, str], str]:
        """Its cells as text, and its error."""
        cells = {
            name: value if isinstance(value, str) else cell_text(value)
            for position, (name, value) in enumerate(row.cells.items(), 1)
            if value != "" or name != unnamed(position)
        }
        if _is_unicode("".join([*cells, *cells.values()])):
            return cells, row.error
        encoding = self._source.encoding
        error = Words("table_bad_character") if encoding.is_guess else encoding.misfit
        cells = {SURROGATE.sub("\ufffd", k): SURROGATE.sub("\ufffd", v) for k, v in cells.items()}
        return cells, row.error or error


def _undated(field: Field, columns: Mapping[str, str], typed: str) -> str:
    """What is no date stays as typed, unless a hint chose its column, perhaps wrongly."""
    return typed if candidates(field, [columns[field.name]]) else ""


def _lack(field: Field, cell: object, values: Mapping[str, str]) -> str:
    """Why a required field has no value, or else ""."""
    name = field.column or field.name
    if isinstance(cell, dict) or (isinstance(cell, list) and _joined(cell) is None):
        return Words("table_structure", field=name)
    if isinstance(cell, NoValue):
        return Words(cell.cause, field=name, shown=cell.shown)
    if not (values.get(field.name) or values.get(field.stand_in)):
        return Words("table_blank", field=name)
    return ""


def _joined(pieces: list[Any]) -> str | None:
    """A text given as its paragraphs or, as Telegram exports it, as plain and styled runs."""
    texts = [piece.get("text") if isinstance(piece, dict) else piece for piece in pieces]
    if not all(isinstance(text, str) for text in texts):
        return None
    is_runs = len(set(map(type, pieces))) > 1
    return ("" if is_runs else "\n").join(map(str, texts))


def _is_filled(value: object) -> bool:
    return bool(value) and not value.isspace() if isinstance(value, str) else value is not None


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def cell_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool() | dict() | list():
            return json.dumps(value, ensure_ascii=False, default=str)
        case float():
            return "" if math.isnan(value) else f"{Decimal(repr(value)):f}".removesuffix(".0")
        case datetime() if value.time() == time():
            return str(value.date())
        case bytes():
            return decode(value)
    return str(value)
