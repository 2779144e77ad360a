"""Scores a model on whatever a corpus labels: verdicts, parts, spans and span labels."""

import logging
import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from contrasta.checker import Checker
from contrasta.document import (
    Document,
    PartLabel,
    Span,
    Veracity,
    Verdict,
    VerdictLabel,
    Wording,
)
from contrasta.errors import InputError
from contrasta.evidence import open_evidence
from contrasta.lab import metrics, overlap
from contrasta.lab.corpora import Example
from contrasta.lab.flares import span_credit
from contrasta.lab.metrics import Array
from contrasta.model.folder import SHIPPED, read_manifest
from contrasta.model.loading import load_model
from contrasta.phases import Model, Phase
from contrasta.structure.spans import SpanExtractor

_log = logging.getLogger(__name__)

Scores = dict[str, Any]

NOT_ASSESSED = metrics.THRESHOLD - 1e-4
"""The `p_fake` of an article that was not assessed: it was not called fake, and no more."""

_TOKEN = re.compile(r"\w+|[^\w\s]")


def evaluate(
    examples: Sequence[Example],
    folder: Path | None = None,
    *,
    db: Path | None = None,
    quick: bool = False,
) -> Scores:
    """Scores of the model in `folder`, by default the shipped one. Only `db` is searched."""
    model = load_model(folder, quick=quick)
    manifest = read_manifest(folder or SHIPPED)
    scores: Scores = {
        "system": manifest.system,
        "settings": manifest.settings,
        "corpora": list(dict.fromkeys(example.corpus for example in examples)),
        "shared_with_training": warn_if_shared(examples, overlap.recall(folder or SHIPPED)),
    }
    articles = [example for example in examples if example.fake is not None]
    phases = phase_scores(model, [example.document for example in examples], db)
    if articles:
        verdicts = predict(model, articles, db=db, quick=quick)
        scores |= score_verdicts([bool(example.fake) for example in articles], verdicts)
    elif not phases:
        raise InputError(
            f"there is nothing to score: no article is labelled fake or true, and a "
            f"'{manifest.system}' model finds none of what the corpus marks"
        )
    return scores | phases


def warn_if_shared(examples: Sequence[Example], seen: Set[int]) -> int:
    shared = overlap.count_shared((example.text for example in examples), seen)
    if shared:
        _log.warning(
            "%d of the %d test texts are also in the training data, so the scores are too high",
            *(shared, len(examples)),
        )
    return shared


def predict(
    model: Model, articles: Sequence[Example], *, db: Path | None = None, quick: bool = False
) -> list[Verdict]:
    """The verdicts of `check`. Without `db` no store is searched, so that a score repeats."""
    checker = Checker(model, db=db, quick=quick, evidence=None if db else list)
    reports = checker.check_many(example.document.article for example in articles)
    return [report.verdict for report in tqdm(reports, "checking", len(articles), leave=False)]


def p_fakes(verdicts: Sequence[Verdict]) -> Array:
    return np.array([NOT_ASSESSED if v.p_fake is None else v.p_fake for v in verdicts])


def score_verdicts(
    fake: Sequence[bool], verdicts: Sequence[Verdict], units: Sequence[int] | None = None
) -> Scores:
    """The two-way scores, and the three-way ones, where `uncertain` is an answer."""
    p_fake = p_fakes(verdicts)
    counts = Counter(zip(fake, (verdict.label for verdict in verdicts), strict=True))
    right = counts[False, VerdictLabel.LIKELY_TRUE] + counts[True, VerdictLabel.LIKELY_FAKE]
    accused, missed = (
        counts[False, VerdictLabel.LIKELY_FAKE],
        counts[True, VerdictLabel.LIKELY_TRUE],
    )
    decided = right + accused + missed
    bins = zip(*(values.tolist() for values in metrics.calibration_bins(fake, p_fake)), strict=True)
    return {
        "articles": len(set(units)) if units else len(fake),
        "not_assessed": sum(verdict.p_fake is None for verdict in verdicts),
        **metrics.verdict_scores(fake, p_fake, units),
        "calibration": [{"p_fake": p, "share_fake": share, "size": n} for p, share, n in bins],
        "three_way": {
            "decided": decided / len(fake),
            "accuracy_where_decided": right / decided if decided else None,
            "true_called_likely_fake": float(metrics.ratio(accused, len(fake) - sum(fake))),
            "fake_called_likely_true": float(metrics.ratio(missed, sum(fake))),
            "counts": {
                name: {label.value: counts[is_fake, label] for label in VerdictLabel}
                for name, is_fake in zip(metrics.CLASSES, (False, True), strict=True)
            },
        },
    }


