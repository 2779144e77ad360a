"""Phase 1: headline and subtitle by rule, and the rest of the article token by token."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from contrasta.document import Document, Part, PartLabel
from contrasta.lab.systems.parsing import Token, parse
from contrasta.lab.systems.pipeline.crf import Crf, Items, labels_of, runs, windowed
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.structure.parts import headline_size
from contrasta.structure.quotes import find_quotes

_FILE = "parts.crfsuite"


@dataclass(frozen=True)
class Segmenter:
    crf: Crf
    settings: Settings

    @classmethod
    def fit(cls, documents: Sequence[Document], settings: Settings) -> Self:
        bodies = ((d, _untitled(d, settings)) for d in documents)
        sequences = ((_items(tokens, settings), part_labels(d, tokens)) for d, tokens in bodies)
        crf = Crf.fit(sequences, settings.parts_optimiser, settings.iterations, settings.seed)
        return cls(crf, settings)

    @classmethod
    def load(cls, folder: Path, settings: Settings) -> Self:
        return cls(Crf((folder / _FILE).read_bytes()), settings)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(self.crf.weights)

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        return [
            replace(d, parts=self._parts(d), quotes=find_quotes(d.text, d.sentences))
            for d in documents
        ]

    def _parts(self, document: Document) -> tuple[Part, ...]:
        tokens = _untitled(document, self.settings)
        found = runs(tokens, self.crf.tag(_items(tokens, self.settings)))
        return (*_titles(document), *(Part(a, b, PartLabel(label)) for a, b, label in found))


def part_labels(document: Document, tokens: Sequence[Token]) -> list[str]:
    """Each token's part. What lies between two parts goes with the first."""
    onward = ((replace(p, end=len(document.text)), p.label.value) for p in document.parts)
    return labels_of(tokens, onward, PartLabel.BODY.value)


def _titles(document: Document) -> list[Part]:
    """The headline and subtitle that the source gives, or a first line that reads as a headline."""
    titles = []
    if size := headline_size(document):
        titles.append(Part(0, document.sentences[size - 1].end, PartLabel.HEADLINE))
    if subtitle := document.article.subtitle:
        start = titles[0].end + 1 if titles else 0
        titles.append(Part(start, start + len(subtitle), PartLabel.SUBTITLE))
    return titles


def _untitled(document: Document, settings: Settings) -> list[Token]:
    start = max((title.end + 1 for title in _titles(document)), default=0)
    return [t for sentence in parse(document, settings) for t in sentence if t.start >= start]


def _items(tokens: Sequence[Token], settings: Settings) -> Items:
    return windowed([token.features for token in tokens], settings.parts_window)
