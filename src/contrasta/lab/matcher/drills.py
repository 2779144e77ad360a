"""What the student reads in one epoch. Its teacher reads it too, so any text will do."""

import random
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

from contrasta.lab.encoder.fit import like_sized
from contrasta.lab.matcher.lessons import Lessons, plain_sentences, typed
from contrasta.lab.matcher.material import Material
from contrasta.lab.matcher.tuned import Batch
from contrasta.matching.network import alone, together
from contrasta.text.terms import words_of

UNLABELLED = -1

_CORPORA = ("hoaxes", "social", "articles", "politicians", "diplomats", "telegram")
_LONGEST = 300
_LABELLED, _NEAR, _TEXTS, _HEADLINES = 8000, 1200, 6500, 2000


class Task(Enum):
    PAIRS = auto()
    VECTORS = auto()
    HEADLINES = auto()


class Drill(NamedTuple):
    task: Task
    batch: Batch
    acts: Sequence[int]


class Drills:
    """No claim in them is frozen, or kept for calibration."""

    def __init__(self, material: Material, lessons: Lessons) -> None:
        self._lessons = lessons
        self._sentences = [plain_sentences(material.texts[name], _LONGEST) for name in _CORPORA]
        self._claims = [*lessons.claims, *(headline.hoax for headline in lessons.corrections)]
        self._weigher = TfidfVectorizer(analyzer=lambda text: [w.key for w in words_of(text)])
        self._weights = self._weigher.fit_transform(self._claims)

    def epoch(self, tokenizer: Tokenizer, size: int, rng: random.Random) -> list[Drill]:
        pairs = [(p.claim, p.text, p.act) for p in rng.sample(self._lessons.pairs(rng), _LABELLED)]
        near = self._beside_a_claim(self._prose(_NEAR, rng))
        likes = [text for like in self._lessons.likes(rng) for text in like[:2]]
        texts = [*self._prose(_TEXTS // 3, rng), *rng.sample(likes, 2 * _TEXTS // 3)]
        headlines = [h.words for h in rng.sample(self._lessons.wordings(rng), _HEADLINES)]
        rows = {
            Task.PAIRS: [(together(tokenizer, a, b), act) for a, b, act in (*pairs, *near)],
            Task.VECTORS: [(alone(tokenizer, text), UNLABELLED) for text in texts],
            Task.HEADLINES: [(alone(tokenizer, words), UNLABELLED) for words in headlines],
        }
        return [
            Drill(task, Batch.of([tokens for tokens, _ in batch]), [act for _, act in batch])
            for task, own in rows.items()
            for batch in like_sized(own, lambda row: len(row[0].ids), size, rng)
        ]

    def _prose(self, count: int, rng: random.Random) -> list[str]:
        return [typed(rng.choice(rng.choice(self._sentences)), rng) for _ in range(count)]

    def _beside_a_claim(self, texts: Sequence[str]) -> Iterator[tuple[str, str, int]]:
        """Each with the claim that shares most of its words, as retrieval would propose it."""
        nearest = (self._weigher.transform(texts) @ self._weights.T).toarray().argmax(1)
        return ((self._claims[n], text, UNLABELLED) for n, text in zip(nearest, texts, strict=True))
