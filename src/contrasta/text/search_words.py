"""The words that the desk finds an item by, and the full-text query for what somebody types."""

import re

from contrasta.messages import LANGUAGES
from contrasta.text.folding import fold
from contrasta.text.rating_codes import label

_WORD = re.compile(r"[^\W_]+")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,\s])\d{3}(?:\1\d{3})*(?!\d)")
_NUMBER_ENDINGS = (("s", ""), ("es", ""), ("ces", "z"), ("z", "ces"))


def indexed(*texts: str, rating: str = "") -> str:
    """Each word once. A figure such as 5.000 is also there as 5000."""
    text = " | ".join([*texts, *(label(rating, language) for language in LANGUAGES)])
    return " ".join(dict.fromkeys([*words_in(text), *words_in(_ungrouped(text))]))


def query(typed: str) -> str:
    """Every word must occur: as the beginning of one, or in its singular or plural."""
    return " AND ".join(f"({' OR '.join(_forms(word))})" for word in words_in(_ungrouped(typed)))


def words_in(text: str) -> list[str]:
    return _WORD.findall(fold(text).lower())


def _ungrouped(text: str) -> str:
    return _GROUPED.sub(lambda figure: figure[0].replace(figure[1], ""), text)


def _forms(word: str) -> list[str]:
    # A letter or two would begin most of the index, and 500 is not 5000.
    if len(word) < 3 or word.isdecimal():
        return [f'"{word}"']
    others = (word.removesuffix(old) + new for old, new in _NUMBER_ENDINGS if word.endswith(old))
    return [f'"{word}"*', *(f'"{other}"' for other in others if len(other) > 2)]
