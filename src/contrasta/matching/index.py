"""Retrieval, in memory: by words in an inverted index, and by meaning among eight-bit vectors."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain

import numkong
import numpy as np

from contrasta.matching.comparison import Comparison
from contrasta.matching.keys import TERM, VECTOR_SCALE, Keys, quantised
from contrasta.matching.network import DIMENSIONS
from contrasta.matching.passages import Subject
from contrasta.matching.postings import Array, Postings
from contrasta.model.runtime import mapper
from contrasta.model.tagging import Floats
from contrasta.text.terms import term_id

Ranking = list[tuple[float, int]]
"""Scores, each with its wording."""

_REGION, _OVERLAP = 150, 30
"""Content words searched at a time, so that one sentence of a long article still stands out."""
_PASSAGE = 12
"""Content words in a short passage: about one sentence."""
_SHORTLIST = 150
"""Entries ranked for a query. Many may be one claim, as several publishers word it alike."""
_SHARE_OF_THE_BEST = 0.15
"""Below this, an entry is not worth ranking by words."""
_MOST_UNSIFTED, _SIFTED = 10_000, 2048
"""Among more vectors, their signs, an eighth of the bytes, choose so many to compare exactly."""
_LENGTH_PENALTY = 0.6
"""At 1 a claim scores by the share of it that the query holds; at 0.5 the score is a cosine."""


@dataclass(frozen=True, slots=True)
class Reach:
    """How far a search goes."""

    top: int
    """Wordings by words for each stretch of the text, and as many by meaning in all."""
    cosine: float = 0.35
    overlap: float = 0.0
    """The least weight that a short passage shares with a claim, times its share of the claim."""


@dataclass(frozen=True, slots=True)
class Hit:
    """The fact-checks that review the same words, by the numbers that they were indexed under."""

    wording: int
    numbers: list[int]
    vector: Floats


class Index:
    """Some fact-checks' keys. Each claim is an entry of the postings, and so is each title."""

    def __init__(
        self, numbers: Array, wordings: Array, sizes: Array, terms: bytes, vectors: bytes
    ) -> None:
        """`sizes` are the bytes of each one's claim and title, in turn, within `terms`."""
        self.numbers, self._wordings = numbers, wordings
        self._by_wording = wordings.argsort()
        self._vectors = np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS)
        blocks = np.array_split(self._vectors, 1 + len(numbers) // _MOST_UNSIFTED)
        self._signs = np.hstack(list(map(_signs, blocks)))
        filled = np.flatnonzero(sizes)
        self._rows = filled // 2
        self._postings = Postings(np.frombuffer(terms, TERM), sizes[filled] // TERM.itemsize)
        self._scales = self._postings.totals**-_LENGTH_PENALTY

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

    def by_words(self, ids: Array, reach: Reach, allowed: Array | None) -> Ranking:
        """A score is a sum: against all the words, and against their best short passage."""
        terms, places = np.unique(ids, return_inverse=True)
        found = self._postings.of(terms)
        overall = found.sums()
        scores = overall * (self._scales if allowed is None else self._scales * allowed[self._rows])
        entries = _highest(
            scores, _SHORTLIST + reach.top, scores.max(initial=0) * _SHARE_OF_THE_BEST
        )
        if not len(entries):
            return []
        # Row by row, since a matrix product would wake BLAS's threads.
        in_passage = np.vecmat(_passages(places), found.table(entries)).max(axis=0)
        scores = (overall[entries] + in_passage) * self._scales[entries]
        kept = in_passage**2 >= reach.overlap * self._postings.totals[entries]
        return self._ranking(self._rows[entries[kept]], scores[kept])

    def by_meaning(self, vector: Array, reach: Reach, allowed: Array | None) -> Ranking:
        if not len(rows := self._sifted(vector, _SIFTED + reach.top, allowed)):
            return []
        (scores,) = np.asarray(numkong.cdist(quantised(vector[None]), self._vectors[rows], "dot"))
        best = _highest(scores, _SHORTLIST + reach.top, reach.cosine * VECTOR_SCALE**2)
        return self._ranking(rows[best], scores[best])

    def hit(self, wording: int, allowed: Array | None) -> Hit | None:
        start, stop = self._wordings.searchsorted([wording, wording + 1], sorter=self._by_wording)
        rows = np.sort(self._by_wording[start:stop])
        if not len(rows := rows if allowed is None else rows[allowed[rows]]):
            return None
        vector = self._vectors[rows[0]].astype(np.float32)
        return Hit(wording, self.numbers[rows].tolist(), vector / np.linalg.norm(vector))

    def _sifted(self, vector: Array, count: int, allowed: Array | None) -> Array:
        rows = None if allowed is None else np.flatnonzero(allowed)
        if len(self.numbers if rows is None else rows) <= _MOST_UNSIFTED + count:
            return np.arange(len(self.numbers)) if rows is None else rows
        words = zip(self._signs, _signs(vector[None]), strict=True)
        apart = reduce(np.add, (np.bitwise_count(other ^ own) for other, own in words))
        apart = apart if rows is None else apart[rows]
        near = np.flatnonzero(apart <= np.bincount(apart).cumsum().searchsorted(count))
        return near if rows is None else rows[near]

    def _ranking(self, rows: Array, scores: Array) -> Ranking:
        return list(zip(scores.tolist(), self._wordings[rows].tolist(), strict=True))


def nearest(
    indexes: Sequence[Index], comparison: Comparison, reach: Reach, among: Array | None = None
) -> list[Hit]:
    """The best wordings over all the indexes, or `among` some numbers."""
    allowed = {index: None if among is None else np.isin(index.numbers, among) for index in indexes}

    def best(method: Callable[..., Ranking], query: Array, top: int) -> list[int]:
        found = (row for index in indexes for row in method(index, query, reach, allowed[index]))
        distinct = dict.fromkeys(wording for _, wording in sorted(found, reverse=True))
        return list(distinct)[:top]

    stretches, vectors = _stretches(comparison.subject), comparison.vectors
    searches = [
        *((Index.by_words, ids, reach.top) for ids in stretches),
        *((Index.by_meaning, one, math.ceil(reach.top / len(vectors))) for one in vectors),
    ]
    each = mapper(comparison.threads)(best, *zip(*searches, strict=True))
    wordings = dict.fromkeys(chain.from_iterable(each))
    hits = (
        [hit for index in indexes if (hit := index.hit(wording, allowed[index]))]
        for wording in wordings
    )
    return [
        replace(own[0], numbers=sorted({n for hit in own for n in hit.numbers})) for own in hits
    ]


def _signs(vectors: Array) -> Array:
    """A column of 64-bit words for each vector."""
    return np.ascontiguousarray(np.packbits(vectors > 0, axis=1).view(np.uint64).T)


def _stretches(subject: Subject) -> list[Array]:
    words = (word for line in subject.lines for word in line.terms.words)
    ids = np.array([term_id(word.key) for word in words], np.int32)
    starts = range(0, max(1, len(ids) - _OVERLAP), _REGION - _OVERLAP)
    return [ids[start : start + _REGION] for start in starts]


def _highest(scores: Array, count: int, least: float) -> Array:
    """The places of the highest scores above `least`, in order of place."""
    places = np.flatnonzero(scores > least)
    if len(places) > count:
        places = np.sort(places[np.argpartition(-scores[places], count)[:count]])
    return places


def _passages(terms: Array) -> Floats:
    """Which of a sequence's terms each short passage holds. Passages overlap by half."""
    step = _PASSAGE // 2
    starts = np.arange(0, max(1, len(terms) - step), step)
    members = terms[np.minimum(starts[:, None] + np.arange(_PASSAGE), len(terms) - 1)]
    passages = np.zeros((len(starts), terms.max() + 1), np.float32)
    np.put_along_axis(passages, members, 1, axis=1)
    return passages
