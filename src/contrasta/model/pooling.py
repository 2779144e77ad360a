"""A learned summary of a sentence's word states. Unlike their mean, it keeps what one word adds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from contrasta.model.tagging import Floats

FILE = "pooling.safetensors"
PADDING = 8
"""Imaginary silent words in every sentence, so that two or three words cannot decide much."""
FLOOR = 1e-3


@dataclass(frozen=True, slots=True)
class Pooling:
    """One layer of rectified units, which reads each word."""

    weights: Floats
    bias: Floats

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        return cls(**load_file(folder / FILE)) if (folder / FILE).is_file() else None

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(save({"weights": self.weights, "bias": self.bias}))

    def __call__(self, states: Floats) -> Floats:
        """Each unit's mean over the words, and then its 4-norm, which is a soft maximum."""
        # A matrix product would wake BLAS's threads, which then spin on the networks' cores.
        units = np.maximum(np.vecmat(states, self.weights) + self.bias, 0)
        peaks = (np.square(units * units).sum(axis=0) + FLOOR) ** 0.25
        return np.concatenate([units.sum(axis=0) / (len(states) + PADDING), peaks])
