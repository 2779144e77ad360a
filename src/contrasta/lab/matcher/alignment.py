"""From a headline and the hoax that it denies, to the edit of each word."""

from difflib import SequenceMatcher

from contrasta.matching.hoaxes import OPPOSITES
from contrasta.matching.network import Edit
from contrasta.model.tagging import word_bounds


def edits_between(headline: str, hoax: str) -> list[Edit] | None:
    """None if the hoax has words that no edit of the headline gives."""
    old, new = (
        [text[start:end].lower() for start, end in word_bounds(text).tolist()]
        for text in (headline, hoax)
    )
    edits = [Edit.DROP] * len(old)
    for change, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if change == "equal" and edits[start : start + 1] != [Edit.NEGATE]:
            edits[start:end] = [Edit.KEEP] * (end - start)
        elif change == "equal":
            edits[start + 1 : end] = [Edit.KEEP] * (end - start - 1)
        for word in filter(str.isalnum, new[first:last] if change != "equal" else ()):
            flips = (at for at in range(start, end) if OPPOSITES.get(old[at]) == word)
            if (at := next(flips, None)) is not None:
                edits[at], start = Edit.FLIP, at + 1
            elif word == "no" and end < len(old):
                edits[end] = Edit.NEGATE
            else:
                return None
    return edits
