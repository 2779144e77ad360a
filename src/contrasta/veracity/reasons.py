"""The terms of a verdict's sum as reasons, each with the passages behind it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from contrasta.document import Document, Message, Passage, Reason
from contrasta.veracity.cues import CUES
from contrasta.veracity.phrasing import Tokens
from contrasta.veracity.signals import SIGNALS, Sighting
from contrasta.veracity.tokens import TOKEN

_WORDS = re.compile(r"[#@]?\w(?:.*\w)?", re.DOTALL)
_MAX_REASONS = 5
_MIN_WEIGHT = 0.1
_MIN_CUE_WEIGHT = 0.03
_MAX_PASSAGES = 5
_WINDOW = 6
_SHORT_TEXT_TOKENS = 25


class Seen(NamedTuple):
    """What can be pointed at in a text that has been through the earlier phases."""

    text: str
    passages: Mapping[str, Sequence[Passage]]
    """Where each signal is."""
    cues: Mapping[str, float]
    """How much of the phrasing's log-odds the words of each cue add."""
    extremes: tuple[Passage, Passage]
    """The runs of words that pull the phrasing furthest down, and up."""


def reasons_for(shares: Sequence[float], tokens: int, seen: Seen | None) -> list[Reason]:
    """`shares` are the log-odds that phrasing, tone and then each signal add."""
    phrasing, tone, *signals = shares
    rest = phrasing + tone
    reasons = []
    for share, (name, direction) in zip(signals, SIGNALS.items(), strict=True):
        pull = seen.cues.get(name, 0.0) if seen else 0.0
        if pull * direction >= _MIN_CUE_WEIGHT and share * direction >= 0:
            share, rest = share + pull, rest - pull
        elif abs(share) < _MIN_WEIGHT:
            continue
        # There is no passage to show for a lack of something.
        high = share * direction > 0
        where = seen.passages.get(name, ())[:_MAX_PASSAGES] if seen and high else ()
        message = Message(f"style_{name}_{'high' if high else 'low'}")
        reasons.append(
            Reason(message, round(share, 3), tuple(Passage(p.start, p.end) for p in where))
        )
    reasons.sort(key=lambda reason: -abs(reason.weight))
    rest += sum(reason.weight for reason in reasons[_MAX_REASONS - 1 :])
    del reasons[_MAX_REASONS - 1 :]
    if abs(rest) >= _MIN_WEIGHT:
        reasons.append(_of_phrasing(rest, seen))
    if tokens < _SHORT_TEXT_TOKENS:
        reasons.append(Reason(Message("style_short")))
    return reasons or [Reason(Message("style_plain"))]


def seen_in(document: Document, sightings: Mapping[str, Sighting], tokens: Tokens) -> Seen | None:
    if not len(tokens.pulls):
        return None
    bounds = np.array([match.span() for match in TOKEN.finditer(document.text)])[tokens.positions]
    passages = {name: sighting.passages for name, sighting in sightings.items()}
    for index, name in enumerate(CUES):
        passages[name] = [
            Passage(*at) for at in bounds[tokens.cues == index][:_MAX_PASSAGES].tolist()
        ]
    by_cue = np.bincount(tokens.cues, tokens.pulls, len(CUES)).tolist()

    # A run starts at any token, and stops early at the end of its sentence.
    ends = np.array([sentence.end for sentence in document.sentences])
    owners = np.searchsorted(ends, bounds[:, 0], side="right")
    firsts = np.arange(len(owners))
    lasts = np.minimum(firsts + _WINDOW, np.searchsorted(owners, owners, side="right")) - 1
    totals = np.concatenate([[0], np.cumsum(tokens.pulls)])
    runs = totals[lasts + 1] - totals[firsts]
    low, high = (
        Passage(int(bounds[at, 0]), int(bounds[lasts[at], 1]))
        for at in (runs.argmin(), runs.argmax())
    )
    return Seen(document.text, passages, dict(zip(CUES, by_cue, strict=False)), (low, high))


def _citable(run: Passage, text: str) -> Passage:
    """The run from its first word to its last, without the stray marks around them."""
    words = _WORDS.search(text, run.start, run.end)
    return Passage(*words.span()) if words else run


def _of_phrasing(share: float, seen: Seen | None) -> Reason:
    """What the cues leave of the phrasing, with the tone."""
    side = "high" if share > 0 else "low"
    if seen is None:
        return Reason(Message(f"style_phrasing_{side}"), round(share, 3))
    passage = _citable(seen.extremes[share > 0], seen.text)
    words = " ".join(passage.of(seen.text).split())[:120]
    return Reason(Message(f"style_words_{side}", {"words": words}), round(share, 3), (passage,))
