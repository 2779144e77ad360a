"""Which column of a table holds which field, and which row is the header."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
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
    """Other names for its column, separated by commas. Those after a `;` are a last resort."""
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


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """A name without case, accents, punctuation or the number that tells it from its twin."""
    return re.sub(r" \(\d+\)$|[\W_]", "", unicodedata.normalize("NFKD", name).lower())


def candidates(field: Field, names: Collection[str]) -> list[str]:
    """The columns that may hold a field, the likeliest first. Its own name beats any other."""
    if field.column and field.column in names:
        return [field.column]
    plain = [(_plain(name), name) for name in names if len(name) <= _LONGEST_NAME]
    for tier in _tiers(field):
        if found := sorted((tier[key], name) for key, name in plain if key in tier):
            return [name for _, name in found]
    return []


@lru_cache(maxsize=64)
def _tiers(field: Field) -> list[dict[str, int]]:
    if field.column:
        return [{_plain(field.column): 0}]
    tiers = f"{field.name};{field.spellings}".split(";")
    keys = (filter(None, map(_plain, tier.split(","))) for tier in tiers)
    return [{key: rank for rank, key in enumerate(tier)} for tier in keys]


@lru_cache(maxsize=256)
def match_columns(fields: tuple[Field, ...], names: tuple[str, ...]) -> dict[str, str]:
    """Each field's column. A required field gets none rather than a guess between several."""
    columns: dict[str, str] = {}
    for field in sorted(fields, key=lambda field: not field.column):
        found = [name for name in candidates(field, names) if name not in columns.values()]
        if len(found) == 1 or (found and not field.required):
            columns[field.name] = found[0]
    return columns


class Header(NamedTuple):
    """A row that may be the header. Of two, the greater is the likelier."""

    has_required: bool
    fields_named: int
    width: int


def find_header(fields: Sequence[Field], rows: Sequence[Sequence[str]]) -> tuple[Header, int]:
    """The header and its index among a table's first rows, below any title or notes."""
    best, best_index = Header(False, 0, 0), 0
    for index, row in enumerate(rows):
        names = [name for cell in row if (name := cell.strip())]
        is_prose = any(len(name) > _LONGEST_NAME for name in names)
        named = [] if is_prose else [field for field in fields if candidates(field, names)]
        header = Header(any(field.required for field in named), len(named), len(names))
        # A data row may hold words such as "texto" too, but it is no wider than its header.
        if header > best and (header.width > best.width or not best.has_required):
            best, best_index = header, index
    return best, best_index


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
