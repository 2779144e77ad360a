"""Runs the span encoder with onnxruntime."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from contrasta.model.runtime import mapper, open_graph, open_on_gpu
from contrasta.model.tagging import Floats, Ints, first_tokens, word_bounds

TOKENIZER = "tokenizer.json"
INT8_GRAPH = "encoder.onnx"
FLOAT_GRAPH = "encoder-float.onnx"
WEIGHTS = "encoder.weights"
"""Both graphs read this one file."""
ENCODER_FILES = (TOKENIZER, INT8_GRAPH, FLOAT_GRAPH, WEIGHTS)

_GPU_BATCH_SIZE = 64
_TRIAL = {"ids": np.zeros((1, 2), np.int64), "lengths": np.array([2], np.int32)}
_CACHED_SENTENCES = 2048
_SPACE = re.compile(r"[^\S ]")


@dataclass(frozen=True, slots=True)
class Tagged:
    """A sentence's words, and for each word the scores of every tag and then of every wording."""

    words: Ints
    scores: Floats
    vector: Floats
    """The mean state of its words, leaving out names."""


class Encoder:
    """On the processor, sentences run one at a time, each on one core.

    Dynamic int8 scales a whole batch by its largest value, so batching would make a sentence's
    result depend on its neighbours. Alone, a sentence also needs no padding and can be cached.
    A GPU has no fast int8 path, so there the float graph runs batches of similar length.
    """

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        on_gpu = open_on_gpu(folder / FLOAT_GRAPH, _TRIAL)
        self._batched = on_gpu is not None
        self._session = on_gpu or open_graph(folder / INT8_GRAPH)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._map = mapper(threads)
        self._read_one = lru_cache(_CACHED_SENTENCES)(lambda sentence: self._run([sentence])[0])

    def read(self, sentences: Sequence[str]) -> list[Tagged]:
        if not self._batched:
            return list(self._map(self._read_one, sentences))
        ordered = sorted(set(sentences), key=len)
        readings: dict[str, Tagged] = {}
        for start in range(0, len(ordered), _GPU_BATCH_SIZE):
            batch = ordered[start : start + _GPU_BATCH_SIZE]
            readings.update(zip(batch, self._run(batch), strict=True))
        return [readings[sentence] for sentence in sentences]

    def _run(self, sentences: Sequence[str]) -> list[Tagged]:
        sentences = [as_read(sentence) for sentence in sentences]
        encodings = [self._tokenizer.encode(sentence) for sentence in sentences]
        lengths = np.array([len(encoding) for encoding in encodings], dtype=np.int32)
        ids = np.zeros((len(encodings), lengths.max()), dtype=np.int64)
        for row, encoding in zip(ids, encodings, strict=True):
            row[: len(encoding)] = encoding.ids
        outputs = self._session.run(None, {"ids": ids, "lengths": lengths})
        readings = []
        for sentence, encoding, scores, states in zip(sentences, encodings, *outputs, strict=True):
            words = word_bounds(sentence)
            firsts = first_tokens(words, encoding.offsets)
            plain = firsts[[not sentence[start].isupper() for start in words[:, 0].tolist()]]
            vector = states[plain if len(plain) else [0]].mean(axis=0)
            readings.append(Tagged(words, scores[firsts], vector))
        return readings


def as_read(sentence: str) -> str:
    """The sentence as the encoder sees it, at the same offsets: on one line, and not shouted."""
    sentence = _SPACE.sub(" ", sentence)
    if sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence)):
        calm = sentence[:1] + sentence[1:].lower()
        if len(calm) == len(sentence):
            return calm
    return sentence
