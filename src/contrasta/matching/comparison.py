"""From a text and some fact-checks' claims to the probabilities of what it does with each."""

import heapq
import json
import math
import threading
from collections.abc import Sequence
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
from contrasta.model.rebuttal import rebuttal_in
from contrasta.model.tagging import Floats

WEIGHTS = "weights.json"

_LOCATED_BY_WORDS = 0.3
_OPENING_LENGTH = 200
"""Characters of a long text that are searched by meaning, unless its first line is longer."""
_CLAIM_LENGTH, _CONTEXT_LENGTH = 260, 520
_FAINT, _REBUTS = -1.5, 0.7
"""The log-odds of a rebuttal below which all lines are alike, and above which one is read."""
_LONG = 10
"""Lines in a text that is an article."""

_loading = threading.Lock()


class Models:
    """A matcher's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.network = Network(folder)
        self.rebuttal = rebuttal_in(folder)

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
        self.threads = threads
        # A message is searched by meaning all through, and a longer text in its opening.
        self._read = (
            subject.chunks if subject.is_message else [subject.run_from(0, _OPENING_LENGTH)]
        )
        gists = models.network.read_all(list(map(subject.words, self._read)), threads)
        self.vectors = np.array([gist.vector for gist in gists])

    def candidate(self, claim: str, vector: Floats) -> Candidate:
        """Words find the passage where they can, and meaning where they cannot."""
        terms, cosines = terms_of(claim), (self.vectors @ vector).tolist()
        run, share = self.subject.closest(terms)
        if share < _LOCATED_BY_WORDS:
            run = self._read[cosines.index(max(cosines))]
        own = (
            cosine
            for chunk, cosine in zip(self._read, cosines, strict=True)
            if chunk.start < run.stop and run.start < chunk.stop
        )
        return Candidate(
            terms.text, run, likeness(terms, self.subject, run, max(own, default=None))
        )

    def judged(self, candidates: Sequence[Candidate]) -> list[Features]:
        """Each one's features, with what the network makes of its passage in context."""
        acts = self.models.network.compare_all(list(map(self._view, candidates)), self.threads)
        return [
            {
                **found.features,
                **differences(terms_of(found.claim), self.subject.terms(found.run)),
                **_act_features(own),
                **self._rebuttal_features(found),
            }
            for found, own in zip(candidates, acts, strict=True)
        ]

    def _view(self, found: Candidate) -> tuple[str, str]:
        """Of a claim that is a whole chain message, the network reads the nearest part."""
        claim, passage = found.claim, self.subject.words(self._context(found.run))
        if len(claim) > _CLAIM_LENGTH:
            claim = Subject(claim).excerpt(terms_of(passage), _CLAIM_LENGTH)
        return claim, terms_of(found.claim).respelt(passage)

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
            "rebuttal": max(_FAINT, *odds),
            # How much a long text sounds, all through, like a fact-check.
            "rebuttal_throughout": (fmean(odds) + 3) * min(len(odds) - 1, _LONG) / _LONG,
            "rebuttal_nearby": max(_FAINT, *odds[max(0, found.run.start - 1) : found.run.stop + 1]),
        }


def _act_features(acts: Floats) -> Features:
    same = np.logaddexp.reduce(acts[: Act.SAME_TOPIC]) - np.logaddexp.reduce(acts[Act.SAME_TOPIC :])
    return {
        "same": float(same),
        "unrelated": math.exp(acts[Act.UNRELATED]),
        "denies": float(acts[Act.DENIES] - acts[Act.ASSERTS]),
        "questions": float(acts[Act.QUESTIONS] - acts[Act.ASSERTS]),
    }