def phase_scores(model: Model, gold: Sequence[Document], db: Path | None = None) -> Scores:
    """Each phase alone, on gold input, where both the model and the corpus have it."""
    scores: Scores = {}
    with_parts, with_spans = [d for d in gold if d.parts], [d for d in gold if d.spans]
    if model.segmenter and with_parts:
        scores["parts"] = score_parts(with_parts, model.segmenter)
    if model.extractor and with_spans:
        scores |= score_spans(with_spans, model.extractor)
        unlabelled = [_without_labels(document) for document in with_spans]
        if model.reads_matches and db:
            unlabelled = open_evidence(db, google=False)(unlabelled)
        labelled = _label_spans(model, unlabelled)
        for target, kind, default in (
            ("wording", Wording, Wording.RELIABLE),
            ("veracity", Veracity, Veracity.UNKNOWN),
        ):
            if any(getattr(span, target) != default for d in with_spans for span in d.spans):
                scores[target] = score_span_labels(with_spans, labelled, target, list(kind))
                scores[f"{target}_macro_f1"] = scores[target]["macro_f1"]
    return scores


def score_parts(gold: Sequence[Document], segmenter: Phase) -> Scores:
    """Token by token, leaving out the headline and subtitle where the source gives them."""
    pairs, units = [], []
    for unit, document in enumerate(gold):
        [found] = segmenter([replace(document, parts=(), quotes=(), spans=())])
        opening = len(document.text) - len(document.article.text)
        for token in _TOKEN.finditer(document.text, opening):
            pairs.append((_part_at(document, token.start()), _part_at(found, token.start())))
            units.append(unit)
    labels = [label for label in PartLabel if any(label in pair for pair in pairs)]
    tallies = metrics.confusions([g for g, _ in pairs], [p for _, p in pairs], labels, units)
    return metrics.class_scores(tallies, labels) | {
        "accuracy_interval": metrics.interval(tallies, metrics.accuracy)
    }


def score_spans(gold: Sequence[Document], extractor: Phase) -> Scores:
    """The FLARES metric: an exact match counts 1, and an overlap with the same question 0.5."""
    rows = []
    for document in tqdm(gold, "spans", leave=False):
        [found] = extractor([replace(document, spans=())])
        rows.append(
            (span_credit(document.spans, found.spans), len(found.spans), len(document.spans))
        )
    credit, predicted, marked = np.sum(rows, axis=0)

    def f1(totals: Array) -> Array:
        return metrics.ratio(2 * totals[..., 0], totals[..., 1] + totals[..., 2])

    return {
        "span_f1": float(f1(np.sum(rows, axis=0))),
        "span_f1_interval": metrics.interval(np.array(rows), f1),
        "span_precision": float(metrics.ratio(credit, predicted)),
        "span_recall": float(credit / marked),
    }


def score_span_labels(
    gold: Sequence[Document], found: Sequence[Document], target: str, labels: Sequence[str]
) -> Scores:
    truth, answers = ([getattr(s, target) for d in side for s in d.spans] for side in (gold, found))
    units = [unit for unit, document in enumerate(gold) for _ in document.spans]
    return metrics.class_scores(metrics.confusions(truth, answers, labels, units), labels)


def _part_at(document: Document, offset: int) -> PartLabel:
    return next((p.label for p in reversed(document.parts) if p.start <= offset), PartLabel.BODY)


def _without_labels(document: Document) -> Document:
    spans = (Span(span.start, span.end, span.label, span.part) for span in document.spans)
    return replace(document, spans=tuple(spans))


def _label_spans(model: Model, documents: list[Document]) -> list[Document]:
    if model.labeller:
        return model.labeller(documents)
    if isinstance(model.extractor, SpanExtractor):
        return [_worded(document, model.extractor) for document in documents]
    return documents


def _worded(document: Document, extractor: SpanExtractor) -> Document:
    """The shipped kind of model reads a span's wording in the sentences that hold it."""
    spans = []
    for span in document.spans:
        around = [sentence for sentence in document.sentences if sentence.overlaps(span)] or [span]
        start, end = min(around[0].start, span.start), around[-1].end
        within = replace(span, start=span.start - start, end=span.end - start)
        [wording] = extractor.wording_of(document.text[start:end], [within])
        spans.append(replace(span, wording=wording))
    return replace(document, spans=tuple(spans))
