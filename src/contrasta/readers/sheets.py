"""Rows from the sheets of one file, each with a header of its own. Every sheet is read or named."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from contrasta.messages import Words
from contrasta.readers.columns import Field, Row, candidates, missing_column, name_columns, unnamed
from contrasta.readers.headers import HEADER_ROWS, find_header, is_prose, lacks_header
from contrasta.readers.places import numbered, within
from contrasta.readers.source import Source

_LINES_OF_NOTES = 4


class Sheet:
    def __init__(self, name: str, rows: Iterable[tuple[int, Sequence[object]]]) -> None:
        """`name` is for messages. Each row comes with its number, and empty ones may be missing."""
        self.name = name
        self.rest = iter(rows)
        self.top: list[tuple[int, Sequence[object]]] = []
        for number, values in islice(self.rest, HEADER_ROWS):
            if self.top and self.top[-1][0] < number - 1:
                self.top.append((number - 1, ()))
            self.top.append((number, values))


def sheet_rows(source: Source, fields: Sequence[Field], sheets: Iterable[Sheet]) -> Iterator[Row]:
    """The rows of each sheet that has the required columns.

    Any other that may hold texts is a row with an error, and the rest are skipped aloud. If no
    sheet has the columns, the rows of the likeliest are given, so that its columns can be listed.
    """
    others: list[tuple[bool, str, list[str], list[Row]]] = []
    last_read: list[str] = []
    for sheet in sheets:
        texts = [[str(value) for value in values] for _, values in sheet.top]
        header, index = find_header(fields, texts)
        if not header.width:
            continue
        names, has_columns = name_columns(texts[index]), header.has_required
        if lacks_header(fields, texts):
            names, index = name_columns([""] * max(map(len, texts))), -1
            has_columns = any(field.column and candidates(field, names) for field in fields)
        if renamed := not has_columns and _renamed(last_read, names):
            old, new = map(repr, renamed)
            source.skip("skip_renamed", 0, sheet=sheet.name, new=new, old=old)
            names = last_read
        top = [_row(sheet, names, *row) for row in sheet.top[index + 1 :]]
        if has_columns or renamed:
            last_read = names
            yield from chain(top, (_row(sheet, names, *row) for row in sheet.rest))
        else:
            prose = sum(any(map(is_prose, values)) for _, values in sheet.top)
            has_texts = prose > (_LINES_OF_NOTES if header.width == 1 else 0)
            others.append((has_texts, sheet.name, names, top))
    if others and not last_read:
        yield from others.pop(others.index(max(others, key=lambda other: other[0])))[3]
    for has_texts, name, names, _ in others:
        cause = missing_column(fields, names)
        if has_texts:
            yield Row(partial(str, name), {}, Words("table_sheet_unread", cause=cause))
        else:
            source.skip("skip_textless_sheet", sheet=name)


def _renamed(before: Sequence[str], names: Sequence[str]) -> tuple[str, str] | None:
    """The old and the new name, if a header is the last one but for words added to one column."""
    if len(before) != len(names):
        return None
    changed = [pair for pair in zip(before, names, strict=True) if pair[0] != pair[1]]
    if len(changed) == 1 and changed[0][1].lower().startswith(f"{changed[0][0].lower()} "):
        return changed[0]
    return None


def _row(sheet: Sheet, names: Sequence[str], number: int, values: Sequence[object]) -> Row:
    cells: dict[str, object] = dict.fromkeys(names, "")
    for position, value in enumerate(values):
        if value != "":
            cells[names[position] if position < len(names) else unnamed(position + 1)] = value
    return Row(lambda: within(sheet.name, numbered("row", number)), cells)
