"""Phase 1: headline, subtitle, lead, body and conclusion, and the quotes inside them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

from contrasta.document import Document, Part, PartLabel
from contrasta.structure.boundaries import Layout
from contrasta.structure.headline import opens_with_headline
from contrasta.structure.quotes import find_quotes

_WEIGHTS = "parts.json"
LEARNED = (PartLabel.LEAD, PartLabel.BODY, PartLabel.CONCLUSION)
"""The parts whose start is chosen, in order. A subtitle is what precedes the lead."""


@dataclass(frozen=True)
class Segmenter:
    """Takes the headline and subtitle from the source if it has them, and scores the rest."""

    weights: Mapping[str, Mapping[str, float]]

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / _WEIGHTS).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _WEIGHTS).write_text(json.dumps(self.weights, indent=1) + "\n", encoding="utf-8")

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        return [
            replace(d, parts=self._parts(d), quotes=find_quotes(d.text, d.sentences))
            for d in documents
        ]

    def _parts(self, document: Document) -> tuple[Part, ...]:
        sentences, article = document.sentences, document.article
        titled = headline_size(document)
        layout = layout_of(document)
        starts = [0]
        for label in LEARNED:
            if label is PartLabel.LEAD and (article.subtitle or not titled):
                text_start = len(document.text) - len(article.text)
                starts.append(sum(s.start < text_start for s in sentences[titled:]))
            else:
                starts.append(self._choose(layout, label, starts[-1]))
        bounds = [0, *(titled + start for start in starts), len(sentences)]
        return tuple(
            Part(sentences[first].start, sentences[last - 1].end, label)
            for label, (first, last) in zip(PartLabel, pairwise(bounds), strict=True)
            if first < last
        )

    def _choose(self, layout: Layout, label: PartLabel, earliest: int) -> int:
        weights = self.weights[label]
        scores = {
            place: sum(weights.get(name, 0.0) * value for name, value in features.items())
            for place, features in layout.candidates(label, earliest).items()
        }
        return max(scores, key=scores.__getitem__, default=earliest)


def headline_size(document: Document) -> int:
    """How many sentences the headline has."""
    article, sentences = document.article, document.sentences
    if article.headline:
        return sum(sentence.start < len(article.headline) for sentence in sentences)
    if not article.subtitle and opens_with_headline(document.text, sentences):
        return sum(sentence.paragraph == 0 for sentence in sentences)
    return 0


def layout_of(document: Document) -> Layout:
    titled = headline_size(document)
    headline = document.text[: document.sentences[titled - 1].end] if titled else ""
    return Layout(document.text, headline, document.sentences[titled:])
