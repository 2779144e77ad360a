"""Phase 1: headline and subtitle by rule, and the rest of the article token by token."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tqdm import tqdm

from contrasta.document import Document, Part, PartLabel
from contrasta.lab.systems.parsing import Token, parse
from contrasta.lab.systems.pipeline.crf import Crf, Items, runs, windowed
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.lab.token_labels import parts_at
from contrasta.structure.parts import headline_size
from contrasta.structure.quotes import find_quotes

_FILE = "parts.crfsuite"


@dataclass(frozen=True)
class Segmenter:
    crf: Crf
    settings: Settings
    position_only: bool = False
    """The paper's baseline, which knows nothing of a token but how far down it is."""

    @classmethod
    def fit(
        cls, documents: Sequence[Document], settings: Settings, *, position_only: bool = False
    ) -> Self:
        def sequence(document: Document) -> tuple[Items, list[str]]:
            tokens = _untitled(document, settings)
            labels = parts_at(document, [token.start for token in tokens])
            return _items(tokens, settings, position_only), labels

        options = (settings.parts_optimiser, settings.iterations, settings.seed)
        crf = Crf.fit(map(sequence, tqdm(documents, "parts", leave=False)), *options)
        return cls(crf, settings, position_only)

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
        found = runs(tokens, self.crf.tag(_items(tokens, self.settings, self.position_only)))
        return (*_titles(document), *(Part(a, b, PartLabel(label)) for a, b, label in found))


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


def _items(tokens: Sequence[Token], settings: Settings, position_only: bool) -> Items:
    return windowed([() if position_only else t.features for t in tokens], settings.parts_window)
