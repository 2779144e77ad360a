"""Every sentence shown to a reader, in Spanish and English, from the catalogues in `locales/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from contrasta.document import Message

Language = Literal["es", "en"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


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
    return catalogue()[code][language].format(**values)


def say(message: Message, language: Language) -> str:
    return translate(message.code, language, **message.values)
