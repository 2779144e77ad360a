"""Rows of a Parquet file, a few at a time."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from contrasta.readers.columns import Row
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, megabytes
from contrasta.readers.source import Source


def parquet_rows(source: Source) -> Iterator[Row]:
    try:
        file = pq.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            if group.num_rows and group.total_byte_size > group.num_rows * MAX_DOCUMENT_SIZE:
                raise source.error(f"a row is over the limit of {megabytes(MAX_DOCUMENT_SIZE)}")
        batches = file.iter_batches(batch_size=128, use_threads=False)
        rows = (cells for batch in batches for cells in batch.to_pylist())
        yield from (Row(number, cells) for number, cells in enumerate(rows, 1))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise source.error(f"this is not a Parquet file that can be read ({error})") from error
