"""The one network behind matching. It reads a text alone, or a claim and a passage together."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from contrasta.model.batching import Memo, Row, run_rows
from contrasta.model.encoder import INT8_GRAPH, TOKENIZER
from contrasta.model.runtime import open_graph
from contrasta.model.tagging import Floats, Ints, first_tokens, word_bounds


class Act(IntEnum):
    """What a passage does with a claim."""

    ASSERTS = 0
    DENIES = 1
    QUESTIONS = 2
    """Or reports it, and takes no side."""
    SAME_TOPIC = 3
    UNRELATED = 4


class Form(IntEnum):
    """How the words of a fact-check are put."""

    ASSERTION = 0
    NEGATION = 1
    """Such as "El puente no se ha hundido", which a hoax could say as well."""
    REFUTATION = 2
    """Such as "El vídeo es un montaje", which a hoax seldom says."""
    RULING = 3
    """Such as "No, el puente no se ha hundido", which only a fact-checker says."""
    COMMENTARY = 4


class Edit(IntEnum):
    """What becomes of a correction's word in the hoax that it denies."""

    KEEP = 0
    DROP = 1
    FLIP = 2
    NEGATE = 3


DIMENSIONS = 192
# The network's outputs for each token. All but the edits are averaged over the text.
VECTOR = slice(0, DIMENSIONS)
ACTS = slice(VECTOR.stop, VECTOR.stop + len(Act))
FORMS = slice(ACTS.stop, ACTS.stop + len(Form))
EDITS = slice(FORMS.stop, FORMS.stop + len(Edit))

MARKS = 5
"""A token stands alone, or is in the claim or the passage and is or is not in the other too."""

_TEXT_TOKENS, _CLAIM_TOKENS, _PASSAGE_TOKENS = 96, 56, 136
_CHARACTERS_IN_A_TOKEN = 8
_CACHED = 4096
_NO_WORDS = word_bounds("")


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: Ints
    marks: Ints
    words: Ints
    """The bounds of each word that was read."""
    firsts: Ints
    """The token that opens each of those words."""

    @property
    def row(self) -> Row:
        return {"ids": self.ids, "marks": self.marks}


@dataclass(frozen=True, slots=True)
class Gist:
    """What the network makes of one text."""

    vector: Floats
    """Of length 1, and near those of texts on the same claim."""
    forms: Floats
    words: Ints
    edits: Floats


def alone(tokenizer: Tokenizer, text: str) -> Tokens:
    text = _lower(text, _TEXT_TOKENS)
    encoding = tokenizer.encode(text)
    ids = np.array([*encoding.ids[:-1][:_TEXT_TOKENS], encoding.ids[-1]])
    words = word_bounds(text)
    firsts = first_tokens(words, encoding.offsets)
    read = firsts < len(ids) - 1
    return Tokens(ids, np.zeros_like(ids), words[read], firsts[read])


def together(tokenizer: Tokenizer, claim: str, passage: str) -> Tokens:
    opening, *first, closing = tokenizer.encode(_lower(claim, _CLAIM_TOKENS)).ids
    second = tokenizer.encode(_lower(passage, 2 * _PASSAGE_TOKENS)).ids[1:-1]
    if len(second) > _PASSAGE_TOKENS:  # A text's last words often say where it stands.
        second[_PASSAGE_TOKENS * 3 // 4 : -_PASSAGE_TOKENS // 4] = []
    one, other = [opening, *first[:_CLAIM_TOKENS], closing], [*second, closing]
    shared = set(one).intersection(other)
    marks = [mark + (token in shared) for mark, own in ((1, one), (3, other)) for token in own]
    return Tokens(np.array(one + other), np.array(marks), _NO_WORDS, _NO_WORDS[:, 0])


def _lower(text: str, tokens: int) -> str:
    """Chats shout and drop capitals alike. Offsets stay the same."""
    return text[: tokens * _CHARACTERS_IN_A_TOKEN].replace("İ", "I").lower()


class Network:
    """Threads can share it. Many inputs at once take a third less time than one by one."""

    def __init__(self, folder: Path) -> None:
        self._session = open_graph(folder / INT8_GRAPH)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._gists: Memo[str, Gist] = Memo(_CACHED)
        self._acts: Memo[tuple[str, str], Floats] = Memo(_CACHED)

    def read(self, text: str) -> Gist:
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str], threads: int | None = 1) -> list[Gist]:
        return self._gists.results(texts, partial(self._read, threads))

    def compare(self, claim: str, passage: str) -> Floats:
        """The log-probability of each `Act`."""
        return self.compare_all([(claim, passage)])[0]

    def compare_all(
        self, pairs: Sequence[tuple[str, str]], threads: int | None = 1
    ) -> list[Floats]:
        return self._acts.results(pairs, partial(self._compare, threads))

    def _read(self, threads: int | None, texts: Sequence[str]) -> list[Gist]:
        inputs = [alone(self._tokenizer, text) for text in texts]
        rows = [tokens.row for tokens in inputs]
        return run_rows(self._session, rows, lambda n, outputs: _gist(inputs[n], outputs), threads)

    def _compare(self, threads: int | None, pairs: Sequence[tuple[str, str]]) -> list[Floats]:
        rows = [together(self._tokenizer, *pair).row for pair in pairs]
        return run_rows(self._session, rows, lambda _, outputs: _acts(outputs), threads)


def _gist(tokens: Tokens, outputs: Floats) -> Gist:
    mean = outputs.mean(axis=0)
    vector = mean[VECTOR] / np.linalg.norm(mean[VECTOR])
    return Gist(vector, mean[FORMS], tokens.words, outputs[tokens.firsts, EDITS])


def _acts(outputs: Floats) -> Floats:
    scores = outputs[:, ACTS].mean(axis=0)
    return np.asarray(scores - np.logaddexp.reduce(scores))
