"""The phrasing of texts as hashed features, each tied to the token where it occurs.

Many texts are handled in one array, as NumPy's cost per call would outweigh a short message.
"""

from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from contrasta.model.head import FEATURE_BITS, FEATURE_COUNT
from contrasta.model.tagging import Floats, Ints
from contrasta.text.folding import fold
from contrasta.veracity.cues import CUES, cue_of
from contrasta.veracity.tokens import NAME, SHOUT, TOKEN, are_names, symbol_of

_MIX = 1_000_003
_CACHE_SIZE = 50_000
_LONGEST_CACHED = 60
_COLUMNS = 6


class Weighted(NamedTuple):
    """Each text's distinct features, with their TF-IDF scaled to unit length within the text."""

    owners: Ints
    features: Ints
    values: NDArray[np.float64]
    repeats: Ints


class Tokens(NamedTuple):
    positions: Ints
    cues: Ints
    pulls: NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Phrasing:
    """The tokens of several texts, one after another. A name of several words counts once."""

    sizes: Ints
    """Tokens in each text."""
    owners: Ints
    """The text that each token belongs to."""
    positions: Ints
    """Each token's index among its text's matches of `TOKEN`."""
    cues: Ints
    features: Ints
    """Shape (views, tokens): each token's feature under each view."""

    def weighted(self, idf: Floats) -> Weighted:
        keys, repeats = np.unique(self._keys(), return_counts=True)
        owners, features = keys >> FEATURE_BITS, keys & (FEATURE_COUNT - 1)
        values = (1 + np.log(repeats)) * idf[features]
        lengths = np.sqrt(np.bincount(owners, values * values))
        return Weighted(owners, features, values / np.maximum(lengths, 1e-9)[owners], repeats)

    def by_text(self, pulls: NDArray[np.float64]) -> Iterator[Tokens]:
        """Each text's tokens, among which the pull of each entry of `weighted` is shared out."""
        _, entries, repeats = np.unique(self._keys(), return_inverse=True, return_counts=True)
        shares = (pulls / repeats)[entries].sum(axis=0)
        for start, end in pairwise([0, *np.cumsum(self.sizes)]):
            yield Tokens(self.positions[start:end], self.cues[start:end], shares[start:end])

    def _keys(self) -> Ints:
        return self.features | (self.owners << FEATURE_BITS)


class Phraser:
    """`common` are the words that are not names; `frequent`, those that carry no topic."""

    def __init__(self, common: Collection[str], frequent: Collection[str]) -> None:
        self.common = frozenset(common)
        self.frequent = frozenset(frequent)
        self._chunks = _Chunks(self)
        self._symbol_row = lru_cache(_CACHE_SIZE)(self._describe)
        self._stop = self._chunks["."]
        self._name = np.frombuffer(self._symbol_row(NAME, 0), np.uint32)

    def __call__(self, texts: Sequence[str]) -> Phrasing:
        blocks = [b"".join(map(self._chunks.__getitem__, text.split())) for text in texts]
        # A full stop goes before each text, and after the last.
        rows = np.frombuffer(self._stop.join([b"", *blocks, b""]), np.uint32).reshape(-1, _COLUMNS)
        lengths = np.array([len(block) // len(self._stop) + 1 for block in blocks], np.int64)
        owners = np.repeat(np.arange(len(texts)), lengths)
        positions = np.arange(len(owners)) - (np.cumsum(lengths) - lengths + 1)[owners]

        names = are_names(rows[:, 0].astype(np.int64))
        kept = np.flatnonzero(~(names & np.roll(names, 1))[:-1])
        table = rows[kept]
        table[names[kept]] = self._name
        _, cue, word, stem, shape, ending = table.T.astype(np.int64, order="C")
        at = np.flatnonzero(positions[kept] >= 0)
        pairs = [(view[at - 1] * _MIX + view[at]) >> 3 for view in (word, shape)]
        features = np.stack([word[at], stem[at], ending[at], *pairs]) & (FEATURE_COUNT - 1)
        owners = owners[kept[at]]
        sizes = np.bincount(owners, minlength=len(texts))
        return Phrasing(sizes, owners, positions[kept[at]], cue[at], features)

    def rows_of(self, chunk: str) -> bytes:
        """A row of numbers for each token in a run of text without spaces."""
        symbols = (symbol_of(token, self.common) for token in TOKEN.findall(chunk))
        return b"".join(self._symbol_row(*symbol) for symbol in symbols)

    def _describe(self, symbol: str, traits: int) -> bytes:
        word = symbol.removeprefix(SHOUT)
        # Outside the frequent words, only the ending is kept: grammar without the topic.
        shape = word if word in self.frequent or not word.isalpha() else "~" + word[-2:]
        cue = cue_of(symbol)
        # Cues of one kind share an ending, so that the rare ones borrow from the common.
        ending = f"<{cue}>" if cue < len(CUES) else word[-3:]
        views = (word, fold(word)[:5], shape if word == symbol else SHOUT, ending)
        hashes = (crc32(view.encode(), seed) for seed, view in enumerate(views))
        return array("I", (traits, cue, *hashes)).tobytes()


class _Chunks(dict[str, bytes]):
    """A bounded cache of `rows_of` whose hits, nearly all look-ups, run no Python code."""

    def __init__(self, phraser: Phraser) -> None:
        self._phraser = phraser

    def __missing__(self, chunk: str) -> bytes:
        rows = self._phraser.rows_of(chunk)
        if len(self) >= 2 * _CACHE_SIZE:
            self.clear()
        if len(chunk) <= _LONGEST_CACHED:
            self[chunk] = rows
        return rows
