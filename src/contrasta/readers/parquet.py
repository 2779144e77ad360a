"""Rows of a Parquet file, a few at a time."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from contrasta.readers.columns import Field, Row
from contrasta.readers.limits import check_ratio
from contrasta.readers.places import numbered
from contrasta.readers.source import Source


def parquet_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    try:
        file = pq.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            packed = sum(group.column(n).total_compressed_size for n in range(group.num_columns))
            check_ratio(source.name, packed, group.total_byte_size)
        batches = file.iter_batches(batch_size=32, use_threads=False)
        rows = (cells for batch in batches for cells in batch.to_pylist())
        for number, cells in enumerate(rows, 1):
            yield Row(partial(numbered, "row", number), cells)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise source.error("read_parquet", cause=error) from error
