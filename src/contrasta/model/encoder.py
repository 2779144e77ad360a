"""Runs the span encoder with onnxruntime."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from contrasta.model.batching import Memo, Row, run_rows, stacked
from contrasta.model.runtime import open_graph, open_on_gpu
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
    """A GPU has no fast int8 path, so there the float graph runs, in padded batches."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        on_gpu = open_on_gpu(folder / FLOAT_GRAPH, _TRIAL)
        self._work = self._on_gpu if on_gpu else self._on_processor
        self._session = on_gpu or open_graph(folder / INT8_GRAPH)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._threads = threads
        self._memo: Memo[str, Tagged] = Memo(_CACHED_SENTENCES)

    def read(self, sentences: Sequence[str]) -> list[Tagged]:
        return self._memo.results(list(map(as_read, sentences)), self._work)

    def _on_processor(self, sentences: Sequence[str]) -> Iterable[Tagged]:
        encodings = list(map(self._tokenizer.encode, sentences))
        return run_rows(
            self._session,
            list(map(_row, encodings)),
            lambda n, *outputs: _tagged(sentences[n], encodings[n], *outputs),
            self._threads,
        )

    def _on_gpu(self, sentences: Sequence[str]) -> Iterable[Tagged]:
        ordered = sorted(sentences, key=len)
        found: dict[str, Tagged] = {}
        for start in range(0, len(ordered), _GPU_BATCH_SIZE):
            batch = ordered[start : start + _GPU_BATCH_SIZE]
            encodings = list(map(self._tokenizer.encode, batch))
            outputs = self._session.run(None, stacked(list(map(_row, encodings))))
            found.update(zip(batch, map(_tagged, batch, encodings, *outputs), strict=True))
        return [found[sentence] for sentence in sentences]


def _row(encoding: Encoding) -> Row:
    return {"ids": np.array(encoding.ids)}


def _tagged(sentence: str, encoding: Encoding, scores: Floats, states: Floats) -> Tagged:
    words = word_bounds(sentence)
    firsts = first_tokens(words, encoding.offsets)
    plain = firsts[[not sentence[start].isupper() for start in words[:, 0].tolist()]]
    return Tagged(words, scores[firsts], states[plain if len(plain) else [0]].mean(axis=0))


def as_read(sentence: str) -> str:
    """The sentence as the encoder sees it, at the same offsets: on one line, and not shouted."""
    sentence = _SPACE.sub(" ", sentence)
    if sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence)):
        calm = sentence[:1] + sentence[1:].lower()
        if len(calm) == len(sentence):
            return calm
    return sentence
