"""Cuts sentences into words and subword tokens. A run of text without spaces is cut only once."""

import re
from bisect import bisect_right
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from contrasta.model.tagging import WORD, Ints

_CHUNK = re.compile(" [^ ]*|[^ ]+")
"""It keeps the space before it, which some tokenizers make a token of."""
_CACHED_CHUNKS = 30_000
_LONGEST_CACHED = 24


class Pieces(NamedTuple):
    ids: Ints
    """The tokens, between the two special ones."""
    words: Ints
    """As `word_bounds` gives them."""
    firsts: Ints
    """The token that opens each word."""


class Cutter:
    """A BERT's tokenizer never joins what a space parts, so the result is the tokenizer's own."""

    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._opening, self._closing = self._tokenizer.encode("").ids
        limit = self._tokenizer.truncation
        self._room = limit["max_length"] - 1 if limit else None
        self._cached = lru_cache(_CACHED_CHUNKS)(self._cut)

    def __call__(self, sentence: str) -> Pieces:
        ids, at = [self._opening], 0
        rows: list[int] = []
        for chunk in _CHUNK.findall(sentence):
            tokens, words = (self._cached if len(chunk) <= _LONGEST_CACHED else self._cut)(chunk)
            for start, end, first in words:
                rows += (at + start, at + end, len(ids) + first)
            ids += tokens
            at += len(chunk)
        ids = ids[: self._room]
        table = np.array(rows, np.int64).reshape(-1, 3)
        firsts = np.minimum(table[:, 2], len(ids) - 1)
        return Pieces(np.array([*ids, self._closing], np.int64), table[:, :2], firsts)

    def _cut(self, chunk: str) -> tuple[list[int], list[tuple[int, int, int]]]:
        encoding = self._tokenizer.encode(chunk, add_special_tokens=False)
        ends = [end for _, end in encoding.offsets]
        words = [(*word.span(), bisect_right(ends, word.start())) for word in WORD.finditer(chunk)]
        return encoding.ids, words
