"""A text as the verdict reads it: blind to who and what it names, its figures and its layout."""

import re
from collections.abc import Container

from contrasta.structure.lexicon import EMOJI, LINK

NAME, NUMBER, SHOUT = "<name>", "<number>", "<shout>"

TOKEN = re.compile(
    rf"""
    {LINK.pattern} | \*URL\*
    | [^\W\d_]+
    | (?:\d|\*NUMBER\*)+ (?:[.,:](?:\d|\*NUMBER\*)+)*    # FakeDeS masks numbers and links so
    | [#@]\w+ | !+ | \?+ | \.{{2,}} | \S
    """,
    re.VERBOSE,
)

# Outlets differ in typography, which must not give the outlet away.
_MARKS = {
    **dict.fromkeys("\"“”«»'‘’„`´", '"'),
    **dict.fromkeys("-–—―", "-"),
    **dict.fromkeys("([", "("),
    **dict.fromkeys(")]", ")"),
    "…": "...",
}
_INSIDE_SENTENCE = frozenset((",", ";", "(", ")", NAME, NUMBER))
_LONGEST_ACRONYM = 4
_LONGEST_WORD = 30


def mask(tokens: list[str], common: Container[str]) -> list[str]:
    """One symbol for each token. `common` holds the words known to be written in lower case.

    A word in capitals keeps them, as a prefix. Each word of a name gives `NAME`.
    """
    symbols: list[str] = []
    before = "."
    for index, token in enumerate(tokens):
        if token.islower() and token.isalpha():
            symbol = token[:_LONGEST_WORD]
        elif not token.isalpha():
            symbol = _sign(token)
        elif (word := token.lower()) == token:  # a script without capitals
            symbol = word[:_LONGEST_WORD]
        elif word not in common:
            symbol = NAME
        elif len(token) > 1 and token.isupper():
            symbol = SHOUT + word if _shouted(tokens, index) else NAME
        else:
            symbol = NAME if before in _INSIDE_SENTENCE or before[-1].isalpha() else word
        symbols.append(symbol)
        before = symbol
    return symbols


def _shouted(tokens: list[str], index: int) -> bool:
    """A short word in capitals among ordinary ones is an acronym."""
    around = tokens[max(0, index - 1) : index + 2]
    return len(tokens[index]) > _LONGEST_ACRONYM or sum(map(str.isupper, around)) > 1


def _sign(token: str) -> str:
    if token[0].isdigit() or token.startswith("*N"):
        return NUMBER
    if len(token) == 1:
        return "<emoji>" if EMOJI.match(token) else _MARKS.get(token, token)
    if token[0] in "!?":
        return token[:2]
    return {".": "...", "#": "<hashtag>", "@": NAME}.get(token[0], "<link>")
