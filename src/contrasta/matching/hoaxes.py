"""From a correction to the hoax that it denies, by an edit of each word."""

from collections.abc import Iterable

from contrasta.matching.network import Edit
from contrasta.model.tagging import word_bounds

OPPOSITES = {
    "sí": "no",
    "ni": "y",
    "ningún": "un",
    "ninguna": "una",
    "ninguno": "uno",
    "nadie": "alguien",
    "nada": "algo",
}


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The words that the edits leave, spaced as they were. Words past the last edit go."""
    pieces, space = [], False
    for (start, end), edit in zip(word_bounds(text).tolist(), edits, strict=False):
        word = text[start:end]
        space = space or text[start - 1 : start].isspace()
        if edit is Edit.FLIP:
            word = OPPOSITES.get(word.lower(), word)
        elif edit is Edit.NEGATE:
            word = f"no {word}"
        if edit is not Edit.DROP:
            pieces.append(" " * (space and word not in ",.:;") + word)
            space = False
    return "".join(pieces).strip(" ,:;")
