"""Phase 2, in two levels: NONE, WHAT or REST, and then which question each REST token answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from pathlib import Path
from typing import Self

from contrasta.document import Document, PartLabel, Question, Span
from contrasta.errors import InputError
from contrasta.lab.systems.parsing import Token, parse
from contrasta.lab.systems.pipeline.crf import Crf, Items, runs, windowed
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.lab.token_labels import NONE, parts_at, spans_at

REST = "REST"
FIRST_LEVEL = (NONE, Question.WHAT.value, REST)
SECOND_LEVEL = tuple(question.value for question in Question if question not in FIRST_LEVEL)

_FILES = ("spans-first.crfsuite", "spans-second.crfsuite")


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence's tokens, each with its part and the question that it is marked with."""

    tokens: list[Token]
    parts: list[str]
    questions: list[str]

    @property
    def first_level(self) -> list[str]:
        return [label if label in FIRST_LEVEL else REST for label in self.questions]

    @property
    def rest(self) -> list[bool]:
        return [label in SECOND_LEVEL for label in self.questions]

    def items(self, window: int) -> Items:
        items = windowed([token.features for token in self.tokens], window)
        for item, part in zip(items, self.parts, strict=True):
            item.append(f"part={part}")
        return items

    def with_roles(self, items: Items, rest: Sequence[bool]) -> Items:
        """The second level's input: the REST tokens alone, with their semantic roles."""
        return [
            [*item, f"role={token.role}", f"relation={token.role.partition(' ')[0]}"]
            for item, token in compress(zip(items, self.tokens, strict=True), rest)
        ]


def lines_of(document: Document, settings: Settings) -> Iterator[Line]:
    sentences = [[t for t in s if not t.text.isspace()] for s in parse(document, settings)]
    starts = [token.start for sentence in sentences for token in sentence]
    parts, questions = iter(parts_at(document, starts)), iter(spans_at(document, starts))
    for own in sentences:
        yield Line(own, list(islice(parts, len(own))), list(islice(questions, len(own))))


@dataclass(frozen=True)
class Extractor:
    first: Crf
    second: Crf
    settings: Settings

    @classmethod
    def fit(cls, documents: Sequence[Document], settings: Settings) -> Self:
        lines = [line for document in documents for line in lines_of(document, settings)]
        if not any(any(line.rest) for line in lines):
            raise InputError(f"the corpus marks none of {', '.join(SECOND_LEVEL)}")
        window = settings.spans_window
        first = ((line.items(window), line.first_level) for line in lines)
        second = (
            (line.with_roles(line.items(window), rest), list(compress(line.questions, rest)))
            for line in lines
            if any(rest := line.rest)
        )
        options = (settings.spans_optimiser, settings.iterations, settings.seed)
        return cls(Crf.fit(first, *options), Crf.fit(second, *options), settings)

    @classmethod
    def load(cls, folder: Path, settings: Settings) -> Self:
        first, second = (Crf((folder / name).read_bytes()) for name in _FILES)
        return cls(first, second, settings)

    def save(self, folder: Path) -> None:
        for name, crf in zip(_FILES, (self.first, self.second), strict=True):
            (folder / name).write_bytes(crf.weights)

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        return [replace(document, spans=tuple(self._spans(document))) for document in documents]

    def tag(self, line: Line) -> list[str]:
        """Both levels, end to end: the second sees the REST tokens that the first found."""
        items = line.items(self.settings.spans_window)
        first = self.first.tag(items)
        second = iter(self.second.tag(line.with_roles(items, [label == REST for label in first])))
        return [next(second) if label == REST else label for label in first]

    def _spans(self, document: Document) -> Iterator[Span]:
        for line in lines_of(document, self.settings):
            parts = {t.start: part for t, part in zip(line.tokens, line.parts, strict=True)}
            for start, end, label in runs(line.tokens, self.tag(line)):
                if label != NONE:
                    yield Span(start, end, Question(label), PartLabel(parts[start]))
