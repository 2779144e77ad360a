"""The phrasing of a text as hashed features, each tied to the token where it occurs."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from contrasta.model.tagging import Floats, Ints
from contrasta.structure.lexicon import fold
from contrasta.veracity.cues import CUES
from contrasta.veracity.tokens import NAME, SHOUT, TOKEN, mask

FEATURE_COUNT = 1 << 20
_MIX = 1_000_003


@dataclass(frozen=True, slots=True)
class Phrasing:
    """A text's tokens, with each name of several words counted once."""

    positions: Ints
    """Index of each token among the matches of `TOKEN`."""
    cues: Ints
    """Each token's place in `CUES`, or `len(CUES)`."""
    features: Ints
    """Shape (views, tokens): each token's feature under each view."""


class Phraser:
    """`common` are the words that are not names; `frequent`, those that carry no topic."""

    def __init__(self, common: Collection[str], frequent: Collection[str]) -> None:
        self.common = frozenset(common)
        self.frequent = frozenset(frequent)
        self._row = lru_cache(100_000)(self._describe)

    def __call__(self, text: str) -> Phrasing:
        symbols = mask(TOKEN.findall(text), self.common)
        rows = np.frombuffer(b"".join(map(self._row, chain(".", symbols))), np.int64).reshape(-1, 6)
        is_name = rows[:, 0]
        positions = np.flatnonzero((is_name[1:] & is_name[:-1]) == 0)
        _, cue, word, stem, shape, ending = rows[np.concatenate(([0], positions + 1))].T
        views = (word[1:], stem[1:], ending[1:], _pairs(word), _pairs(shape))
        return Phrasing(positions, cue[1:], np.stack(views) % FEATURE_COUNT)

    def _describe(self, symbol: str) -> bytes:
        word = symbol.removeprefix(SHOUT)
        plain = fold(word)
        cue = next(
            (i for i, cue in enumerate(CUES.values()) if cue.pattern.fullmatch(fold(symbol))),
            len(CUES),
        )
        # Outside the frequent words, only the ending is kept: grammar without the topic.
        shape = word if word in self.frequent or not word.isalpha() else "~" + word[-2:]
        views = (word, plain[:5], shape, word[-3:])
        hashes = (crc32(view.encode(), seed) for seed, view in enumerate(views))
        return np.array([symbol == NAME, cue, *hashes], np.int64).tobytes()


def _pairs(hashes: Ints) -> Ints:
    return (hashes[:-1] * _MIX + hashes[1:]) >> 3


def weighted(phrasing: Phrasing, idf: Floats) -> tuple[Ints, NDArray[np.float64], Ints]:
    """The distinct features, their TF-IDF scaled to unit length, and how often each occurs."""
    features, counts = np.unique(phrasing.features, return_counts=True)
    values = (1 + np.log(counts)) * idf[features]
    return features, values / (np.sqrt(values @ values) or 1.0), counts
