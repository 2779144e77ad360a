"""Phase 4: each span's veracity, or its wording where that is what the corpus labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_model

from contrasta.document import (
    Document,
    PartLabel,
    Question,
    Relation,
    Ruling,
    Span,
    Stance,
    Veracity,
)
from contrasta.errors import InputError
from contrasta.lab.metrics import Array
from contrasta.lab.scoring import SPAN_LABELS
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.neural import Schedule, fit, probabilities, save_weights
from contrasta.lab.systems.pipeline.network import (
    EVIDENCE_SIZE,
    MAX_TOKENS,
    VOCABULARY,
    SpanNetwork,
)
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.lab.systems.terms import Vocabulary, tokens_of

_OPPOSITE = {Veracity.TRUE: Veracity.FALSE, Veracity.FALSE: Veracity.TRUE}
_LABELS_FILE = "span-labels.json"
_WEIGHTS = "span-labeller.safetensors"


def target_of(documents: Sequence[Document], settings: Settings) -> str:
    """The field of `Span` to learn."""
    if settings.target != "auto":
        return settings.target
    ruled = any(span.veracity is not Veracity.UNKNOWN for d in documents for span in d.spans)
    return "veracity" if ruled else "wording"


def as_asserted(document: Document) -> Document:
    """To quote a falsehood and disagree with it is to say something true, and the reverse."""
    refuted = [quote for quote in document.quotes if quote.stance is Stance.DISAGREES]
    spans = (
        replace(span, veracity=_OPPOSITE.get(span.veracity, span.veracity))
        if any(quote.start <= span.start and span.end <= quote.end for quote in refuted)
        else span
        for span in document.spans
    )
    return replace(document, spans=tuple(spans))


def evidence_of(span: Span, document: Document) -> Array:
    """Phase 3's features: the best score of a true, a false and any other fact-check of the span.

    Claims that the article repeats come first, and then those that it only touches.
    """
    features = np.zeros(EVIDENCE_SIZE, dtype=np.float32)
    for match in document.matches:
        if match.overlaps(span):
            ruling = {Ruling.TRUE: 0, Ruling.FALSE: 1}.get(match.fact_check.veracity, 2)
            slot = ruling + 3 * (match.relation is not Relation.REPEATS)
            features[slot] = max(features[slot], match.score)
    return features


@dataclass(frozen=True)
class Labeller:
    target: str
    labels: list[str]
    vocabulary: Vocabulary
    model: SpanNetwork | Classifier

    @classmethod
    def fit(cls, documents: Sequence[Document], settings: Settings) -> Self:
        target = target_of(documents, settings)
        gold = [getattr(span, target).value for d in documents for span in as_asserted(d).spans]
        if not gold:
            raise InputError(f"there are no spans with a {target} label to learn from")
        labels, numbers = np.unique(gold, return_inverse=True)
        tokens = _tokens(documents)
        model: SpanNetwork | Classifier
        if settings.labeller == "majority" or len(labels) == 1:
            vocabulary = Vocabulary.fit(tokens, size=1)
            weights, bias = np.zeros((len(labels), 1)), np.log(np.bincount(numbers))
            model = Classifier({"weights": weights, "bias": bias})
        elif settings.labeller == "tfidf":
            vocabulary = Vocabulary.fit(tokens)
            model = Classifier.fit("logistic", vocabulary.tfidf(tokens), numbers)
        else:
            vocabulary = Vocabulary.fit(tokens, size=VOCABULARY)
            torch.manual_seed(settings.seed)
            model = SpanNetwork(settings, len(labels))
            schedule = Schedule(settings.epochs, batch_size=32, held_out=0.1, patience=3)
            fit(model, _inputs(documents, vocabulary), numbers, schedule)
        return cls(target, labels.tolist(), vocabulary, model)

    @classmethod
    def load(cls, folder: Path, settings: Settings) -> Self:
        saved = json.loads((folder / _LABELS_FILE).read_bytes())
        model: SpanNetwork | Classifier
        if saved["network"]:
            model = SpanNetwork(settings, len(saved["labels"]))
            load_model(model, folder / _WEIGHTS)
        else:
            model = Classifier.load(folder, _WEIGHTS)
        return cls(saved["target"], saved["labels"], Vocabulary.load(folder), model)

    def save(self, folder: Path) -> None:
        network = isinstance(self.model, SpanNetwork)
        saved = {"target": self.target, "labels": self.labels, "network": network}
        (folder / _LABELS_FILE).write_text(json.dumps(saved))
        self.vocabulary.save(folder)
        if isinstance(self.model, SpanNetwork):
            save_weights(self.model, folder / _WEIGHTS)
        else:
            self.model.save(folder, _WEIGHTS)

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        return [self._labelled(document) if document.spans else document for document in documents]

    def _labelled(self, document: Document) -> Document:
        if isinstance(self.model, SpanNetwork):
            scores = probabilities(self.model, _inputs([document], self.vocabulary))
        else:
            scores = self.model.probabilities(self.vocabulary.tfidf(_tokens([document])))
        best = scores[:, -len(self.labels) :].argmax(axis=1)
        changes: list[Any] = [{self.target: SPAN_LABELS[self.target](self.labels[i])} for i in best]
        spans = (replace(s, **change) for s, change in zip(document.spans, changes, strict=True))
        return replace(document, spans=tuple(spans))


def _tokens(documents: Sequence[Document]) -> list[list[str]]:
    return [tokens_of(span.of(d.text)) for d in documents for span in d.spans]


def _inputs(documents: Sequence[Document], vocabulary: Vocabulary) -> list[Array]:
    spans = [(span, document) for document in documents for span in document.spans]
    return [
        vocabulary.sequences(_tokens(documents), MAX_TOKENS),
        np.array([[span.label is q for q in Question] for span, _ in spans], dtype=np.float32),
        np.array([[span.part is p for p in PartLabel] for span, _ in spans], dtype=np.float32),
        np.array([evidence_of(span, document) for span, document in spans]),
    ]
