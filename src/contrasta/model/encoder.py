"""Runs the span encoder with onnxruntime."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contrasta.model.batching import Memo, Row, run_rows, stacked
from contrasta.model.pieces import Cutter, Pieces
from contrasta.model.pooling import Pooling
from contrasta.model.runtime import open_graph, open_on_gpu
from contrasta.model.tagging import Floats, Ints
from contrasta.text.folding import LINK

TOKENIZER = "tokenizer.json"
INT8_GRAPH = "encoder.onnx"
FLOAT_GRAPH = "encoder-float.onnx"
WEIGHTS = "encoder.weights"
"""Both graphs read this one file."""
ENCODER_FILES = (TOKENIZER, INT8_GRAPH, FLOAT_GRAPH, WEIGHTS)

_GPU_BATCH_SIZE = 64
_TRIAL = {"ids": np.zeros((1, 2), np.int64), "lengths": np.array([2], np.int32)}
_CACHED_SENTENCES = 2048
_NO_GIST = np.zeros(0, np.float32)
_SPACE = re.compile(r"[^\S ]")


@dataclass(frozen=True, slots=True)
class Tagged:
    """A sentence's words, and for each word the scores of every tag and then of every wording."""

    words: Ints
    scores: Floats
    vector: Floats
    """The mean state of its words, leaving out names."""
    gist: Floats = field(default_factory=lambda: _NO_GIST)
    """The states of its words, pooled for the claim finder. Empty if the model has none."""


class Encoder:
    """A GPU has no fast int8 path, so there the float graph runs, in padded batches.

    `pool` makes a sentence's gist, in place of the folder's own `Pooling`.
    """

    def __init__(
        self,
        folder: Path,
        threads: int | None = None,
        pool: Callable[[Floats], Floats] | None = None,
    ) -> None:
        self._pool = pool or Pooling.load(folder)
        on_gpu = open_on_gpu(folder / FLOAT_GRAPH, _TRIAL)
        self._work = self._on_gpu if on_gpu else self._on_processor
        self._session = on_gpu or open_graph(folder / INT8_GRAPH)
        self._cut = Cutter(folder / TOKENIZER)
        self._threads = threads
        self._memo: Memo[str, Tagged] = Memo(_CACHED_SENTENCES)

    def read(self, sentences: Sequence[str]) -> list[Tagged]:
        return self._memo.results(list(map(as_read, sentences)), self._work)

    def _on_processor(self, sentences: Sequence[str]) -> Iterable[Tagged]:
        pieces = list(map(self._cut, sentences))
        return run_rows(
            self._session,
            list(map(_row, pieces)),
            lambda n, *outputs: self._tagged(sentences[n], pieces[n], *outputs),
            self._threads,
        )

    def _on_gpu(self, sentences: Sequence[str]) -> Iterable[Tagged]:
        ordered = sorted(sentences, key=len)
        found: dict[str, Tagged] = {}
        for start in range(0, len(ordered), _GPU_BATCH_SIZE):
            batch = ordered[start : start + _GPU_BATCH_SIZE]
            pieces = list(map(self._cut, batch))
            outputs = self._session.run(None, stacked(list(map(_row, pieces))))
            found.update(zip(batch, map(self._tagged, batch, pieces, *outputs), strict=True))
        return [found[sentence] for sentence in sentences]

    def _tagged(self, sentence: str, pieces: Pieces, scores: Floats, states: Floats) -> Tagged:
        _, words, firsts = pieces
        plain = firsts[[not sentence[start].isupper() for start in words[:, 0].tolist()]]
        vector = states[plain if len(plain) else [0]].mean(axis=0)
        gist = self._pool(states[firsts[_spoken(sentence, words)]]) if self._pool else _NO_GIST
        return Tagged(words, scores[firsts], vector, gist)


def _row(pieces: Pieces) -> Row:
    return {"ids": pieces.ids}


def _spoken(sentence: str, words: Ints) -> NDArray[np.bool_]:
    """Which words count, if a link counts as its first word alone."""
    spoken = np.ones(len(words), np.bool_)
    for link in LINK.finditer(sentence) if "/" in sentence else ():
        spoken &= (words[:, 0] <= link.start()) | (words[:, 0] >= link.end())
    return spoken


def as_read(sentence: str) -> str:
    """The sentence as the encoder sees it, at the same offsets: on one line, and not shouted."""
    sentence = _SPACE.sub(" ", sentence)
    if sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence)):
        calm = sentence[:1] + sentence[1:].lower()
        if len(calm) == len(sentence):
            return calm
    return sentence
