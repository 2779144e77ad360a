"""From a correction to the hoax that it denies, by an edit of each word."""

import re
from collections.abc import Iterable

from contrasta.matching.network import Edit
from contrasta.model.tagging import Floats, word_bounds

_STRAY = 2
_DANGLING = re.compile(r"(?:\s(?:a|al|de|del|en|que|y|como|pero|pese))+$")
OPPOSITES = {
    "sí": "no",
    "ni": "y",
    "ningún": "un",
    "ninguna": "una",
    "ninguno": "uno",
    "nadie": "alguien",
    "nada": "algo",
}


def likeliest(scores: Floats) -> list[Edit]:
    """Each word's best edit, less the stray words that it would keep from within a correction."""
    edits = [Edit(best) for best in scores.argmax(axis=1).tolist()]
    kept = [place for place, edit in enumerate(edits) if edit is not Edit.DROP]
    gaps = (at for at in range(len(kept) - 1, 0, -1) if kept[at] - kept[at - 1] > _STRAY + 1)
    last = next(gaps, 0)
    return edits[: kept[last - 1] + 1] if last and len(kept) - last <= _STRAY < last else edits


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
    return _DANGLING.sub("", "".join(pieces).strip(" ,:;"))
