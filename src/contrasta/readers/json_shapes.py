"""Where the rows are in a JSON object that holds a whole table, or several."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from contrasta.readers.columns import LONGEST_NAME, Field, candidates
from contrasta.readers.headers import is_prose
from contrasta.readers.places import numbered, within

# Beside one of these, "message" is a service's word to its caller.
_OF_A_RESPONSE = Field(
    "", "data, datos, results, resultados, items, rows, records, status, code, success, ok"
)
_PLURAL = Field("", "texts, textos, messages, mensajes, noticias, posts, tweets, tuits")
_own_columns = lru_cache(maxsize=256)(candidates)


def rows_in(value: dict[str, Any], main: Field) -> Iterator[tuple[str, Any]]:
    """Each row inside an object, with its path. There is none if the object is itself a row."""
    own = _own_columns(main, tuple(value))
    if own and not _is_nested(value[own[0]]) and not _is_response(value, own[0]):
        return
    # An article under a name that is not known must not give way to its readers' comments.
    if not (own or main.column) and any(map(_is_long, value.values())):
        return
    tables = list(_tables(value, main, ""))
    has_main = [any(_has(row, main) for row in rows) for _, rows in tables]
    if own and not any(has_main):
        return
    for (path, rows), is_wanted in zip(tables, has_main, strict=True):
        # Texts under another name are given too, and become errors that list their columns.
        if is_wanted or any(map(_holds_prose, rows)):
            for number, row in enumerate(rows, 1):
                yield within(path and repr(path[:80]), numbered("item", number)), row


def _tables(value: dict[str, Any], main: Field, path: str) -> Iterator[tuple[str, list[Any]]]:
    if rows := _as_pandas_writes(value, main):
        yield path, rows
        return
    for key, inner in value.items():
        name = f"{path}.{key}".removeprefix(".")
        if isinstance(inner, list):
            if candidates(_PLURAL, [key]):
                inner = [
                    {main.column or main.name: row} if isinstance(row, str) else row
                    for row in inner
                ]
            if not _is_styled_text(inner, key, main):
                yield name, inner
        elif isinstance(inner, dict):
            is_row = _has(inner, main) and not any(rows_in(inner, main))
            yield from [(name, [inner])] if is_row else _tables(inner, main, name)


def _as_pandas_writes(value: dict[str, Any], main: Field) -> list[dict[str, Any]]:
    """The rows of a table that is given by columns, or as its header and its cells."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and _all(data, list):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns = list(value.values())
    if not candidates(main, value):
        return []
    if _all(columns, dict) and all(key.isdigit() for column in columns for key in column):
        keys = dict.fromkeys(key for column in columns for key in column)
        return [{name: value[name].get(key) for name in value} for key in keys]
    if len(columns) > 1 and _all(columns, list) and len(set(map(len, columns))) == 1:
        rows = [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
        return rows if all(not _is_nested(row[candidates(main, value)[0]]) for row in rows) else []
    return []


def _is_response(value: dict[str, Any], own: str) -> bool:
    return own.lower() in ("message", "mensaje") and bool(candidates(_OF_A_RESPONSE, value))


def _is_styled_text(pieces: list[Any], key: str, main: Field) -> bool:
    """Whether a list is one text, in paragraphs or in runs of different styles."""
    is_singular = candidates(main, [key]) and not candidates(_PLURAL, [key])
    return bool(is_singular) and not any(isinstance(p, dict) and "type" not in p for p in pieces)


def _has(row: Any, main: Field) -> bool:
    return isinstance(row, dict) and bool(candidates(main, row))


def _holds_prose(row: Any) -> bool:
    return isinstance(row, dict) and any(map(is_prose, row.values()))


def _is_long(value: Any) -> bool:
    return isinstance(value, str) and len(value) > LONGEST_NAME


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict | list)


def _all(values: list[Any], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)
