"""Whether a sentence rebuts something, whatever that is: a logistic regression on its words."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from contrasta.model.folder import MATCHER
from contrasta.text.folding import fold

FILE = "rebuttal.json"

_TOKEN = re.compile(r"[^\W\d_]+|[,:!?]")
_STEM_LENGTH = 5


def features_of(sentence: str) -> set[str]:
    words = _TOKEN.findall(fold(sentence))
    stems = [word[:_STEM_LENGTH] for word in words]
    return {*words, *(f"{stem}-" for stem in stems), *map(" ".join, pairwise(["^", *stems, "$"]))}


@dataclass(frozen=True, slots=True)
class Rebuttal:
    weights: dict[str, float]
    bias: float

    def log_odds(self, sentence: str) -> float:
        features = features_of(sentence)
        total = math.fsum([self.weights.get(feature, 0.0) for feature in features])
        return self.bias + total / math.pow(len(features), 0.25)


def rebuts(sentence: str) -> bool:
    """By the shipped model. It needs no network, and takes some microseconds a word."""
    return rebuttal_in(MATCHER).log_odds(sentence) > 0


@cache
def rebuttal_in(folder: Path) -> Rebuttal:
    return Rebuttal(**json.loads((folder / FILE).read_bytes()))
