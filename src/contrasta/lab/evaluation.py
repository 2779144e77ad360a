"""Scores a model on whatever a corpus labels: verdicts, parts, spans and span labels."""

import logging
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from contrasta.checker import Checker
from contrasta.document import Document, Verdict
from contrasta.errors import InputError
from contrasta.evidence import open_matcher
from contrasta.lab import overlap, scoring
from contrasta.lab.corpora import Example
from contrasta.lab.scoring import Scores
from contrasta.loading import load_model
from contrasta.model.folder import SHIPPED, read_manifest
from contrasta.phases import Model, Phase
from contrasta.structure.spans import SpanExtractor

_log = logging.getLogger(__name__)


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
    evidence = open_matcher(db, google=False) if db else list
    phases = phase_scores(model, examples, evidence)
    if articles:
        verdicts = predict(model, articles, evidence, quick=quick)
        scores |= scoring.score_verdicts(articles, verdicts)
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
    model: Model, articles: Sequence[Example], evidence: Phase = list, *, quick: bool = False
) -> list[Verdict]:
    """The verdicts of `check`. By default no store is searched, so that a score repeats."""
    checker = Checker(model, quick=quick, matcher=evidence)
    reports = checker.check_many(example.document.article for example in articles)
    return [report.verdict for report in tqdm(reports, "checking", len(articles), leave=False)]


def phase_scores(model: Model, examples: Sequence[Example], evidence: Phase = list) -> Scores:
    """Each phase alone, on gold input, where both the model and the corpus have it."""
    scores: Scores = {}
    if model.segmenter and (gold := [e for e in examples if e.document.parts]):
        scores["parts"] = scoring.score_parts(gold, model.segmenter([e.bare for e in gold]))
    if model.extractor and (gold := [e for e in examples if e.document.spans]):
        blank = (replace(e.document, spans=()) for e in tqdm(gold, "spans", leave=False))
        scores |= scoring.score_spans(gold, [model.extractor([d])[0] for d in blank])
        labelled = _label_spans(model, evidence([example.unlabelled for example in gold]))
        for target in scoring.SPAN_LABELS:
            # A corpus without this kind of label leaves every span with the default one.
            if len({getattr(span, target) for e in gold for span in e.document.spans}) > 1:
                scores[target] = scoring.score_span_labels(gold, labelled, target)
                scores[f"{target}_macro_f1"] = scores[target]["macro_f1"]
    return scores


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
        around = [span, *(sentence for sentence in document.sentences if sentence.overlaps(span))]
        start, end = min(p.start for p in around), max(p.end for p in around)
        within = replace(span, start=span.start - start, end=span.end - start)
        [wording] = extractor.wording_of(document.text[start:end], [within])
        spans.append(replace(span, wording=wording))
    return replace(document, spans=tuple(spans))
