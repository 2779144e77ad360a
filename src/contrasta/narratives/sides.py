"""Whether a message on a claim asserts it, asks about it, rebuts it or strays from it."""

import heapq
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from contrasta.batches import batched
from contrasta.matching.network import Act
from contrasta.matching.passages import Subject, Terms, terms_of
from contrasta.model.tagging import Floats
from contrasta.narratives.asides import READ_LENGTH, words_in
from contrasta.narratives.models import Models
from contrasta.narratives.narrative import Side

_MAY_REBUT = -0.5
"""The log-odds, by its words, from which a sentence is worth showing to the network."""
_MOST_CUES = 3
_HELD = 0.88
_ON_THE_CLAIM = 0.3
"""The probability below which a message strays. A rating must not reach innocent news."""
_BATCH = 2000
_ANY_CLAIM = "El puente cerrará el lunes."
"""An aside such as "Es un bulo" does the same to any claim that it is added to."""
_NEGATIONS = frozenset({"no", "ni", "nunca", "jamas", "tampoco", "nadie", "ningun", "ninguna"})
_SIDES = {Act.ASSERTS: Side.ASSERTS, Act.QUESTIONS: Side.ASKS, Act.DENIES: Side.REBUTS}


def negations_in(terms: Terms) -> int:
    return sum(token in _NEGATIONS for token in terms.tokens)


class Case(NamedTuple):
    text: str
    claim: str
    copied: str = ""
    """A wording that the text nearly copies, whose answer may serve for both."""


class _View(NamedTuple):
    """A message's lines on a claim, and those that ask or doubt, in the order of the text."""

    on_claim: Terms
    passage: str
    doubts: list[str]


def side_of(text: str, claim: str, models: Models) -> Side:
    return sides_of([Case(text, claim)], models)[0]


def sides_of(cases: Iterable[Case], models: Models, threads: int | None = 1) -> list[Side]:
    sides: list[Side] = []
    for batch in batched(cases, _BATCH):
        readings = [_reading(*case, models) for case in batch]
        pairs = [reading for reading in readings if not isinstance(reading, Side)]
        answers = map(_side, models.matcher.network.compare_all(pairs, threads))
        sides += [reading if isinstance(reading, Side) else next(answers) for reading in readings]
    return sides


def is_opposite(claim: str, other: str, models: Models) -> bool:
    return side_of(claim, other, models) is Side.REBUTS


def _side(acts: Floats) -> Side:
    """A rebuttal often gives the true facts, and so seems to stray."""
    side = _SIDES[max(_SIDES, key=acts.__getitem__)]
    is_on_claim = sum(math.exp(acts[act]) for act in _SIDES) >= _ON_THE_CLAIM
    return side if is_on_claim or side is Side.REBUTS else Side.STRAYS


def _reading(text: str, claim: str, copied: str, models: Models) -> Side | tuple[str, str]:
    """The side if words settle it, or else the claim and the passage to show to the network.

    The network is the costly part, so each question is put to it in a form that others share.
    """
    own, view = terms_of(claim), _view(text, claim, models)
    if not (own.weight and view.passage):
        return Side.ASSERTS
    held = own.weight_of(own.weights.keys() & view.on_claim.weights.keys())
    is_claim = held >= _HELD * max(min(own.weight, view.on_claim.weight), own.weight * _HELD)
    passage = view.passage
    if is_claim and negations_in(view.on_claim) == negations_in(own):
        if not view.doubts:
            return Side.ASSERTS
        if all(line in claim for line in view.doubts):
            return Side.ASKS
        if all(models.asides.log_odds(words_in(line)) > 0 for line in view.doubts):
            claim, passage = _ANY_CLAIM, " ".join([_ANY_CLAIM, *view.doubts])
    elif not view.doubts:
        theirs = _view(copied, claim, models)
        if not theirs.doubts and negations_in(theirs.on_claim) == negations_in(view.on_claim):
            passage = theirs.passage or passage
    return claim, passage


@lru_cache(1024)
def _view(text: str, claim: str, models: Models) -> _View:
    subject = Subject(text[:READ_LENGTH])
    if not subject.lines:
        return _View(terms_of(""), "", [])
    run, _ = subject.closest(terms_of(claim))
    lines = [line.terms.text for line in subject.lines]
    doubts = {
        number: odds
        for number, line in enumerate(lines)
        if (odds := math.inf if "?" in line else models.matcher.rebuttal.log_odds(line))
        > _MAY_REBUT
        and ("?" in line or line not in claim)
    }
    cues = sorted(heapq.nlargest(_MOST_CUES, doubts, doubts.__getitem__))
    return _View(subject.terms(run), subject.words(sorted({*run, *cues})), [lines[n] for n in cues])
