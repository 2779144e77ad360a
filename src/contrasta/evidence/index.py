"""Retrieval: a sparse matrix of terms by stored claims and titles, held in memory."""

import sqlite3
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from contrasta.evidence.alignment import FAINT, similarity
from contrasta.text.terms import RAREST, TERM_IDS, Word, rarities, term_id, weight_of, words_of

Array = NDArray[Any]

_PASSAGE = 12
"""Content words in a short passage: about one sentence."""
_SHORTLIST = 100
LENGTH_PENALTY = 0.6
"""At 1 a claim scores by the share of it that the query holds; at 0.5 the score is a cosine."""


class Index:
    """A snapshot of a store. Each claim is an entry, and so is each title."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        rows = connection.execute(
            "SELECT number, iif(framing = 'claim' AND hoax != '', hoax, claim), title"
            " FROM fact_checks"
        ).fetchall()
        row_ids = np.array([number for number, *_ in rows], np.int64)
        texts = (text for _, *pair in rows for text in pair)
        entries = [sorted({term_id(word.key) for word in words_of(text)}) for text in texts]
        sizes = np.array([len(entry) for entry in entries], np.int64)
        filled = np.flatnonzero(sizes)
        terms = np.array([term for entry in entries for term in entry], np.int32)
        starts = np.append(0, sizes[filled].cumsum()).astype(np.int32)
        self._weights = np.full(TERM_IDS, weight_of(RAREST), np.float32)
        for key, rarity in rarities().items():
            self._weights[term_id(key)] = weight_of(rarity)
        matrix = sparse.csr_array((self._weights[terms], terms, starts), (len(filled), TERM_IDS))
        self.size = len(row_ids)
        self._row_ids = row_ids[filled // 2]
        self._totals = matrix.sum(axis=1)
        self._scales = self._totals**-LENGTH_PENALTY
        self._postings = matrix.T.tocsr()

    def search(
        self, words: Sequence[Word], top: int, among: Array | None = None
    ) -> dict[int, float]:
        """The row ids of the best fact-checks, best first, each with a score from 0 to 1."""
        entries, scores, _ = self._rank(words, top, among)
        found: dict[int, float] = {}
        for row_id, score in zip(self._row_ids[entries].tolist(), scores.tolist(), strict=True):
            if len(found) < top:
                found.setdefault(row_id, score)
        return found

    def candidates(self, words: Sequence[Word], top: int) -> list[int]:
        """The row ids of the best fact-checks, less those too far off to be worth aligning."""
        entries, _, shared = self._rank(words, top)
        near = similarity(shared, self._totals[entries]) >= FAINT
        return list(dict.fromkeys(self._row_ids[entries[near]].tolist()))[:top]

    def _rank(
        self, words: Sequence[Word], top: int, among: Array | None = None
    ) -> tuple[Array, Array, Array]:
        """Entries, best first, with their scores and the weight that they share with the words.

        A score is the mean of two: against all the words, and against their best short passage.
        """
        ids = np.array([term_id(word.key) for word in words], np.int32)
        terms, places = np.unique(ids, return_inverse=True)
        postings = self._postings[terms]
        overall = postings.sum(axis=0)
        if among is not None:
            overall *= np.isin(self._row_ids, among)
        entries = _highest(overall * self._scales, _SHORTLIST + 2 * top)
        if not len(entries):
            return entries, overall[entries], overall[entries]
        in_passage = (_passages(places) @ postings[:, entries].toarray()).max(axis=0)
        shared = (overall[entries] + in_passage) / 2
        scores = shared * self._scales[entries] / self._weights[terms].sum() ** (1 - LENGTH_PENALTY)
        order = np.argsort(-scores, kind="stable")
        return entries[order], scores[order], shared[order]


def _highest(scores: Array, count: int) -> Array:
    """The places of the highest scores above zero, in order of place."""
    places = np.flatnonzero(scores)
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
