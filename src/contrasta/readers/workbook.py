"""Rows of a workbook: .xlsx, .xlsb, .xls or .ods.

calamine holds a sheet as a full grid, so one far-off cell in a tiny file can ask for gigabytes, and
a failed allocation ends the process. It therefore runs apart, under a cap, in `workbook_cells`.
"""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from contrasta.messages import Words
from contrasta.readers.capped import Stopped, run_capped
from contrasta.readers.columns import Field, NoValue, Row
from contrasta.readers.formats import OLD_OFFICE
from contrasta.readers.limits import MAX_UNPACKED_SIZE, megabytes, workbook_memory
from contrasta.readers.sheets import Sheet, sheet_rows
from contrasta.readers.source import Source

_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument.spreadsheet"


def is_workbook(source: Source, fields: Sequence[Field]) -> bool:
    if source.head.startswith(OLD_OFFICE):
        return source.suffix == ".xls" or "Workbook\0".encode("utf-16-le") in source.head
    members = source.members()
    return any(name.startswith("xl/") for name in members) or (
        "content.xml" in members and (source.suffix == ".ods" or _OPEN_DOCUMENT in source.head)
    )


def workbook_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    return sheet_rows(source, fields, _sheets(source))


def _sheets(source: Source) -> Iterator[Sheet]:
    for name, lines in groupby(_lines(source), key=lambda line: line["sheet"]):
        yield Sheet(
            Words("place_sheet", name=repr(name)),
            ((line["row"], _values(line["cells"])) for line in lines),
        )


def _values(cells: list[tuple[int, Any]]) -> list[object]:
    values: list[object] = [""] * (max(column for column, _ in cells) + 1)
    for column, value in cells:
        values[column] = NoValue(**value) if isinstance(value, dict) else value
    return values


def _lines(source: Source) -> Iterator[dict[str, Any]]:
    """What `workbook_cells` writes for each row."""
    unpacked, place = 0, ""
    if source.is_zip:
        unpacked = sum(member.file_size for member in source.archive().infolist())
        source.stream.seek(0)
    with tempfile.TemporaryFile() as copy:
        while chunk := source.stream.read(1 << 20):
            copy.write(chunk)
            if copy.tell() > MAX_UNPACKED_SIZE:
                raise source.error("read_too_large", limit=megabytes(MAX_UNPACKED_SIZE))
        memory = workbook_memory(max(unpacked, copy.tell()))
        try:
            for line in run_capped("workbook_cells.py", copy, memory=memory):
                if "row" in line:
                    yield line
                    continue
                place = Words("place_sheet", name=repr(line["sheet"]))
                if line["hidden"]:
                    source.skip("skip_hidden_sheet", sheet=place)
        except Stopped as error:
            cause = _cause(str(error), memory)
            if place:
                cause = Words("table_stopped", sheet=place, cause=cause)
            raise source.fault(cause) from error


def _cause(output: str, memory: int) -> str:
    if any(sign in output for sign in ("memory allocation", "MemoryError", "Cell limit")):
        return Words("table_memory", limit=megabytes(memory))
    cause = output.strip().rpartition("\n")[2].partition(": ")[2][:200] or Words("table_damaged")
    return Words("table_not_workbook", cause=cause)
