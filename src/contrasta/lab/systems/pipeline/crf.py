"""Conditional random fields over windows of token features, on CRFsuite."""

import ctypes
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Never, Self

import pycrfsuite
from tqdm import tqdm

from contrasta.lab.systems.parsing import Token

Items = list[list[str]]

_POSITIONS = 20


def windowed(features: Sequence[Sequence[str]], window: int) -> Items:
    """Each token's features, its place in the sequence, and the features of its neighbours."""
    count = len(features)
    items = [["bias", f"index={_POSITIONS * at // count}", *own] for at, own in enumerate(features)]
    for offset in (*range(-window, 0), *range(1, window + 1)):
        prefix = f"{offset}:"
        for at in range(max(-offset, 0), min(count - offset, count)):
            items[at] += [prefix + feature for feature in features[at + offset]]
    return items


def runs(tokens: Sequence[Token], labels: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Start, end and label of each run of tokens with one label, white space aside."""
    pairs = (pair for pair in zip(tokens, labels, strict=True) if not pair[0].text.isspace())
    for label, group in groupby(pairs, key=lambda pair: pair[1]):
        run = [token for token, _ in group]
        yield run[0].start, run[-1].end, label


class Crf:
    def __init__(self, weights: bytes) -> None:
        self.weights = weights
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(weights)

    @classmethod
    def fit(
        cls,
        sequences: Iterable[tuple[Items, list[str]]],
        optimiser: str,
        iterations: int,
        seed: int,
    ) -> Self:
        trainer = _Trainer(optimiser, {"max_iterations": iterations})
        for items, labels in sequences:
            if items:
                trainer.append(items, labels)
        # CRFsuite shuffles with the C library's generator, and has no seed of its own.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(seed + 1)
        trainer.progress = tqdm(total=iterations, desc=f"CRF, {optimiser}", leave=False)
        with trainer.progress, TemporaryDirectory() as scratch:
            file = Path(scratch, "crf")
            trainer.train(str(file))
            return cls(file.read_bytes())

    def tag(self, items: Items) -> list[str]:
        return list(self._tagger.tag(items)) if items else []


class _Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
    progress: "tqdm[Never]"

    def message(self, message: str) -> None:
        if message.startswith("*****"):
            self.progress.update()
