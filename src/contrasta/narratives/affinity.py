"""How likely two wordings are to be on one claim. It depends on those two and on no others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numkong
import numpy as np
from scipy import sparse, special

from contrasta.matching.keys import VECTOR_SCALE
from contrasta.matching.postings import Array
from contrasta.matching.scorers import Linear
from contrasta.narratives.wording import SCALE, TERM

CERTAIN = 1000
"""An affinity is a whole number up to this."""

_NEGLIGIBLE = 0.1
_LEAST_OVERLAP = 0.04
_NEAR_COPY = 0.75
"""The share of their terms' weight that two wordings have in common, from which they are one."""
_CELLS = 4_000_000
"""Pairs that are worked out at a time."""


class Affinities(NamedTuple):
    broad: Linear
    """Fitted on messages, where one rare word in common mostly means one claim."""
    strict: Linear
    """Fitted on lists of distinct claims too, where it often means only one subject."""


class Table:
    """Some wordings' terms, a row for each."""

    def __init__(self, terms: Sequence[bytes]) -> None:
        cells = np.frombuffer(b"".join(terms), TERM)
        starts = np.append(0, np.cumsum([len(row) // TERM.itemsize for row in terms]))
        ids, columns = np.unique(cells["id"], return_inverse=True)
        parts = (cells["strength"], columns, starts)
        self._matrix = sparse.csr_array(
            tuple(part.astype(np.int32) for part in parts), (len(terms), len(ids))
        )
        self._postings = self._matrix.T.tocsr()
        self.weights: Array = self._matrix.power(2).sum(axis=1).astype(np.float32)

    def overlaps(self, rows: Array) -> Iterator[tuple[Array, sparse.csr_array]]:
        """A few of `rows` at a time, with the weight that each shares with every row."""
        step = max(1, _CELLS // max(1, len(self.weights)))
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            yield block, self._matrix[block] @ self._postings

    def terms_in_common(self, row: int, others: Array) -> Array:
        own = self._matrix.indices[slice(*self._matrix.indptr[row : row + 2])]
        theirs = self._matrix[others]
        return np.asarray(
            np.add.reduceat(np.isin(theirs.indices, own), theirs.indptr[:-1], dtype=int)
        )

    def near_copies(self, rows: Array, is_bare: Array) -> Iterator[tuple[int, Array]]:
        """Each row with its near-copies, itself included. A bare link copies whatever holds it."""
        for block, shared in self.overlaps(rows):
            for at, row in enumerate(block.tolist()):
                cells = slice(*shared.indptr[at : at + 2])
                enough = shared.data[cells] >= _NEAR_COPY * self.weights[row] * (not is_bare[row])
                enough |= is_bare[shared.indices[cells]]
                others, common = shared.indices[cells][enough], shared.data[cells][enough]
                own, theirs = self.weights[row], self.weights[others]
                is_held = (is_bare[row] & (common == own)) | (is_bare[others] & (common == theirs))
                yield row, others[is_held | (common >= _NEAR_COPY * (own + theirs - common))]

    def features(
        self, rows: Array, vectors: Array
    ) -> Iterator[tuple[Array, Array, dict[str, Array]]]:
        """The pairs of one of `rows` and any other row that share enough to be worth a score."""
        norms = np.sqrt(self.weights)
        for block, shared in self.overlaps(rows):
            places = np.repeat(np.arange(len(block), dtype=np.int32), np.diff(shared.indptr))
            overlap = shared.data / (norms[block][places] * norms[shared.indices])
            kept = np.flatnonzero((overlap >= _LEAST_OVERLAP) & (block[places] != shared.indices))
            places, others = places[kept], shared.indices[kept]
            products = np.asarray(numkong.cdist(vectors[block], vectors, "dot"))[places, others]
            own, theirs = self.weights[block][places], self.weights[others]
            yield block[places], others, {
                "cosine": products / VECTOR_SCALE**2,
                "overlap": np.sqrt(overlap[kept]),
                "shared": np.log1p(shared.data[kept] / SCALE**2),
                "shorter": np.log1p(np.minimum(own, theirs) / SCALE**2, dtype=float),
                "longer": np.log1p(np.maximum(own, theirs) / SCALE**2, dtype=float),
            }  # fmt: skip

    def links(
        self, rows: Array, vectors: Array, model: Linear
    ) -> Iterator[tuple[int, Array, Array]]:
        """Each of `rows` with the others that it has some affinity to, and those affinities."""
        for owners, others, features in self.features(rows, vectors):
            odds = model.bias + sum(w * features[name] for name, w in model.weights.items())
            kept = np.flatnonzero(odds >= special.logit(_NEGLIGIBLE))
            scores = (special.expit(np.asarray(odds)[kept]) * CERTAIN).astype(np.int16)
            owners, others = owners[kept], others[kept].astype(np.int32)
            starts = np.flatnonzero(np.diff(owners, prepend=-1)).tolist()
            for start, stop in zip(starts, [*starts[1:], len(owners)], strict=False):
                yield int(owners[start]), others[start:stop], scores[start:stop]
