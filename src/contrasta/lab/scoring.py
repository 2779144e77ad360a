"""Predictions against gold examples: verdicts, parts, spans and span labels.

An example that is listed more than once, as repeated splits list it, is still one observation.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from contrasta.document import Document, PartLabel, Veracity, Verdict, VerdictLabel, Wording
from contrasta.lab import metrics
from contrasta.lab.corpora import Example
from contrasta.lab.flares import span_credit
from contrasta.lab.metrics import Array
from contrasta.lab.token_labels import parts_at, token_starts

Scores = dict[str, Any]

SPAN_LABELS: dict[str, type[Veracity | Wording]] = {"veracity": Veracity, "wording": Wording}

_LOW_LABELS = (VerdictLabel.NO_RED_FLAGS, VerdictLabel.LIKELY_TRUE)
_NOT_ASSESSED = metrics.THRESHOLD - 1e-4
"""The `p_fake` of an article that was not assessed: it was not called fake, and no more."""


def verdict_tallies(gold: Sequence[Example], verdicts: Sequence[Verdict]) -> Array:
    fake = [bool(example.fake) for example in gold]
    return metrics.verdict_confusions(fake, _p_fakes(verdicts), _units(gold))


def score_verdicts(gold: Sequence[Example], verdicts: Sequence[Verdict]) -> Scores:
    """The two-way scores, and the three-way ones, where `uncertain` is an answer."""
    fake, p_fake = [bool(example.fake) for example in gold], _p_fakes(verdicts)
    counts = Counter(zip(fake, (verdict.label for verdict in verdicts), strict=True))
    cleared = {side: sum(counts[side, label] for label in _LOW_LABELS) for side in (False, True)}
    right = cleared[False] + counts[True, VerdictLabel.LIKELY_FAKE]
    accused = counts[False, VerdictLabel.LIKELY_FAKE]
    missed = cleared[True]
    decided = right + accused + missed
    bins = zip(*(values.tolist() for values in metrics.calibration_bins(fake, p_fake)), strict=True)
    return {
        "articles": len(set(_units(gold))),
        "not_assessed": sum(verdict.p_fake is None for verdict in verdicts),
        **metrics.verdict_scores(fake, p_fake, _units(gold)),
        "calibration": [{"p_fake": p, "share_fake": share, "size": n} for p, share, n in bins],
        "three_way": {
            "decided": decided / len(fake),
            "accuracy_where_decided": right / decided if decided else None,
            "true_called_likely_fake": float(metrics.ratio(accused, len(fake) - sum(fake))),
            "fake_cleared": float(metrics.ratio(missed, sum(fake))),
            "counts": {
                name: {label.value: counts[is_fake, label] for label in VerdictLabel}
                for name, is_fake in zip(metrics.CLASSES, (False, True), strict=True)
            },
        },
    }


def score_labels(
    gold: Sequence[Example],
    labels: Iterable[tuple[Sequence[str], Sequence[str]]],
    order: Iterable[str],
) -> Scores:
    """Class scores, from the right and the predicted labels of each example's tokens or spans."""
    truth: list[str] = []
    answers: list[str] = []
    units = []
    for unit, (right, predicted) in zip(_units(gold), labels, strict=True):
        truth += right
        answers += predicted
        units += [unit] * len(right)
    used = {*truth, *answers}
    classes = [label for label in order if label in used]
    tallies = metrics.confusions(truth, answers, classes, units)
    scores = metrics.class_scores(tallies, classes)
    return scores | {"accuracy_interval": metrics.interval(tallies, metrics.accuracy)}


def score_parts(gold: Sequence[Example], found: Sequence[Document]) -> Scores:
    """Token by token, leaving out the headline and subtitle where the source gives them."""
    labels = []
    for example, document in zip(gold, found, strict=True):
        opening = len(example.text) - len(document.article.text)
        starts = [start for start in token_starts(example.text) if start >= opening]
        labels.append((parts_at(example.document, starts), parts_at(document, starts)))
    return score_labels(gold, labels, PartLabel)


def score_spans(gold: Sequence[Example], found: Sequence[Document]) -> Scores:
    """The FLARES metric: an exact match counts 1, and an overlap with the same question 0.5."""
    units = _units(gold)
    tallies = np.zeros((max(units) + 1, 3))
    for unit, example, document in zip(units, gold, found, strict=True):
        marked = example.document.spans
        tallies[unit] += (span_credit(marked, document.spans), len(document.spans), len(marked))
    credit, predicted, total = tallies.sum(0)

    def f1(sums: Array) -> Array:
        return metrics.ratio(2 * sums[..., 0], sums[..., 1] + sums[..., 2])

    return {
        "span_f1": float(f1(tallies.sum(0))),
        "span_f1_interval": metrics.interval(tallies, f1),
        "span_precision": float(metrics.ratio(credit, predicted)),
        "span_recall": float(credit / total),
    }


def score_span_labels(
    gold: Sequence[Example], found: Sequence[Document], target: str, question: str | None = None
) -> Scores:
    """The veracity or the wording given to the gold spans: all of them, or those of a question."""

    def labels(document: Document) -> list[str]:
        return [getattr(span, target) for span in document.spans if question in (None, span.label)]

    pairs = ((labels(e.document), labels(d)) for e, d in zip(gold, found, strict=True))
    return score_labels(gold, pairs, SPAN_LABELS[target])


def _p_fakes(verdicts: Sequence[Verdict]) -> Array:
    return np.array([_NOT_ASSESSED if v.p_fake is None else v.p_fake for v in verdicts])


def _units(examples: Sequence[Example]) -> list[int]:
    numbers: dict[int, int] = {}
    return [numbers.setdefault(id(example), len(numbers)) for example in examples]
