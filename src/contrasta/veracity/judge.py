"""Phase 5: a calibrated probability from phrasing, tone, cues and span wording.

The log-odds are a plain sum of terms, and each reason is one of those terms.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from contrasta.document import Document, Verdict
from contrasta.model.tagging import Floats, Ints
from contrasta.veracity.cues import opens_with_denial
from contrasta.veracity.phrasing import FEATURE_COUNT, Phraser
from contrasta.veracity.reasons import Passages, passages_of, reasons_for
from contrasta.veracity.scale import probability, verdict_of
from contrasta.veracity.signals import SIGNALS, count_signals, sightings_of
from contrasta.veracity.tone import tone_pulls

Doubles = NDArray[np.float64]

_BASE = ("base", "base_short")
TERMS = (*_BASE, "phrasing", "tone", *SIGNALS)

_SETTINGS = "verdict.json"
_TABLE = "verdict.safetensors"
_HALF_TRUST_TOKENS = 25
_MAX_LOG_ODDS = 3.5
"""Style alone is never more than 97% sure."""
_DENIAL_LOG_ODDS = 0.2
"""A debunk borrows the words of its hoax, so style must not call it fake."""
_FULL_RANGE_TOKENS = 40
"""Below this the bound shrinks, so that up to a dozen tokens are always `uncertain`."""


def terms(phrasing: Doubles, tone: Doubles, tokens: Ints, excess: Doubles) -> Doubles:
    """A row of `TERMS` for each text. The shorter it is, the less its two scores are trusted."""
    trust = tokens / (tokens + _HALF_TRUST_TOKENS)
    return np.column_stack([trust, trust * (1 - trust), trust * phrasing, trust * tone, excess])


@dataclass(frozen=True, slots=True)
class StyleJudge:
    phraser: Phraser
    idf: Floats
    weights: Floats
    """The phrasing model: a weight for each hashed feature."""
    tone: Doubles
    """The tone model: a weight for each dimension of `tone_vector`."""
    usual: Doubles
    """The usual rate of each signal."""
    full: Doubles
    """The weight of each term."""
    quick: Doubles
    """The same, for documents that have been through no other phase."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = json.loads((folder / _SETTINGS).read_bytes())
        table = load_file(folder / _TABLE)
        idf, weights = np.zeros((2, FEATURE_COUNT), np.float32)
        idf[table["features"]], weights[table["features"]] = table["idf"], table["weights"]
        phraser = Phraser(settings["common"].split(), settings["frequent"].split())
        usual = np.array([settings["usual"][name] for name in SIGNALS])
        full, quick = (np.array([settings[mode][t] for t in TERMS]) for mode in ("full", "quick"))
        return cls(phraser, idf, weights, table["tone"], usual, full, quick)

    def save(self, folder: Path) -> None:
        used = np.flatnonzero(self.idf).astype(np.int32)
        table = {"features": used, "idf": self.idf[used], "weights": self.weights[used]}
        (folder / _TABLE).write_bytes(save({**table, "tone": self.tone}))
        settings = {
            "usual": dict(zip(SIGNALS, self.usual.tolist(), strict=True)),
            "full": dict(zip(TERMS, self.full.tolist(), strict=True)),
            "quick": dict(zip(TERMS, self.quick.tolist(), strict=True)),
            "frequent": " ".join(sorted(self.phraser.frequent)),
            "common": " ".join(sorted(self.phraser.common)),
        }
        text = json.dumps(settings, ensure_ascii=False, indent=1)
        (folder / _SETTINGS).write_text(text + "\n", encoding="utf-8")

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        phrasing = self.phraser([document.text for document in documents])
        entries = phrasing.weighted(self.idf)
        pulls = self.weights[entries.features] * entries.values
        scores = np.bincount(entries.owners, pulls, minlength=len(documents)).astype(np.float64)
        sightings = [sightings_of(document) for document in documents]
        analysed = np.array([bool(sighting) for sighting in sightings], np.bool_)
        tones = [tone_pulls(d, self.tone) if d.vectors else np.zeros(0) for d in documents]
        excess = count_signals(phrasing, sightings).excess(self.usual)
        shares = terms(scores, np.array([sum(tone) for tone in tones]), phrasing.sizes, excess)
        shares *= np.where(analysed[:, None], self.full, self.quick)

        passages: list[Passages] = [{}] * len(documents)
        if analysed.any():
            for i, tokens in enumerate(phrasing.by_text(pulls)):
                if sightings[i]:
                    passages[i] = passages_of(documents[i], sightings[i], tokens, tones[i])
        denials = [opens_with_denial(document.text) for document in documents]
        shown = _bounded(shares, phrasing.sizes, denials).tolist()
        return [
            verdict_of(probability(sum(row)), reasons_for(row, tokens, denial, seen))
            for row, tokens, denial, seen in zip(
                shown, phrasing.sizes.tolist(), denials, passages, strict=True
            )
        ]


def _bounded(shares: Doubles, tokens: Ints, denials: Sequence[bool]) -> Doubles:
    """The shares that reasons show, scaled down where their sum is more than style can tell."""
    shown = shares[:, len(_BASE) :].copy()
    shown[:, 0] += shares[:, : len(_BASE)].sum(axis=1)  # the intercept of the phrasing model
    total = shown.sum(axis=1)
    limit = _MAX_LOG_ODDS * np.clip(tokens / _FULL_RANGE_TOKENS, 0.01, 1)
    limit = np.where(np.logical_and(denials, total > 0), np.minimum(limit, _DENIAL_LOG_ODDS), limit)
    return np.asarray(shown * (limit / np.maximum(abs(total), limit))[:, None])
