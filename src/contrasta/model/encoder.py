"""Runs the span encoder with onnxruntime."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from contrasta.model.tagging import Floats, Ints, first_tokens, word_bounds

TOKENIZER = "tokenizer.json"
INT8_GRAPH = "encoder.onnx"
FLOAT_GRAPH = "encoder-float.onnx"
WEIGHTS = "encoder.weights"
"""Both graphs read this one file."""
ENCODER_FILES = (TOKENIZER, INT8_GRAPH, FLOAT_GRAPH, WEIGHTS)

_GPU = "CUDAExecutionProvider"
_GPU_BATCH_SIZE = 64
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

    def __init__(self, folder: Path, threads: int | None = None, gpu: bool | None = None) -> None:
        # Unless told before it loads, onnxruntime reports its use to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The export is fused already, and further fusing would slow it down.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        providers = [name for name in onnxruntime.get_available_providers() if name == _GPU]
        self._batched = bool(providers) if gpu is None else gpu
        self._session = onnxruntime.InferenceSession(
            folder / (FLOAT_GRAPH if self._batched else INT8_GRAPH),
            options,
            providers=[*(providers if self._batched else ()), "CPUExecutionProvider"],
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        threads = threads or _usable_cores()
        self._map = ThreadPoolExecutor(threads).map if threads > 1 else map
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


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
