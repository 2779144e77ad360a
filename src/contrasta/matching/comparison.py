"""From a text and some fact-checks' claims to the probabilities of what it does with each."""

import heapq
import json
import math
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from contrasta.matching.likeness import differences, likeness
from contrasta.matching.network import Act, Network
from contrasta.matching.passages import Subject, terms_of
from contrasta.matching.scorers import Features, Layered, Linear
from contrasta.model.folder import MATCHER, read_manifest
from contrasta.model.odds import probability
from contrasta.model.rebuttal import Rebuttal
from contrasta.model.runtime import mapper
from contrasta.model.tagging import Floats

WEIGHTS = "weights.json"

_LOCATED_BY_WORDS = 0.3
_CLOSE, _HOPE = 0.65, 0.012
"""A cosine that few passages reach, and what a claim must get with it."""
_CONTEXT_LENGTH = 520
_REBUTS = 0.7
_LONG = 10
"""Lines in a text that is an article."""

_loading = threading.Lock()


class Models:
    """A matcher's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.network = Network(folder)
        self.rebuttal = Rebuttal.load(folder)

    @cached_property
    def likely(self) -> Linear:
        """Whether a fact-check is the one for a text, from their likeness alone."""
        return Linear(**self._saved("likely"))

    @cached_property
    def same(self) -> Layered:
        """Whether a passage is on a claim, once the network has compared them."""
        return Layered(**self._saved("same"))

    @cached_property
    def asserts(self) -> Layered:
        """Whether a text that is on a claim stands behind it."""
        return Layered(**self._saved("asserts"))

    def _saved(self, name: str) -> Any:
        return json.loads((self._folder / WEIGHTS).read_bytes())[name]


def shipped() -> Models:
    with _loading:
        return _shipped()


@cache
def _shipped() -> Models:
    read_manifest(MATCHER)
    return Models(MATCHER)


@dataclass(frozen=True, slots=True)
class Candidate:
    """A claim, and the lines of a text that come closest to it."""

    claim: str
    run: range
    features: Features


class Comparison:
    """Compares one text with claims. The network reads only as much of the text as is needed."""

    def __init__(self, subject: Subject, models: Models, threads: int | None = 1) -> None:
        self.subject = subject
        self.models = models
        self._map = mapper(threads)
        # A message is searched by meaning all through, and a longer text in its opening.
        self._opening = subject.chunks[: None if subject.is_message else 1]
        self.vectors = np.array(list(self._map(self._vector, self._opening)))

    def is_hopeless(self, claim: str) -> bool:
        """Whether its words lie past the opening, and are too few to be worth reading on for."""
        terms = terms_of(claim)
        run, share = self.subject.closest(terms)
        if share < _LOCATED_BY_WORDS or run.stop <= self._opening[-1].stop:
            return False
        return probability(self.models.likely(likeness(terms, self.subject, run, _CLOSE))) < _HOPE

    def candidate(self, claim: str, vector: Floats) -> Candidate:
        """Words find the passage where they can, and meaning where they cannot."""
        terms, subject = terms_of(claim), self.subject
        run, share = subject.closest(terms)
        if share >= _LOCATED_BY_WORDS:
            cosine = max(self._vector(chunk) @ vector for chunk in subject.chunks_in(run))
        else:
            cosines = self.vectors @ vector
            run, cosine = self._opening[int(cosines.argmax())], cosines.max()
        return Candidate(terms.text, run, likeness(terms, subject, run, float(cosine)))

    def judged(self, candidates: Sequence[Candidate]) -> list[Features]:
        """Each one's features, with what the network makes of its passage, bare and in context."""
        views = [(self._view(c, c.run), self._view(c, self._context(c.run))) for c in candidates]
        asked = list(dict.fromkeys(view for pair in views for view in pair))
        acts = dict(
            zip(
                asked,
                self._map(lambda view: self.models.network.compare(*view), asked),
                strict=True,
            )
        )
        return [
            {
                **found.features,
                **differences(terms_of(found.claim), self.subject.terms(found.run)),
                **_act_features("bare", acts[bare]),
                **_act_features("whole", acts[whole]),
                **self._rebuttal_features(found),
            }
            for found, (bare, whole) in zip(candidates, views, strict=True)
        ]

    def _view(self, found: Candidate, lines: Iterable[int]) -> tuple[str, str]:
        return found.claim, terms_of(found.claim).respelt(self.subject.words(lines))

    def _vector(self, chunk: range) -> Floats:
        return self.models.network.read(self.subject.words(chunk)).vector

    @cached_property
    def _rebuttals(self) -> list[float]:
        return [self.models.rebuttal.log_odds(line.terms.text) for line in self.subject.lines]

    def _context(self, run: range) -> list[int]:
        """A passage, the line that is likeliest to rebut it, and the neighbours that bear on it.

        What follows a claim answers it. What comes before is often other news, unless it leads in.
        """
        subject, rebuttals = self.subject, self._rebuttals
        others = (n for n, odds in enumerate(rebuttals) if n not in run and odds > _REBUTS)
        chosen = {*run, *heapq.nlargest(1, others, rebuttals.__getitem__)}
        leads_in = run.start == 1 or (run.start > 0 and subject.words([run.start - 1])[-1] in ":?")
        for number in (*[run.start - 1] * leads_in, *range(run.stop, len(rebuttals))):
            if subject.length_of({*chosen, number}) <= _CONTEXT_LENGTH:
                chosen.add(number)
            elif number > run.start:
                break
        return sorted(chosen)

    def _rebuttal_features(self, found: Candidate) -> Features:
        """A claim may be a denial itself, so only what goes beyond it counts as a rebuttal."""
        own = max(0.0, self.models.rebuttal.log_odds(found.claim))
        odds = [odds - own * (n in found.run) for n, odds in enumerate(self._rebuttals)]
        return {
            "alone": len(found.run) == len(odds),
            "rebuttal": max(odds),
            # How much a long text sounds, all through, like a fact-check.
            "rebuttal_throughout": (fmean(odds) + 3) * min(len(odds) - 1, _LONG) / _LONG,
            "rebuttal_nearby": max(odds[max(0, found.run.start - 1) : found.run.stop + 1]),
        }


def _act_features(view: str, acts: Floats) -> Features:
    same = np.logaddexp.reduce(acts[: Act.SAME_TOPIC]) - np.logaddexp.reduce(acts[Act.SAME_TOPIC :])
    return {
        f"{view}_same": float(same),
        f"{view}_unrelated": math.exp(acts[Act.UNRELATED]),
        f"{view}_denies": float(acts[Act.DENIES] - acts[Act.ASSERTS]),
        f"{view}_questions": float(acts[Act.QUESTIONS] - acts[Act.ASSERTS]),
    }
