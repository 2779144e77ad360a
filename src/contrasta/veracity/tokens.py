"""A text as the verdict reads it: blind to who and what it names, its figures and its layout."""

import re
from collections.abc import Container
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from contrasta.model.tagging import Ints
from contrasta.text.folding import EMOJI, LINK

NAME, NUMBER, SHOUT = "<name>", "<number>", "<shout>"

# FakeDeS has *NUMBER* and *URL* in place of figures and links. No token spans white space.
TOKEN = re.compile(
    rf"""
    {LINK.pattern} | \*URL\*
    | [^\W\d_]+
    | (?:\d|\*NUMBER\*)+ (?:[.,:](?:\d|\*NUMBER\*)+)*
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
_LONGEST_ACRONYM = 4
_LONGEST_WORD = 30


class Trait(IntFlag):
    """What is needed, besides its neighbours, to tell whether a token is a name."""

    NAME = 1
    CAPITALISED = 2
    """An ordinary word if it opens a sentence, and otherwise a name."""
    ACRONYM = 4
    """A short word in capitals: shouted among other capitals, and otherwise a name."""
    UPPER = 8
    MID_SENTENCE = 16
    """The token after this one does not open a sentence."""


def symbol_of(token: str, common: Container[str]) -> tuple[str, int]:
    """What stands for a token unless it is a name, and its traits.

    `common` holds the words known to be written in lower case.
    """
    if not token.isalpha():
        sign = _sign(token)
        if sign == NAME:
            return sign, Trait.NAME | Trait.MID_SENTENCE
        return sign, Trait.MID_SENTENCE if sign in (",", ";", "(", ")", NUMBER) else 0
    word = token.lower()
    if word == token:
        return word[:_LONGEST_WORD], Trait.MID_SENTENCE
    traits = Trait.MID_SENTENCE | (Trait.UPPER if token.isupper() else 0)
    if word not in common:
        return NAME, traits | Trait.NAME
    if len(token) == 1 or not token.isupper():
        return word, traits | Trait.CAPITALISED
    return SHOUT + word, traits | (Trait.ACRONYM if len(token) <= _LONGEST_ACRONYM else 0)


def are_names(traits: Ints) -> NDArray[np.bool_]:
    """For a run of tokens that opens and closes with a full stop."""
    before, own, after = traits[:-2], traits[1:-1], traits[2:]
    names = np.zeros(len(traits), np.bool_)
    names[1:-1] = (
        _has(own, Trait.NAME)
        | (_has(own, Trait.CAPITALISED) & _has(before, Trait.MID_SENTENCE))
        | (_has(own, Trait.ACRONYM) & ~_has(before | after, Trait.UPPER))
    )
    return names


def _has(traits: Ints, trait: Trait) -> NDArray[np.bool_]:
    return (traits & int(trait)).astype(np.bool_)


def _sign(token: str) -> str:
    if token[0].isdigit() or token.startswith("*N"):
        return NUMBER
    if len(token) == 1:
        return "<emoji>" if EMOJI.match(token) else _MARKS.get(token, token)
    if token[0] in "!?":
        return token[:2]
    if LINK.match(token) or token == "*URL*":
        return "<link>"
    return {".": "...", "#": "<hashtag>", "@": NAME}.get(token[0], NUMBER)
