"""What the verdict counts in a text: cues among its tokens, and what the earlier phases found."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contrasta.document import Document, PartLabel, Passage, Question, Span, Wording
from contrasta.text.folding import fold
from contrasta.veracity.advice import unanswered
from contrasta.veracity.cues import CUES
from contrasta.veracity.phrasing import Phrasing

_STEM = re.compile(r"\b[^\W\d]{5}")
ZONES = {
    "wording_titles": (PartLabel.HEADLINE, PartLabel.SUBTITLE),
    "wording_lead": (PartLabel.LEAD,),
    "wording_body": (PartLabel.BODY, PartLabel.CONCLUSION),
}
_STRUCTURE = (*ZONES, "vague_who", "unanswered", "headline_gap")

SIGNALS = {name: cue.direction for name, cue in CUES.items()} | dict.fromkeys(_STRUCTURE, 1)
"""The only way in which more of each signal may count: 1 for fake, -1 for true."""

WEIGHED = ("capitals", "dates", "wording_lead", "unanswered", "headline_gap")
"""Those that training gives a weight. A model folder of format 1 may weigh any of the others."""

# Imaginary usual cases added to each count, so that a short text stays near the usual rate.
_PRIORS = np.array([40 if name in CUES else 3 for name in SIGNALS])


class Sighting(NamedTuple):
    found: int = 0
    out_of: int = 0
    passages: Sequence[Passage] = ()


class Counts(NamedTuple):
    """A row for each text and a column for each of `SIGNALS`."""

    found: NDArray[np.float64]
    out_of: NDArray[np.float64]

    def excess(self, usual: NDArray[np.float64]) -> NDArray[np.float64]:
        """How far each rate is above the usual one, on a scale that tames large rates."""
        rates = (self.found + _PRIORS * usual) / (self.out_of + _PRIORS)
        return np.asarray(np.sqrt(rates) - np.sqrt(usual))


def count_signals(phrasing: Phrasing, sightings: Sequence[dict[str, Sighting]]) -> Counts:
    found, out_of = np.zeros((2, len(sightings), len(SIGNALS)))
    width = len(CUES) + 1
    cues = np.bincount(phrasing.owners * width + phrasing.cues, minlength=len(sightings) * width)
    found[:, : len(CUES)] = cues.reshape(-1, width)[:, :-1]
    out_of[:, : len(CUES)] = phrasing.sizes[:, None]
    for row, sighting in enumerate(sightings):
        for column, name in enumerate(_STRUCTURE if sighting else (), len(CUES)):
            found[row, column], out_of[row, column], _ = sighting.get(name, Sighting())
    return Counts(found, out_of)


def sightings_of(document: Document) -> dict[str, Sighting]:
    """What phases 1 and 2 show, or nothing if the document has not been through them."""
    if not document.parts:
        return {}
    sightings = {
        name: _doubtful([span for span in document.spans if span.part in parts])
        for name, parts in ZONES.items()
    }
    sightings["vague_who"] = _doubtful([s for s in document.spans if s.label is Question.WHO])
    # A message has no headline or lead to speak of, and loses nothing by that.
    parts = {part.label: part for part in document.parts}
    if PartLabel.BODY in parts and PartLabel.HEADLINE in parts:
        headline = parts[PartLabel.HEADLINE]
        lead = parts.get(PartLabel.LEAD, headline)
        sightings["unanswered"] = Sighting(len(unanswered(document)), len(Question), [lead])
        stems = set(_STEM.findall(fold(headline.of(document.text))))
        dropped = stems.difference(_STEM.findall(fold(document.text[headline.end :])))
        sightings["headline_gap"] = Sighting(len(dropped), len(stems), [headline])
    return sightings


def _doubtful(spans: Sequence[Span]) -> Sighting:
    found = [span for span in spans if span.wording is not Wording.RELIABLE]
    found.sort(key=lambda span: span.wording is Wording.PARTIAL)
    return Sighting(len(found), len(spans), found)
