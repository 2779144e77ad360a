"""What the verdict counts in a text: cues among its tokens, and what the earlier phases found."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from contrasta.document import Document, PartLabel, Passage, Question, Span, Wording
from contrasta.structure.lexicon import fold
from contrasta.veracity.advice import unanswered
from contrasta.veracity.cues import CUES
from contrasta.veracity.phrasing import Phrasing

_PRIOR_TOKENS = 40
_PRIOR_SPANS = 4
_STEM = re.compile(r"\b[^\W\d]{5}")
_ZONES = {
    "wording_titles": (PartLabel.HEADLINE, PartLabel.SUBTITLE),
    "wording_lead": (PartLabel.LEAD,),
    "wording_body": (PartLabel.BODY, PartLabel.CONCLUSION),
}

DIRECTIONS = {
    **{name: cue.direction for name, cue in CUES.items()},
    **dict.fromkeys((*_ZONES, "vague_who", "unanswered", "headline_gap"), 1),
}
"""The only way in which more of each signal may count: 1 for fake, -1 for true."""


class Count(NamedTuple):
    found: int
    out_of: int
    prior: int
    """How many imaginary, usual cases to add, so that a short text stays near the usual rate."""
    passages: Sequence[Passage] = ()

    def excess(self, usual: float) -> float:
        """How far the rate is above the usual one, on a scale that tames large rates."""
        rate = (self.found + self.prior * usual) / (self.out_of + self.prior)
        return math.sqrt(rate) - math.sqrt(usual)


def cue_counts(phrasing: Phrasing) -> dict[str, Count]:
    found = np.bincount(phrasing.cues, minlength=len(CUES)).tolist()
    return {name: Count(found[i], len(phrasing.cues), _PRIOR_TOKENS) for i, name in enumerate(CUES)}


def structure_counts(document: Document) -> dict[str, Count]:
    counts = {
        name: _doubtful([span for span in document.spans if span.part in parts])
        for name, parts in _ZONES.items()
    }
    counts["vague_who"] = _doubtful([s for s in document.spans if s.label is Question.WHO])
    # A message has no lead to speak of, and loses nothing by that.
    parts = {part.label: part for part in document.parts}
    counts["unanswered"] = counts["headline_gap"] = Count(0, 0, 1)
    if PartLabel.BODY in parts and PartLabel.HEADLINE in parts:
        headline = parts[PartLabel.HEADLINE]
        lead = parts.get(PartLabel.LEAD, headline)
        counts["unanswered"] = Count(len(unanswered(document)), len(Question), 1, [lead])
        stems = set(_STEM.findall(fold(headline.of(document.text))))
        rest = fold(document.text[headline.end :])
        counts["headline_gap"] = Count(sum(s not in rest for s in stems), len(stems), 2, [headline])
    return counts


def _doubtful(spans: Sequence[Span]) -> Count:
    found = [span for span in spans if span.wording is not Wording.RELIABLE]
    found.sort(key=lambda span: span.wording is Wording.PARTIAL)
    return Count(len(found), len(spans), _PRIOR_SPANS, found)
