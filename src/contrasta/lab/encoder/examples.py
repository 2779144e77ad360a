"""Sentences as the network sees them: tokens in, one target per word out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from contrasta.document import Wording
from contrasta.lab.flares import TaggedSentence
from contrasta.model.tagging import QUESTIONS, TAG_COUNT, Floats, Ints, first_tokens, word_bounds

MAX_TOKENS = 256


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: Ints
    firsts: Ints
    """Position in `ids` of each word's first token."""
    words: Ints


@dataclass(frozen=True, slots=True)
class Targets:
    """Distributions per word: one-hot from a corpus, soft from a teacher."""

    tags: Floats
    wording: Floats
    wording_weight: Floats
    states: NDArray[np.float16] | None = None
    """The teacher's last hidden states, reduced."""

    def __len__(self) -> int:
        return len(self.tags if self.states is None else self.states)


def tokenise(text: str, tokenizer: Tokenizer) -> Tokens:
    """Tokens of a sentence, cut at `MAX_TOKENS` along with the words past that point."""
    encoding = tokenizer.encode(text)
    words = word_bounds(text)
    firsts = first_tokens(words, encoding.offsets)
    kept = firsts < MAX_TOKENS - 1
    ids = [*encoding.ids[:-1][: MAX_TOKENS - 1], encoding.ids[-1]]
    return Tokens(np.array(ids, dtype=np.int64), firsts[kept], words[kept])


def gold_targets(sentence: TaggedSentence) -> Targets:
    """Targets from a corpus's spans. Long spans weigh less per word, as wording is per span."""
    words = word_bounds(sentence.text)
    tags = np.zeros(len(words), dtype=np.int64)
    wording = np.zeros(len(words), dtype=np.int64)
    weight = np.zeros(len(words), dtype=np.float32)
    for span in sentence.spans:
        inside = np.flatnonzero((words[:, 0] < span.end) & (words[:, 1] > span.start))
        if len(inside):
            tags[inside] = 2 * QUESTIONS.index(span.label) + 2
            tags[inside[0]] -= 1
            wording[inside] = list(Wording).index(span.wording)
            weight[inside] = 2 / np.sqrt(len(inside))
    return Targets(
        np.eye(TAG_COUNT, dtype=np.float32)[tags],
        np.eye(len(Wording), dtype=np.float32)[wording],
        weight,
    )
