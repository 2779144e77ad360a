"""The tag scheme that training and the runtime share: words, BIO tags and their decoding."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from contrasta.document import Question

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

QUESTIONS = tuple(Question)
# Tag 0 is "outside"; question q opens with tag 2q + 1 and continues with tag 2q + 2.
TAG_COUNT = 1 + 2 * len(QUESTIONS)

WORD = re.compile(r"\w+|[^\w\s]")


def word_bounds(sentence: str) -> Ints:
    """Start and end of each word or punctuation mark, as an array of shape (words, 2)."""
    bounds = [match.span() for match in WORD.finditer(sentence)]
    return np.array(bounds, dtype=np.int64).reshape(-1, 2)


def first_tokens(words: Ints, token_offsets: Sequence[tuple[int, int]]) -> Ints:
    """Index of the subword token that opens each word. Offsets include the two special tokens."""
    ends = np.array([end for _, end in token_offsets[1:-1]], dtype=np.int64)
    found = np.searchsorted(ends, words[:, 0], side="right") + 1
    return np.minimum(found, len(ends)).astype(np.int64)


def best_tags(scores: Sequence[Floats]) -> list[Ints]:
    """Viterbi decoding of many sentences at once, where a span continues only if it was opened."""
    if not scores:
        return []
    order = sorted(range(len(scores)), key=lambda index: -len(scores[index]))
    lengths = np.array([len(scores[index]) for index in order])
    starts = np.cumsum(lengths) - lengths
    best = np.concatenate([scores[index] for index in order])
    best[starts[lengths > 0], 2::2] = -np.inf
    # Longest first, so the sentences still running at any step are a prefix.
    rows = [starts[: np.count_nonzero(lengths > step)] + step for step in range(lengths[0])]
    for row in rows[1:]:
        before = best[row - 1]
        gain = np.repeat(before.max(axis=1, keepdims=True), TAG_COUNT, axis=1)
        gain[:, 2::2] = np.maximum(before[:, 1::2], before[:, 2::2])
        best[row] += gain

    tags = best.argmax(axis=1)
    for row in reversed(rows[1:]):
        inside = row[(tags[row] > 0) & (tags[row] % 2 == 0)]
        tag = tags[inside]
        tags[inside - 1] = tag - (best[inside - 1, tag - 1] >= best[inside - 1, tag])
    by_index = dict(zip(order, np.split(tags, starts[1:]), strict=True))
    return [by_index[index] for index in range(len(scores))]


def tagged_runs(tags: Ints) -> Iterator[tuple[Question, int, int]]:
    """Each span of a decoded sentence, as its question, first word and one past its last word."""
    sequence = [*tags.tolist(), 0]
    for first, tag in enumerate(sequence):
        if tag % 2:
            last = first + 1
            while sequence[last] == tag + 1:
                last += 1
            yield QUESTIONS[tag // 2], first, last
