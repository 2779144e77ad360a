"""The terms of a verdict's sum as reasons, each with the passages behind it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from contrasta.document import Document, Message, Passage, Reason
from contrasta.veracity.cues import CUES
from contrasta.veracity.phrasing import Tokens
from contrasta.veracity.signals import SIGNALS, Sighting
from contrasta.veracity.tokens import TOKEN

_MAX_REASONS = 5
_MIN_WEIGHT = 0.1
_MAX_PASSAGES = 5
_TELLING_SENTENCES = 2
_SHORT_TEXT_TOKENS = 25

_SCORES = ("phrasing", "tone")
_DIRECTIONS = dict.fromkeys(_SCORES, 1) | SIGNALS
_MESSAGES = {
    (name, high): Message(f"style_{name}_{'high' if high else 'low'}")
    for name in _DIRECTIONS
    for high in (True, False)
}

Passages = Mapping[str, Sequence[Passage]]


def reasons_for(
    shares: Sequence[float], tokens: int, denial: bool, passages: Passages
) -> list[Reason]:
    """`shares` are the log-odds that phrasing, tone and then each signal, add."""
    telling = [
        pair for pair in zip(shares, _DIRECTIONS, strict=True) if abs(pair[0]) >= _MIN_WEIGHT
    ]
    telling.sort(key=lambda pair: -abs(pair[0]))
    reasons = []
    for share, name in telling[:_MAX_REASONS]:
        high = share * _DIRECTIONS[name] > 0
        # There is no passage to show for a lack of something.
        seen = passages.get(name, ())[:_MAX_PASSAGES] if high or name in _SCORES else ()
        where = tuple([Passage(passage.start, passage.end) for passage in seen])
        reasons.append(Reason(_MESSAGES[name, high], round(share, 3), where))
    if denial and sum(shares) > 0:
        reasons.append(Reason(Message("style_denial")))
    if tokens < _SHORT_TEXT_TOKENS:
        reasons.append(Reason(Message("style_short")))
    return reasons or [Reason(Message("style_plain"))]


def passages_of(
    document: Document, sightings: Mapping[str, Sighting], tokens: Tokens, tone: NDArray[np.float64]
) -> Passages:
    """Where each signal was seen, and the sentences that drive the phrasing and the tone."""
    bounds = np.array([match.span() for match in TOKEN.finditer(document.text)])[tokens.positions]
    sentences = document.sentences
    owner = np.searchsorted([sentence.end for sentence in sentences], bounds[:, 0], side="right")
    seen = {name: sighting.passages for name, sighting in sightings.items()}
    for name, pulls in zip(_SCORES, (np.bincount(owner, tokens.pulls), tone), strict=True):
        along = pulls * np.sign(pulls.sum())
        seen[name] = [sentences[i] for i in np.argsort(-along)[:_TELLING_SENTENCES] if along[i] > 0]
    for index, name in enumerate(CUES):
        seen[name] = [Passage(*at) for at in bounds[tokens.cues == index][:_MAX_PASSAGES].tolist()]
    return seen
