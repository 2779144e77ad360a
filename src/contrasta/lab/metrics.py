"""Scores, their intervals and the paired test.

Intervals and tests work on *tallies*: one row of counts per independent unit, such as an article,
whose sum gives the score. Resampling units is then a matrix product, whatever the score.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import roc_auc_score

Array = NDArray[Any]
Statistic = Callable[[Array], Array]
"""From summed tallies, with any leading axes, to scores."""

CLASSES = ("true", "fake")
THRESHOLD = 0.5
"""Two-way scores call an article fake when `p_fake` is at least this."""

_RESAMPLES = 2000
_BINS = 10


def confusions(
    gold: Sequence[Hashable],
    predicted: Sequence[Hashable],
    labels: Sequence[Hashable],
    units: ArrayLike | None = None,
) -> Array:
    """A confusion matrix per unit, gold label by row. By default each case is its own unit."""
    index = {label: position for position, label in enumerate(labels)}
    names, unit = np.unique(np.arange(len(gold)) if units is None else units, return_inverse=True)
    tallies = np.zeros((len(names), len(labels), len(labels)))
    rows, columns = (np.array([index[x] for x in side], dtype=int) for side in (gold, predicted))
    np.add.at(tallies, (unit, rows, columns), 1)
    return tallies


def verdict_confusions(fake: ArrayLike, p_fake: ArrayLike, units: ArrayLike | None = None) -> Array:
    called = np.asarray(p_fake) >= THRESHOLD
    return confusions(np.asarray(fake).tolist(), called.tolist(), (False, True), units)


def ratio(part: ArrayLike, whole: ArrayLike) -> Array:
    """`part / whole`, and 0 where there is nothing to divide by."""
    return np.asarray(np.divide(part, np.where(np.equal(whole, 0), 1, whole)))


def macro_f1(confusion: Array) -> Array:
    """Mean F1 of the labels that the gold has, so that every system is averaged over the same."""
    support = confusion.sum(-1)
    f1 = ratio(2 * np.diagonal(confusion, axis1=-2, axis2=-1), support + confusion.sum(-2))
    return ratio(f1.sum(-1), (support > 0).sum(-1))


def accuracy(confusion: Array) -> Array:
    """Also the micro-averaged F1, as each case has one label."""
    return ratio(np.trace(confusion, axis1=-2, axis2=-1), confusion.sum((-2, -1)))


def interval(tallies: Array, statistic: Statistic = macro_f1) -> tuple[float, float]:
    """The 95% percentile bootstrap interval."""
    count = len(tallies)
    rng = np.random.default_rng(0)
    draws = (
        np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES)
    )
    scores = statistic(np.stack([np.tensordot(draw, tallies, 1) for draw in draws]))
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)


def paired_test(first: Array, second: Array, statistic: Statistic = macro_f1) -> float:
    """Two-sided p-value of the gap between two systems, swapping their answers at random."""
    rng = np.random.default_rng(0)
    gaps = second - first
    swaps = (rng.random(len(gaps)) < 0.5 for _ in range(_RESAMPLES))
    moved = np.stack([gaps[swap].sum(0) for swap in swaps])
    observed = abs(statistic(first.sum(0)) - statistic(second.sum(0)))
    by_chance = abs(statistic(first.sum(0) + moved) - statistic(second.sum(0) - moved))
    return float((np.sum(by_chance >= observed - 1e-12) + 1) / (_RESAMPLES + 1))


def class_scores(tallies: Array, labels: Sequence[str]) -> dict[str, Any]:
    """Precision, recall and F1 per class, macro-F1 with its interval, and accuracy."""
    confusion = tallies.sum(0)
    right, support, called = confusion.diagonal(), confusion.sum(1), confusion.sum(0)
    return {
        "macro_f1": float(macro_f1(confusion)),
        "macro_f1_interval": interval(tallies),
        "accuracy": float(accuracy(confusion)),
        "classes": {
            str(label): {
                "precision": float(ratio(right[row], called[row])),
                "recall": float(ratio(right[row], support[row])),
                "f1": float(ratio(2 * right[row], support[row] + called[row])),
                "support": int(support[row]),
            }
            for row, label in enumerate(labels)
        },
        "confusion": confusion.astype(int).tolist(),
    }


def calibration_bins(fake: ArrayLike, p_fake: ArrayLike) -> tuple[Array, Array, Array]:
    """For each occupied tenth of the scale: mean probability, share of fakes, and size."""
    bins = np.minimum(np.asarray(p_fake) * _BINS, _BINS - 1).astype(int)
    sizes = np.bincount(bins)
    said, seen = (ratio(np.bincount(bins, np.asarray(x, float)), sizes) for x in (p_fake, fake))
    return said[sizes > 0], seen[sizes > 0], sizes[sizes > 0]


def calibration_error(fake: ArrayLike, p_fake: ArrayLike) -> float:
    """Expected calibration error over ten bins of equal width."""
    said, seen, sizes = calibration_bins(fake, p_fake)
    return float(np.average(abs(said - seen), weights=sizes))


def verdict_scores(
    fake: ArrayLike, p_fake: ArrayLike, units: ArrayLike | None = None
) -> dict[str, Any]:
    """The two-way scores. AUC is None where the gold labels are all of one class."""
    return {
        **class_scores(verdict_confusions(fake, p_fake, units), CLASSES),
        "auc": float(roc_auc_score(fake, p_fake)) if len(np.unique(fake)) == 2 else None,
        "calibration_error": calibration_error(fake, p_fake),
    }
