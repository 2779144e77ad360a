"""Finds test texts that were also in training, from hashes that a model folder can carry."""

import hashlib
import re
from collections.abc import Iterable, Set
from pathlib import Path

import numpy as np

from contrasta.text.folding import fold

_FILE = "training-hashes.npy"
_NOT_LETTERS = re.compile(r"\*number\*|[\W\d_]")
_SHORTEST = 40
"""Letters in a sentence that is unlikely to be written twice by chance."""


def fingerprints(texts: Iterable[str]) -> set[int]:
    """A hash of each long sentence, blind to case, accents, digits and punctuation."""
    hashes = set()
    for text in map(fold, texts):
        sentences = [_NOT_LETTERS.sub("", piece) for piece in re.split(r"[.!?\n]\s|\n", text)]
        for letters in [s for s in sentences if len(s) >= _SHORTEST] or ["".join(sentences)]:
            hashes.add(int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=6).digest()))
    return hashes


def count_shared(texts: Iterable[str], seen: Set[int]) -> int:
    """How many texts have at least half of their sentences among those `seen`."""
    hashes = (fingerprints([text]) for text in texts)
    return sum(2 * len(own & seen) >= len(own) for own in hashes)


def remember(folder: Path, texts: Iterable[str]) -> None:
    """Record in a model's folder which texts trained it, without the texts themselves."""
    np.save(folder / _FILE, np.array(sorted(fingerprints(texts)), dtype=np.uint64))


def recall(folder: Path) -> set[int]:
    return set(np.load(folder / _FILE).tolist())
