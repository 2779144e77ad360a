"""The ways of dividing a corpus into what trains and what tests."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedShuffleSplit

from contrasta.errors import InputError
from contrasta.lab import overlap
from contrasta.lab.corpora import Example

_log = logging.getLogger(__name__)

Protocol = Literal["splits", "sources"]

_TEST_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Fold:
    train: list[Example]
    test: list[Example]

    def with_extra(self, extra: Sequence[Example]) -> "Fold":
        """Train on `extra` too, but for whatever in it repeats a test text."""
        tested = overlap.fingerprints(example.text for example in self.test)
        kept = [example for example in extra if not overlap.count_shared([example.text], tested)]
        return Fold([*self.train, *kept], self.test)


def given_fold(train: Sequence[Example], test: Sequence[Example]) -> Fold:
    """Train on one corpus, and test on the labelled articles of another."""
    articles = [example for example in test if example.fake is not None]
    if not articles:
        raise InputError("no article of the test corpus is labelled fake or true")
    return Fold(list(train), articles)


def article_folds(
    examples: Sequence[Example], protocol: Protocol, count: int, seed: int = 0
) -> list[Fold]:
    """Folds of the labelled articles. Examples without a verdict only ever train."""
    articles = [example for example in examples if example.fake is not None]
    extra = [example for example in examples if example.fake is None]
    divide = random_splits if protocol == "splits" else source_folds
    return [fold.with_extra(extra) for fold in divide(articles, count, seed)]


def random_splits(examples: Sequence[Example], count: int, seed: int = 0) -> list[Fold]:
    """Independent 80/20 splits, each with the corpus's own share of fakes."""
    splitter = StratifiedShuffleSplit(count, test_size=_TEST_SHARE, random_state=seed)
    labels = [str(example.fake) for example in examples]
    try:
        return [_fold(examples, *indices) for indices in splitter.split(labels, labels)]
    except ValueError as error:
        raise InputError(f"{len(examples)} labelled texts are too few to split 80/20") from error


def source_folds(examples: Sequence[Example], count: int, seed: int = 0) -> list[Fold]:
    """Folds that keep each outlet's articles together. One with no outlet stands alone."""
    sources = {example.source for example in examples} - {""}
    if not 2 <= count <= len(sources):
        raise InputError(
            f"{count} source-grouped folds cannot be made from {len(sources)} sources: there must "
            "be at least two folds, and a source for each, in a column named source"
        )
    if unknown := sum(not example.source for example in examples):
        _log.warning("%d articles name no source, and each counts as its own", unknown)
    groups = [example.source or f"#{index}" for index, example in enumerate(examples)]
    labels = [example.fake for example in examples]
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    try:
        return [_fold(examples, *sides) for sides in splitter.split(labels, labels, groups)]
    except ValueError as error:
        raise InputError(f"{len(examples)} articles are too few for {count} folds") from error


def _fold(examples: Sequence[Example], train: np.ndarray, test: np.ndarray) -> Fold:
    return Fold([examples[i] for i in sorted(train)], [examples[i] for i in sorted(test)])
