"""Parquet: the table's columns, and the passages that were found as lists of records."""

from collections.abc import Iterable
from dataclasses import fields
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from contrasta.batches import batched
from contrasta.document import FactCheck, Failure, Report
from contrasta.messages import Language
from contrasta.writers import table
from contrasta.writers.json import to_dict

_ROWS_PER_GROUP = 2_000
_TYPES = {str: pa.string(), float: pa.float64(), int: pa.int64()}


def _records(*labels: str, **others: pa.DataType) -> pa.DataType:
    offsets = {"start": pa.int32(), "end": pa.int32()}
    return pa.list_(pa.struct(offsets | dict.fromkeys(labels, pa.string()) | others))


_NESTED = {
    "parts": _records("label"),
    "spans": _records("label", "part", "wording", "veracity"),
    "quotes": _records("stance"),
    "claims": _records("speaker", "time", score=pa.float64()),
    "matches": _records(
        "relation",
        score=pa.float64(),
        fact_check=pa.struct(
            {field.name: pa.string() for field in fields(FactCheck)}
            | {"appearances": pa.list_(pa.string())}
        ),
    ),
}


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    with table.gathered(_row(result, language) for result in results) as (columns, rows):
        layout = _schema(columns)
        with pq.ParquetWriter(stream, layout, compression="zstd") as writer:
            for group in batched(rows, _ROWS_PER_GROUP):
                writer.write_table(pa.Table.from_pylist(group, layout))


def _row(result: Report | Failure, language: Language) -> table.Row:
    """Here `text` is the report's text, headline included, since the offsets count it."""
    data = to_dict(result, language)
    row = table.own_cells(result, language) | {name: data.get(name) for name in ("text", *_NESTED)}
    return table.with_extra(row, data.get("extra", {}))


def _schema(columns: Iterable[str]) -> pa.Schema:
    """The fixed columns, then any other of `columns` as text."""
    fixed = {name: _TYPES[kind] for name, kind in table.COLUMNS.items()} | _NESTED
    return pa.schema(fixed | {name: pa.string() for name in columns if name not in fixed})
