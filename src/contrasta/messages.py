"""Every sentence shown to a reader, in Spanish and English, from the catalogues in `locales/`.

Beside a `code`, a catalogue may hold `code_one`, which replaces it when `count` is 1, and
`code_cli`, a remedy that names a command or an option, which follows it everywhere but on the desk.
In a template, `{count:,}` groups digits as the language does, and `{names:, }` joins a list.
"""

import json
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal, Protocol, Self, get_args

from contrasta.causes import code_of

Language = Literal["es", "en"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_SPANISH_DIGITS = str.maketrans(",.", ".,")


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
    files = sorted(Path(__file__).with_name("locales").glob("*.toml"))
    return {
        code: templates
        for file in files
        for code, templates in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def translate(code: str, language: Language, /, **values: object) -> str:
    return _Voice(language, commands=True).fill(code, values)


def say(message: Coded | str | BaseException, language: Language, *, commands: bool = True) -> str:
    """A message, words or an error in `language`. Plain text stays as it is.

    Without `commands`, the remedies that need a command line are left out.
    """
    if isinstance(message, BaseException):
        message = explain(message)
    if isinstance(message, str) and not isinstance(message, Words):
        return message
    return _Voice(language, commands).fill(message.code, message.values)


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


class _Voice(Formatter):
    def __init__(self, language: Language, commands: bool) -> None:
        self._language = language
        self._commands = commands

    def fill(self, code: str, values: Mapping[str, object]) -> str:
        known = catalogue()
        is_one = values.get("count") == 1 and f"{code}_one" in known
        template = known[f"{code}_one" if is_one else code][self._language]
        if self._commands and (remedy := known.get(f"{code}_cli")):
            template += remedy[self._language]
        return self.vformat(template, (), values)

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Words | BaseException):
            return say(value, self._language, commands=self._commands)
        if isinstance(value, list):
            return format_spec.join(self.format_field(item, "") for item in value)
        text = format(value, format_spec)
        is_number = format_spec and isinstance(value, int | float)
        return text.translate(_SPANISH_DIGITS) if is_number and self._language == "es" else text


def _value(value: object) -> object:
    """As pickle and JSON can hold it."""
    if isinstance(value, BaseException):
        return explain(value)
    if isinstance(value, list | tuple):
        return list(map(_value, value))
    return value if isinstance(value, int | float) else str(value)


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
