"""What a text says, as hashed words, stems, pieces of words and pairs, without case or accents."""

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from contrasta.model.head import FEATURE_BITS, FEATURE_COUNT, Bags
from contrasta.text.folding import fold

_TOKEN = re.compile(r"[^\W\d_]{1,30}|\d+(?:[.,:]\d+)*|\S")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_STEM_LENGTH = 5
_PIECE_LENGTH = 4
_LONGEST_CHUNK = 120
_MIX = 1_000_003


def bags_of(texts: Sequence[str]) -> Bags:
    chunks = [[_hashes(chunk[:_LONGEST_CHUNK]) for chunk in text.split()] for text in texts]
    keys = []
    for view in (0, 1):
        blocks = [b"".join([chunk[view] for chunk in text]) for text in chunks]
        hashes = np.frombuffer(b"".join(blocks), np.uint32).astype(np.int64)
        owners = np.repeat(np.arange(len(texts)), [len(block) // 4 for block in blocks])
        if view:
            within = owners[1:] == owners[:-1]
            hashes, owners = (hashes[:-1] * _MIX + hashes[1:])[within] >> 3, owners[1:][within]
        keys.append(hashes & (FEATURE_COUNT - 1) | owners << FEATURE_BITS)
    ordered = np.sort(np.concatenate(keys))
    distinct = ordered[np.diff(ordered, prepend=-1) != 0]
    return Bags(len(texts), distinct >> FEATURE_BITS, distinct & (FEATURE_COUNT - 1))


@lru_cache(maxsize=50_000)
def _hashes(chunk: str) -> tuple[bytes, bytes]:
    """The features of a run of text without spaces, and its stems, from which pairs are made."""
    features, stems = array("I"), array("I")
    for token in _TOKEN.findall(fold(chunk)):
        word = "<year>" if _YEAR.fullmatch(token) else _DIGIT.sub("0", token)
        stems.append(crc32((word[:_STEM_LENGTH] if word.isalpha() else word).encode(), 1))
        features.extend((crc32(word.encode()), stems[-1]))
        if word.isalpha():
            edged = f" {word} "
            pieces = (edged[at : at + _PIECE_LENGTH] for at in range(len(edged) - 3))
            features.extend(crc32(piece.encode(), 2) for piece in pieces)
    return features.tobytes(), stems.tobytes()
