"""Retrieval, in memory: by words in a sparse matrix, and by meaning among eight-bit vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from contrasta.matching.keys import VECTOR_SCALE, Keys, quantised
from contrasta.matching.network import DIMENSIONS
from contrasta.matching.passages import Subject
from contrasta.model.tagging import Floats
from contrasta.text.terms import RAREST, TERM_IDS, rarities, term_id, weight_of

Array = NDArray[Any]

_REGION, _OVERLAP = 150, 30
"""Content words searched at a time, so that one sentence of a long article still stands out."""
_PASSAGE = 12
"""Content words in a short passage: about one sentence."""
_SHORTLIST = 150
"""Entries ranked for a query. Many may be one claim, as several publishers word it alike."""
_LEAST_COSINE, _SHARE_OF_THE_BEST = 0.35, 0.15
"""Below these, an entry is not worth ranking by meaning, or by words."""
_LENGTH_PENALTY = 0.6
"""At 1 a claim scores by the share of it that the query holds; at 0.5 the score is a cosine."""


@dataclass(frozen=True, slots=True)
class Hit:
    """The fact-checks that review the same words, by the numbers that they were indexed under."""

    wording: int
    numbers: list[int]
    vector: Floats


class Index:
    """Some fact-checks' keys. Each claim is an entry of the matrix, and so is each title."""

    def __init__(
        self, numbers: Array, wordings: Array, sizes: Array, terms: bytes, vectors: bytes
    ) -> None:
        """`sizes` are the bytes of each one's claim and title, in turn, within `terms`."""
        self.numbers, self._wordings = numbers, wordings
        self._by_wording = wordings.argsort(kind="stable")
        self._vectors = np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS)
        ids, filled = np.frombuffer(terms, "<i4"), np.flatnonzero(sizes)
        starts = np.append(0, (sizes[filled] // ids.itemsize).cumsum()).astype(np.int32)
        matrix = sparse.csr_array((_weights()[ids], ids, starts), (len(filled), TERM_IDS))
        self._rows = filled // 2
        self._scales = matrix.sum(axis=1) ** -_LENGTH_PENALTY
        self._postings = matrix.T.tocsr()

    @classmethod
    def of(cls, keys: dict[int, Keys]) -> "Index":
        rows = keys.values()
        terms = [part for row in rows for part in (row.claim_terms, row.title_terms)]
        return cls(
            np.array(list(keys), np.int64),
            np.array([row.wording for row in rows], np.int64),
            np.array(list(map(len, terms)), np.int64),
            b"".join(terms),
            b"".join(row.vector for row in rows),
        )

    def rankings(
        self, subject: Subject, vectors: Floats, count: int, allowed: Array | None
    ) -> Iterator[list[tuple[float, int]]]:
        """For each stretch of the text and then each vector, scores and wordings, best first."""
        words = (word for line in subject.lines for word in line.terms.words)
        ids = np.array([term_id(word.key) for word in words], np.int32)
        scales = self._scales if allowed is None else self._scales * allowed[self._rows]
        for start in range(0, max(1, len(ids) - _OVERLAP), _REGION - _OVERLAP):
            yield self._ranked(*self._by_words(ids[start : start + _REGION], scales, count))
        least = _LEAST_COSINE * VECTOR_SCALE**2
        for scores in np.asarray(numkong.cdist(quantised(vectors), self._vectors, "dot")):
            rows = _highest(scores if allowed is None else scores * allowed, count, least)
            yield self._ranked(rows, scores[rows])

    def hit(self, wording: int, allowed: Array | None) -> Hit | None:
        start, stop = self._wordings.searchsorted([wording, wording + 1], sorter=self._by_wording)
        rows = self._by_wording[start:stop]
        if not len(rows := rows if allowed is None else rows[allowed[rows]]):
            return None
        vector = self._vectors[rows[0]].astype(np.float32)
        return Hit(wording, self.numbers[rows].tolist(), vector / np.linalg.norm(vector))

    def _ranked(self, rows: Array, scores: Array) -> list[tuple[float, int]]:
        return sorted(
            zip(scores.tolist(), self._wordings[rows].tolist(), strict=True), reverse=True
        )

    def _by_words(self, ids: Array, scales: Array, count: int) -> tuple[Array, Array]:
        """A score is a sum: against all the words, and against their best short passage."""
        terms, places = np.unique(ids, return_inverse=True)
        postings = self._postings[terms]
        overall = postings.sum(axis=0)
        scores = overall * scales
        entries = _highest(scores, count, scores.max(initial=0) * _SHARE_OF_THE_BEST)
        if not len(entries):
            return entries, overall[entries]
        in_passage = (_passages(places) @ postings[:, entries].toarray()).max(axis=0)
        return self._rows[entries], (overall[entries] + in_passage) * self._scales[entries]


def nearest(
    indexes: Sequence[Index], subject: Subject, vectors: Floats, top: int, among: Array | None
) -> list[Hit]:
    """The `top` wordings of each ranking, over all the indexes, or `among` some numbers."""
    allowed = {index: None if among is None else np.isin(index.numbers, among) for index in indexes}
    each = (index.rankings(subject, vectors, _SHORTLIST + top, allowed[index]) for index in indexes)
    wordings: dict[int, None] = {}
    for rankings in zip(*each, strict=True):
        merged = sorted((found for ranking in rankings for found in ranking), reverse=True)
        wordings |= dict.fromkeys(list(dict.fromkeys(wording for _, wording in merged))[:top])
    hits = (
        [hit for index in indexes if (hit := index.hit(wording, allowed[index]))]
        for wording in wordings
    )
    return [
        replace(own[0], numbers=sorted({n for hit in own for n in hit.numbers})) for own in hits
    ]


@cache
def _weights() -> Floats:
    weights = np.full(TERM_IDS, weight_of(RAREST), np.float32)
    weights[list(map(term_id, rarities()))] = list(map(weight_of, rarities().values()))
    return weights


def _highest(scores: Array, count: int, least: float) -> Array:
    """The places of the highest scores above `least`, in order of place."""
    places = np.flatnonzero(scores > least)
    if len(places) > count:
        places = np.sort(places[np.argpartition(-scores[places], count)[:count]])
    return places


def _passages(terms: Array) -> sparse.csr_array:
    """Which of a sequence's terms each short passage holds. Passages overlap by half."""
    step = _PASSAGE // 2
    starts = np.arange(0, max(1, len(terms) - step), step)
    members = terms[np.minimum(starts[:, None] + np.arange(_PASSAGE), len(terms) - 1)].ravel()
    bounds = np.arange(len(starts) + 1) * _PASSAGE
    passages = sparse.csr_array((np.ones(len(members), bool), members, bounds))
    passages.sum_duplicates()
    return passages
