"""The five ratings that a desk offers. They are stored as codes, and shown in either language."""

from functools import cache
from typing import Literal, get_args

from contrasta.messages import LANGUAGES, Language, translate

Code = Literal["false", "misleading", "missing_context", "satire", "true"]
CODES: tuple[Code, ...] = get_args(Code)


def code_of(rating: str) -> Code | None:
    """The code of a rating that is one of the five, by its code or its name in any language."""
    return _by_name().get(rating.casefold())


def label(rating: str, language: Language) -> str:
    """One of the five in the reader's language. Any other rating stays as it was written."""
    code = code_of(rating)
    return translate(f"rating_{code}", language) if code else rating


@cache
def _by_name() -> dict[str, Code]:
    return {
        name.casefold(): code
        for code in CODES
        for name in (code, *(translate(f"rating_{code}", language) for language in LANGUAGES))
    }
