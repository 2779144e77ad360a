"""Which entries hold each term. Importing SciPy for it would take longer than building it."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contrasta.model.tagging import Floats
from contrasta.text.terms import RAREST, TERM_IDS, rarities, term_id, weight_of

Array = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Found:
    """The entries that hold each of some terms, term after term, among `size` entries in all."""

    size: int
    entries: Array
    counts: Array
    weights: Floats

    def sums(self) -> Floats:
        """The weight that each entry shares with the terms."""
        sums = np.zeros(self.size, np.float32)
        np.add.at(sums, self.entries, self.weights.repeat(self.counts))
        return sums

    def table(self, chosen: Array) -> Floats:
        """The weight of each term, by row, in each chosen entry, by column. They are sorted."""
        is_chosen = np.zeros(self.size, np.bool_)
        is_chosen[chosen] = True
        places = np.flatnonzero(is_chosen.take(self.entries))
        terms = self.counts.cumsum().searchsorted(places, "right")
        table = np.zeros((len(self.counts), len(chosen)), np.float32)
        table[terms, chosen.searchsorted(self.entries[places])] = self.weights[terms]
        return table


class Postings:
    def __init__(self, ids: Array, lengths: Array) -> None:
        """`ids` are the terms of one entry after another. No entry is empty."""
        self.totals: Floats = np.add.reduceat(_weights().take(ids), lengths.cumsum() - lengths)
        # Two 32-bit numbers sort fastest as one of 64.
        pairs = np.empty((len(ids), 2), "<i4")
        pairs[:, 0], pairs[:, 1] = np.arange(len(lengths), dtype=np.int32).repeat(lengths), ids
        self._keys, self._entries = pairs.view("<i8")[:, 0], pairs[:, 0]
        self._keys.sort()

    def of(self, terms: Array) -> Found:
        starts, stops = (
            self._keys.searchsorted((terms.astype(np.int64) + n) << 32) for n in (0, 1)
        )
        runs = (self._entries[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True))
        entries = np.concatenate([self._entries[:0], *runs], dtype=np.intp)
        return Found(len(self.totals), entries, stops - starts, _weights()[terms])


@cache
def _weights() -> Floats:
    weights = np.full(TERM_IDS, weight_of(RAREST), np.float32)
    weights[list(map(term_id, rarities()))] = list(map(weight_of, rarities().values()))
    return weights
