"""An article as FNDeepML marks it up, and the way between that and the document model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from contrasta.document import (
    Article,
    Document,
    Part,
    PartLabel,
    Passage,
    Question,
    Quote,
    Report,
    Span,
    Stance,
    Veracity,
    Wording,
)

PARTS = frozenset(PartLabel)
QUESTIONS = frozenset(Question)
METADATA = ("DOMAIN", "SOURCE", "DATE", "AUTHOR")
TAGS = frozenset({*PARTS, *QUESTIONS, "QUOTE", *METADATA})

TYPES = {"T": Veracity.TRUE, "F": Veracity.FALSE, "U": Veracity.UNKNOWN}
STANCES = {"A": Stance.AGREES, "D": Stance.DISAGREES, "U": Stance.UNKNOWN}
_LETTERS: dict[str, str] = {value: letter for letter, value in (*TYPES.items(), *STANCES.items())}


@dataclass(frozen=True, slots=True)
class Mark(Passage):
    """An element around some of the article's text."""

    tag: str
    attributes: Mapping[str, str] = field(default_factory=dict)

    @property
    def veracity(self) -> Veracity:
        return TYPES[self.attributes.get("type", "U")]


@dataclass(frozen=True, slots=True)
class Metadatum:
    """A DOMAIN, SOURCE, DATE or AUTHOR that stands outside the article's text."""

    tag: str
    value: str
    attributes: Mapping[str, str] = field(default_factory=dict)


def in_order(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Marks in the order that they open: outermost first, and a part before all that it holds."""
    return tuple(sorted(marks, key=lambda mark: (mark.start, mark.tag not in PARTS, -mark.end)))


@dataclass(frozen=True, slots=True)
class Annotation:
    """All that FNDeepML says about one article. `attributes` are those of its NEWS element."""

    text: str
    marks: tuple[Mark, ...] = ()
    metadata: tuple[Metadatum, ...] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, document: Document, veracity: Veracity | None = None) -> "Annotation":
        """Mark a document up. `veracity` is a person's ruling on the whole article.

        A model's verdict is kept under another name, so that nothing is ever trained on it.
        """
        article = document.article
        attributes = {"id": article.id} if article.id else {}
        if veracity is not None:
            attributes["type"] = _LETTERS[veracity]
        if isinstance(document, Report):
            attributes["verdict"] = document.verdict.label.value
            attributes["basis"] = document.verdict.basis.value
            if document.verdict.p_fake is not None:
                attributes["p_fake"] = str(document.verdict.p_fake)
        values = (article.domain, article.url, article.date, article.author)
        metadata = (Metadatum(tag, v) for tag, v in zip(METADATA, values, strict=True) if v)
        counts: dict[str, int] = {}
        marks = []
        for mark in in_order(_marks(document, veracity or Veracity.UNKNOWN)):
            counts[mark.tag] = counts.get(mark.tag, 0) + 1
            numbered = {"id": str(counts[mark.tag]), **mark.attributes}
            marks.append(replace(mark, attributes=numbered))
        return cls(document.text, tuple(marks), tuple(metadata), attributes)

    @property
    def veracity(self) -> Veracity:
        """The `type` of NEWS; failing that, of BODY; failing that, false if any part is."""
        if "type" in self.attributes:
            return TYPES[self.attributes["type"]]
        for tags in ({PartLabel.BODY}, PARTS):
            found = {mark.veracity for mark in self.marks if mark.tag in tags}
            for veracity in (Veracity.FALSE, Veracity.TRUE):
                if veracity in found:
                    return veracity
        return Veracity.UNKNOWN

    def value_of(self, tag: str) -> str:
        """What the elements of one metadata tag say, inside the text or outside it."""
        values = [item.value for item in self.metadata if item.tag == tag]
        return ", ".join(values or [mark.of(self.text) for mark in self.marks if mark.tag == tag])

    def document(self) -> Document:
        """The article with its marked parts, quotes and spans."""
        titles = self._titles()
        article = Article(
            self.text[max((title.end for title in titles.values()), default=0) :],
            headline=titles["HEADLINE"].of(self.text) if "HEADLINE" in titles else "",
            subtitle=titles["SUBTITLE"].of(self.text) if "SUBTITLE" in titles else "",
            id=self.attributes.get("id", ""),
            author=self.value_of("AUTHOR"),
            date=self.value_of("DATE"),
            domain=self.value_of("DOMAIN"),
            url=self.value_of("SOURCE"),
        )
        text = article.content

        def moved(offset: int) -> int:
            """An article has a single line end after each title, and no repeat of one."""
            line = 0
            for title in titles.values():
                if offset <= title.end:
                    return line + max(offset - title.start, 0)
                line += title.end - title.start + 1
            return max(offset + len(text) - len(self.text), line)

        parts: list[Part] = []
        quotes, spans = [], []
        for mark in self.marks:
            start, end = moved(mark.start), min(moved(mark.end), len(text))
            if start >= end:
                continue
            if mark.tag in PARTS:
                parts.append(Part(start, end, PartLabel(mark.tag)))
            elif mark.tag in QUESTIONS:
                part = parts[-1].label if parts and start < parts[-1].end else PartLabel.BODY
                wording = Wording(mark.attributes.get("wording", Wording.RELIABLE))
                spans.append(Span(start, end, Question(mark.tag), part, wording, mark.veracity))
            elif mark.tag == "QUOTE":
                quotes.append(Quote(start, end, STANCES[mark.attributes.get("author_stance", "U")]))
        return Document(article, text, (), tuple(parts), tuple(quotes), tuple(spans))

    def _titles(self) -> dict[str, Mark]:
        """The headline and the subtitle, where the text opens with them."""
        titles: dict[str, Mark] = {}
        end = 0
        for tag in ("HEADLINE", "SUBTITLE"):
            mark = next((m for m in self.marks if m.tag == tag and m.start >= end), None)
            if mark and not self.text[end : mark.start].strip():
                titles[tag], end = mark, mark.end
        return titles


def _marks(document: Document, veracity: Veracity) -> Iterator[Mark]:
    for part in document.parts:
        # As in the FNDeep corpus, the body carries the ruling on the whole article.
        ruling = veracity if part.label is PartLabel.BODY else Veracity.UNKNOWN
        yield Mark(part.start, part.end, part.label.value, {"type": _LETTERS[ruling]})
    for quote in document.quotes:
        yield Mark(quote.start, quote.end, "QUOTE", {"author_stance": _LETTERS[quote.stance]})
    for span in document.spans:
        attributes = {"type": _LETTERS[span.veracity], "wording": span.wording.value}
        yield Mark(span.start, span.end, span.label.value, attributes)
