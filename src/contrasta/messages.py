"""Every sentence shown to a reader, in Spanish and English, from the catalogues in `locales/`.

Beside a `code`, a catalogue may hold `code_one`, which replaces it when `count` is 1, and
`code_cli`, a remedy that names a command or an option, which follows it everywhere but on the desk.
In a template, `{count:,}` groups digits as the language does, and `{names:, }` joins a list.
"""

import json
import tomllib
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, Protocol, Self, get_args

from contrasta.causes import code_of

Language = Literal["es", "en"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


class Coded(Protocol):
    @property
    def code(self) -> str: ...

    @property
    def values(self) -> Mapping[str, object]: ...


class Words(str):
    """English text that keeps its code and values, so that `say` can put it in another language.

    A value may be other `Words`, an error or a list. Formatting it into a string leaves English.
    """

    code: str
    values: dict[str, object]

    def __new__(cls, code: str, /, **values: object) -> Self:
        values = {name: _value(value) for name, value in values.items()}
        words = super().__new__(cls, translate(code, "en", **values))
        words.code, words.values = code, values
        return words

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.code,), self.values

    def __str__(self) -> str:
        """Itself, so that `str(error)` can still be translated."""
        return self


@cache
def catalogue() -> dict[str, dict[Language, str]]:
    """Each message code with its template in each language."""
    return {code: templates for text in _files() for code, templates in _parsed(text).items()}


def translate(code: str, language: Language, /, **values: object) -> str:
    return _filled(code, values, language, commands=True)


def say(message: Coded | str | BaseException, language: Language, *, commands: bool = True) -> str:
    """A message, words or an error in `language`. Plain text stays as it is.

    Without `commands`, the remedies that need a command line are left out.
    """
    if isinstance(message, BaseException):
        message = explain(message)
    if isinstance(message, str) and not isinstance(message, Words):
        return message
    return _filled(message.code, message.values, language, commands)


def explain(error: BaseException) -> str:
    """What an error says: `Words` if it is ours or a common fault, or else its own text."""
    if isinstance(text := str(error), Words):
        return text
    if code := code_of(error):
        return Words(code)
    return getattr(error, "strerror", None) or text or type(error).__name__


def at(where: object, cause: str | BaseException) -> Words:
    """A fault after the name of the file, row or address that has it."""
    return Words("error_at", where=where, cause=cause)


def pack(message: str | BaseException) -> str:
    """Words or an error as text to store, for `unpack`."""
    return json.dumps({"words": _plain(_value(message))})


def unpack(stored: str) -> str:
    """The words that were packed. Text that was stored unpacked stays as it is."""
    try:
        return str(_restored(json.loads(stored)["words"]))
    except (ValueError, TypeError, KeyError):
        return stored


def edited(text: str, change: Callable[[str], str]) -> str:
    """A text with `change` applied to it or, if it is `Words`, to each plain text in its values."""

    def edit(value: object) -> object:
        if isinstance(value, Words):
            return Words(value.code, **{name: edit(inner) for name, inner in value.values.items()})
        if isinstance(value, list):
            return list(map(edit, value))
        return change(value) if isinstance(value, str) else value

    return str(edit(text))


@cache
def _files() -> list[str]:
    files = sorted(Path(__file__).with_name("locales").glob("*.toml"))
    return [file.read_text(encoding="utf-8") for file in files]


_parsed = cache(tomllib.loads)


@cache
def _template(code: str, language: Language, is_one: bool, commands: bool) -> str:
    """Only the catalogues that mention the code are parsed."""
    known = ChainMap(*(_parsed(text) for text in _files() if f"[{code}" in text))
    template: str = known[f"{code}_one" if is_one and f"{code}_one" in known else code][language]
    if commands and (remedy := known.get(f"{code}_cli")):
        template += remedy[language]
    return template


def _filled(code: str, values: Mapping[str, object], language: Language, commands: bool) -> str:
    template = _template(code, language, values.get("count") == 1, commands)
    return template.format_map({k: _shown(v, language, commands) for k, v in values.items()})


def _shown(value: object, language: Language, commands: bool) -> object:
    if isinstance(value, Words) and language == "en" and commands:
        return value
    if isinstance(value, (Words, BaseException)):
        return say(value, language, commands=commands)
    if isinstance(value, list):
        return _Joined(str(_shown(item, language, commands)) for item in value)
    return _SpanishCount(value) if language == "es" and type(value) is int else value


class _Joined(list[str]):
    def __format__(self, separator: str) -> str:
        return separator.join(self)


class _SpanishCount(int):
    def __format__(self, form: str) -> str:
        return super().__format__(form).replace(",", ".")


def _value(value: object) -> object:
    """As pickle and JSON can hold it."""
    if isinstance(value, (Words, int, float)):
        return value
    if isinstance(value, BaseException):
        return explain(value)
    if isinstance(value, list | tuple):
        return list(map(_value, value))
    return str(value)


def _plain(value: object) -> object:
    if isinstance(value, Words):
        values = {name: _plain(inner) for name, inner in value.values.items()}
        return {"code": value.code, "values": values, "text": value}
    return list(map(_plain, value)) if isinstance(value, list) else value


def _restored(data: Any) -> object:
    if not isinstance(data, dict):
        return list(map(_restored, data)) if isinstance(data, list) else data
    try:
        return Words(data["code"], **{name: _restored(v) for name, v in data["values"].items()})
    except (KeyError, ValueError):  # Another version stored it, with a code that this one lacks.
        return data["text"]
