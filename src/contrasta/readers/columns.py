"""Which column of a table holds which field."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from contrasta.messages import Words

LONGEST_NAME = 120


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
    hint: str = ""
    """A pattern that picks the first such column, if none has one of the field's names."""


class Row(NamedTuple):
    """A row as its format gives it, or the reason why it cannot be read."""

    place: Callable[[], str]
    """Gives "line 3" or "sheet 'Marzo', row 3", which only a fault is worth wording."""
    cells: Mapping[str, object]
    error: str = ""


@dataclass(frozen=True, slots=True)
class NoValue:
    """A cell that should have a value and has none, such as a formula that failed."""

    shown: str
    cause: str
    """A message's code."""

    def __str__(self) -> str:
        return self.shown


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """A name without case, accents, punctuation or the number that tells it from its twin."""
    return re.sub(r" \(\d+\)$|[\W_]", "", unicodedata.normalize("NFKD", name).lower())


def candidates(field: Field, names: Collection[str]) -> list[str]:
    """The columns that may hold a field, the likeliest first. Its own name beats any other."""
    if field.column and field.column in names:
        return [field.column]
    plain = [(_plain(name), name) for name in names if len(name) <= LONGEST_NAME]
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
    for field in fields:
        if field.hint and field.name not in columns:
            free = (name for name in names if name not in columns.values())
            if hinted := next((name for name in free if _fits(field.hint, name)), None):
                columns[field.name] = hinted
    return columns


def _fits(hint: str, name: str) -> bool:
    words = re.findall(r"[^\W_]+", name[:LONGEST_NAME].lower())
    return bool(re.fullmatch(hint, " ".join(words)))


def missing_column(fields: Sequence[Field], names: Sequence[str]) -> str:
    """Why a table with these columns lacks the first required field that it does lack."""
    found = match_columns(tuple(fields), tuple(names))
    field = next(field for field in fields if field.required and field.name not in found)
    several = candidates(field, names)
    listed = ", ".join(repr(name[:40]) for name in (several or names)[:30])
    remedy = (
        Words("table_pick", option=field.option)
        if field.option
        else Words("table_name_one", name=repr(field.name))
    )
    if several:
        return Words("table_several", field=field.name, listed=listed, remedy=remedy)
    if field.option and all(name == unnamed(n) for n, name in enumerate(names, 1)):
        return Words("table_no_header", listed=listed, remedy=remedy)
    name = repr(field.column or field.name)
    return Words("table_no_column", name=name, listed=listed, remedy=remedy)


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
