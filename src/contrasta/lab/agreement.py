"""Cohen's kappa between two annotations of one corpus."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sklearn.metrics import cohen_kappa_score

from contrasta.annotation import Annotation
from contrasta.errors import InputError
from contrasta.lab.tables import table
from contrasta.lab.token_labels import NONE, parts_at, spans_at, token_starts
from contrasta.model.tagging import word_bounds

_log = logging.getLogger(__name__)

_LEVELS = {
    "parts": "Parts, by token",
    "questions": "Questions, by token",
    "span_veracity": "Veracity, by token that both mark",
    "article_veracity": "Veracity, by article",
}


def agreement(first: Sequence[Annotation], second: Sequence[Annotation]) -> dict[str, Any]:
    """Articles are paired by their words. Kappa is None where both only ever give one label."""
    waiting = defaultdict(list)
    for annotation in second:
        waiting[_words(annotation)].append(annotation)
    pairs = [(a, others.pop(0)) for a in first if (others := waiting[_words(a)])]
    if not pairs:
        raise InputError("the two annotations have no article with the same text")
    if unpaired := len(first) + len(second) - 2 * len(pairs):
        _log.warning("%d articles are in only one annotation, and are left out", unpaired)

    labels: dict[str, list[tuple[str, str]]] = {level: [] for level in _LEVELS}
    for pair in pairs:
        for level, ours, theirs in zip(_LEVELS, *map(_labels, pair), strict=True):
            labels[level] += zip(ours, theirs, strict=True)
    labels["span_veracity"] = [pair for pair in labels["span_veracity"] if NONE not in pair]
    return {"articles": len(pairs), "kappa": {level: _kappa(labels[level]) for level in _LEVELS}}


def agreement_report(results: dict[str, Any]) -> str:
    rows = ((_LEVELS[level], kappa) for level, kappa in results["kappa"].items())
    return table((f"{results['articles']} articles", "Cohen's kappa"), rows)


def _words(annotation: Annotation) -> tuple[str, ...]:
    text = annotation.document().text
    return tuple(text[start:end] for start, end in word_bounds(text).tolist())


def _labels(annotation: Annotation) -> tuple[list[str], ...]:
    """An article's labels at each of the levels."""
    document = annotation.document()
    starts = token_starts(document.text)
    return (
        parts_at(document, starts),
        spans_at(document, starts),
        spans_at(document, starts, "veracity"),
        [annotation.veracity.value],
    )


def _kappa(pairs: list[tuple[str, str]]) -> float | None:
    if len({label for pair in pairs for label in pair}) < 2:
        return None
    return float(cohen_kappa_score(*zip(*pairs, strict=True)))
