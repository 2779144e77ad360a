"""Words, n-grams and vocabularies."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from contrasta.errors import InputError
from contrasta.lab.metrics import Array

_NUMBER = re.compile(r"\*NUMBER\*|\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_FILE = "vocabulary.json"


def masked(text: str) -> str:
    """Every number as 0. FakeDeS masks its numbers, and the mask must not be what is learned."""
    return _NUMBER.sub("0", text)


def tokens_of(text: str) -> list[str]:
    """Words and punctuation marks, in lower case."""
    return _TOKEN.findall(masked(text).lower())


def words_of(text: str) -> list[str]:
    return [token for token in tokens_of(text) if token.isalnum()]


def ngrams(items: Sequence[str], longest: int, prefix: str = "") -> list[str]:
    return [
        prefix + " ".join(items[start : start + size])
        for size in range(1, longest + 1)
        for start in range(len(items) - size + 1)
    ]


class Vocabulary:
    """The terms of the training texts, commonest first, with their inverse document frequency."""

    def __init__(self, idf: dict[str, float]) -> None:
        self.idf = idf
        self.index = {term: position for position, term in enumerate(idf)}
        self._weights = np.array(list(idf.values()))
        self._counter = CountVectorizer(analyzer=iter, vocabulary=self.index)

    def __len__(self) -> int:
        return len(self.idf)

    @classmethod
    def fit(
        cls, texts: Sequence[list[str]], *, size: int | None = None, min_texts: float = 1
    ) -> Self:
        uses = Counter(term for terms in texts for term in terms)
        spread = Counter(term for terms in texts for term in set(terms))
        kept = [term for term, _ in uses.most_common() if spread[term] >= min_texts][:size]
        if not kept:
            raise InputError("the training texts have no words to learn from")
        return cls({term: 1 + np.log((1 + len(texts)) / (1 + spread[term])) for term in kept})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.idf))

    def counts(self, texts: Iterable[list[str]]) -> Any:
        """A sparse matrix, with a row per text."""
        return self._counter.transform(texts)

    def tfidf(self, texts: Iterable[list[str]]) -> Any:
        return normalize(self.counts(texts).multiply(self._weights).tocsr())

    def sequences(self, texts: Sequence[list[str]], length: int) -> Array:
        """Each text's first terms as numbers from 1, padded in front with 0, as Keras does.

        Unknown terms are left out.
        """
        rows = np.zeros((len(texts), length), dtype=np.int64)
        for row, terms in zip(rows, texts, strict=True):
            known = [self.index[term] + 1 for term in terms if term in self.index][:length]
            row[length - len(known) :] = known
        return rows
