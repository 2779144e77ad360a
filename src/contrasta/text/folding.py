"""Text without case or accents, and the patterns that are matched against it."""

import re
import unicodedata
from collections.abc import Sequence

from contrasta.document import Passage

EMOJI = re.compile("[\u203c\u2049\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
LINK = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+")

_PLAIN = {code: unicodedata.normalize("NFD", chr(code))[0].lower() for code in range(0x250)}
_PLAIN_BYTES = bytes(ord(_PLAIN[code]) for code in range(256))


def fold(text: str) -> str:
    """Latin letters in lower case and without accents. Offsets stay the same."""
    try:
        # Most Spanish fits in bytes, which translate many times faster.
        return text.encode("latin-1").translate(_PLAIN_BYTES).decode("latin-1")
    except UnicodeEncodeError:
        return text.translate(_PLAIN)


def blanked(text: str, passages: Sequence[Passage]) -> str:
    """Spaces in place of those passages. Offsets stay the same."""
    if not passages:
        return text
    letters = list(text)
    for passage in passages:
        letters[passage.start : passage.end] = " " * (passage.end - passage.start)
    return "".join(letters)


def any_of(alternatives: str) -> re.Pattern[str]:
    """A pattern for whole words or phrases, separated by `|` or line ends."""
    choices = "|".join(line.strip() for line in alternatives.strip().splitlines())
    return re.compile(rf"\b(?:{choices})\b".replace(" ", r"\s+"))
