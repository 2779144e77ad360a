"""Which column of a table holds which field, and which row is the header."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

HEADER_ROWS = 50
"""How far down a table its header may be."""

_LONGEST_NAME = 120


@dataclass(frozen=True, slots=True)
class Field:
    """Something to read from each row. Case, accents and punctuation do not count in a name."""

    name: str
    spellings: str = ""
    """Other names for its column, separated by commas, the likeliest first."""
    required: bool = False
    """Whether a table must have the column, and each row a value in it."""
    is_date: bool = False
    """Whether to give its values as YYYY-MM-DD, where they can be read as dates."""
    option: str = ""
    """The command-line option that picks its column, for error messages."""
    column: str | None = None
    """The column that the user picked."""
    stand_in: str = ""
    """Another field that is enough when this required one is absent."""


class Row(NamedTuple):
    """A row as its format gives it, or the reason why it cannot be read."""

    line: int
    cells: Mapping[str, object]
    error: str = ""


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name[:_LONGEST_NAME]).lower())


@lru_cache(maxsize=256)
def candidates(field: Field, names: tuple[str, ...]) -> list[str]:
    """The columns that may hold a field, the likeliest first. Its own name beats any other."""
    if field.column in names:
        return [field.column]
    plain = [(_plain(name), name) for name in names]
    own = [name for key, name in plain if key == _plain(field.column or field.name)]
    if own or field.column:
        return own
    spellings = filter(None, map(_plain, field.spellings.split(",")))
    return [name for spelling in spellings for key, name in plain if key == spelling]


@lru_cache(maxsize=256)
def match_columns(fields: tuple[Field, ...], names: tuple[str, ...]) -> dict[str, str]:
    """Each field's column. A required field gets none rather than a guess between several."""
    columns: dict[str, str] = {}
    for field in sorted(fields, key=lambda field: not field.column):
        found = [name for name in candidates(field, names) if name not in columns.values()]
        if len(found) == 1 or (found and not field.required):
            columns[field.name] = found[0]
    return columns


def header_score(fields: Sequence[Field], cells: Sequence[str]) -> int:
    """How much a row looks like the header: 0 if it names no field."""
    if any(len(cell) > _LONGEST_NAME for cell in cells):
        return 0
    names = tuple(cell.strip() for cell in cells)
    return sum(2 if field.required else 1 for field in fields if candidates(field, names))


def find_header(fields: Sequence[Field], rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The header's score and index among a table's first rows, below any title or notes."""
    scores = [header_score(fields, row) for row in rows]
    if any(scores):
        return max(scores), scores.index(max(scores))
    widths = [sum(1 for cell in row if cell.strip()) for row in rows]
    return 0, widths.index(max(widths)) if widths else 0


def name_columns(header: Iterable[str]) -> list[str]:
    """A distinct name for each column. One with an empty header goes by its position."""
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = cell.strip() or unnamed(position)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def unnamed(position: int) -> str:
    return f"column {position}"
