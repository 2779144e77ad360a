"""A linear classifier of texts, from their hashed features and any measures of each."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from contrasta.model.tagging import Floats, Ints

Doubles = NDArray[np.float64]

FEATURE_BITS = 20
FEATURE_COUNT = 1 << FEATURE_BITS

_PADDING = 20
"""Imaginary features in every text, so that two or three words cannot decide much."""


class Bags(NamedTuple):
    """The distinct features of `size` texts, each with the index of its text, in that order."""

    size: int
    owners: Ints
    features: Ints

    @property
    def scales(self) -> Doubles:
        return np.asarray(1 / np.sqrt(np.bincount(self.owners, minlength=self.size) + _PADDING))


@dataclass(frozen=True, slots=True)
class Head:
    rows: NDArray[np.int32]
    """The row of `weights` for each feature. Row 0 is all zeros."""
    weights: Floats
    """Like `dense` and `bias`, it has a column for each class."""
    dense: Floats
    bias: Floats

    @classmethod
    def of(cls, features: Ints, weights: Doubles, dense: Doubles, bias: Doubles) -> Self:
        """`weights` has a row for each of `features`, and is kept in half precision."""
        rows = np.zeros(FEATURE_COUNT, np.int32)
        rows[features] = np.arange(1, len(features) + 1)
        padded = np.pad(weights.astype(np.float16), ((1, 0), (0, 0)))
        return cls(rows, *(np.ascontiguousarray(a, np.float32) for a in (padded, dense, bias)))

    @classmethod
    def load(cls, file: Path) -> Self:
        table = load_file(file)
        return cls.of(*(table[name] for name in ("features", "weights", "dense", "bias")))

    def save(self, file: Path) -> None:
        features = np.flatnonzero(self.rows).astype(np.int32)
        weights = self.weights[self.rows[features]].astype(np.float16)
        arrays = {"dense": self.dense, "bias": self.bias}
        file.write_bytes(save({"features": features, "weights": weights, **arrays}))

    def __call__(self, bags: Bags, measures: Doubles | None = None) -> Doubles:
        """A row of logits for each text."""
        # Each text ends in a row of zeros, since `reduceat` cannot add up nothing.
        texts = np.arange(bags.size)
        ends = np.searchsorted(bags.owners, texts, side="right")
        weights = self.weights.take(np.insert(self.rows[bags.features], ends, 0), axis=0)
        sums = np.add.reduceat(weights, np.append(0, ends[:-1]) + texts)
        logits = sums * bags.scales[:, None] + self.bias
        if measures is not None:
            # Unlike a matrix product, this adds up a row in the same order in any batch.
            logits += np.einsum("td,dc->tc", measures, self.dense)
        return np.asarray(logits)


def softmax(logits: Doubles) -> Doubles:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
