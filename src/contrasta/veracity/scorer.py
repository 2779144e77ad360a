"""The terms whose sum is style's log-odds of fake, and their weights."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from contrasta.model.head import FEATURE_COUNT, Doubles
from contrasta.model.tagging import Floats, Ints
from contrasta.veracity.phrasing import Weighted
from contrasta.veracity.signals import SIGNALS, Counts

_BASE = ("base", "base_short")
TERMS = (*_BASE, "phrasing", "tone", *SIGNALS)

_HALF_TRUST_TOKENS = 25


class Observed(NamedTuple):
    """What a scorer reads of several texts."""

    entries: Weighted
    tokens: Ints
    tones: Doubles
    """A `tone_vector` for each text, or zeros for one that has been through no other phase."""
    counts: Counts


def terms(phrasing: Doubles, tone: Doubles, tokens: Ints, excess: Doubles) -> Doubles:
    """A row of `TERMS` for each text. The shorter it is, the less its two scores are trusted."""
    trust = tokens / (tokens + _HALF_TRUST_TOKENS)
    return np.column_stack([trust, trust * (1 - trust), trust * phrasing, trust * tone, excess])


@dataclass(frozen=True, slots=True)
class Scorer:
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
    def restored(cls, settings: Mapping[str, Any], table: Mapping[str, Any], prefix: str) -> Self:
        weights = np.zeros(FEATURE_COUNT, np.float32)
        weights[table["features"]] = table[f"{prefix}weights"]
        usual, full, quick = (
            np.array([settings[prefix + key].get(name, 0.0) for name in names])
            for key, names in (("usual", SIGNALS), ("full", TERMS), ("quick", TERMS))
        )
        return cls(weights, table[f"{prefix}tone"], usual, full, quick)

    def settings(self, prefix: str) -> dict[str, dict[str, float]]:
        """A signal that weighs nothing is left out."""
        is_weighed = (self.full + self.quick != 0)[-len(SIGNALS) :]
        return {
            f"{prefix}usual": _named(SIGNALS, self.usual * is_weighed),
            f"{prefix}full": _named(TERMS, self.full),
            f"{prefix}quick": _named(TERMS, self.quick),
        }

    def table(self, features: NDArray[np.int32], prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}weights": self.weights[features], f"{prefix}tone": self.tone}

    def __call__(self, observed: Observed) -> tuple[Doubles, Doubles]:
        """The log-odds that phrasing, tone and each signal add, and those that each entry does."""
        entries, tokens, tones, counts = observed
        pulls = self.weights[entries.features] * entries.values
        scores = np.bincount(entries.owners, pulls, len(tokens)).astype(np.float64)
        weights = np.where(tones[:, -1:] > 0, self.full, self.quick)
        row = terms(scores, (tones * self.tone).sum(axis=1), tokens, counts.excess(self.usual))
        shares = row * weights
        shares[:, len(_BASE)] += shares[:, : len(_BASE)].sum(axis=1)  # phrasing's intercept
        return shares[:, len(_BASE) :], pulls * (row[:, 0] * weights[:, len(_BASE)])[entries.owners]


def _named(names: Iterable[str], values: Doubles) -> dict[str, float]:
    return {name: value for name, value in zip(names, values.tolist(), strict=True) if value}
