"""What a person changed in a report. It is stored apart, and laid over the model's output."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from pydantic import BaseModel, Field

from contrasta.desk.matches import Decision
from contrasta.desk.refusal import Refusal
from contrasta.document import (
    Match,
    Part,
    PartLabel,
    Passage,
    Question,
    Relation,
    Report,
    Span,
    Veracity,
    Wording,
)
from contrasta.veracity.advice import unanswered
from contrasta.veracity.weighing import with_matches
from contrasta.writers.layout import covering


@dataclass(frozen=True, slots=True)
class OwnSpan(Passage):
    """A span that a person marked. Its veracity follows the evidence, unless they gave one."""

    label: Question
    part: PartLabel = PartLabel.BODY
    wording: Wording = Wording.RELIABLE
    veracity: Veracity | None = None


class Corrections(BaseModel):
    """A person's changes. Their spans take the place of any of the model's that they overlap."""

    spans: list[OwnSpan] = []
    cleared: list[Passage] = []
    parts: list[Part] | None = None
    matches: dict[str, Decision] = Field(default={}, description="By the id of the fact-check.")

    def put_span(self, report: Report, span: OwnSpan) -> None:
        words = span.of(report.text)
        if span.end > len(report.text) or not words.strip():
            raise Refusal("refused_span_outside")
        start = span.end - len(words.lstrip())
        span = replace(span, start=start, end=start + len(words.strip()))
        part = covering(self.parts or report.parts, span.start)
        if part and span.end > part.end:
            raise Refusal("refused_span_crosses")
        self._clear(report, span)
        self.spans.append(span)

    def delete_span(self, report: Report, start: int) -> None:
        span = next((span for span in self.apply(report).spans if span.start == start), None)
        if span is None:
            raise Refusal("refused_not_found")
        self._clear(report, span)

    def _clear(self, report: Report, passage: Passage) -> None:
        gone = (Passage(span.start, span.end) for span in report.spans if span.overlaps(passage))
        self.cleared = list(dict.fromkeys([*self.cleared, *gone]))
        self.spans = [span for span in self.spans if not span.overlaps(passage)]

    def put_parts(self, report: Report, starts: Mapping[PartLabel, int]) -> None:
        """Each part runs from its start to the next part's."""
        labels = [label for label in PartLabel if label in starts]
        bounds = [*(starts[label] for label in labels), len(report.text)]
        texts = [report.text[start:end] for start, end in pairwise(bounds)]
        if bounds[0] != 0 or bounds != sorted(bounds) or not all(map(str.strip, texts)):
            raise Refusal("refused_parts")
        self.parts = [
            Part(start + len(text) - len(text.lstrip()), start + len(text.rstrip()), label)
            for label, start, text in zip(labels, bounds, texts, strict=False)
        ]

    def apply(self, report: Report) -> Report:
        """The report as the person left it."""
        if self.spans or self.cleared or self.parts:
            report = replace(report, parts=tuple(self.parts or report.parts))
            report = replace(report, spans=tuple(self._spans(report)))
            report = replace(report, unanswered=unanswered(report))
        elif not self.matches:
            return report
        report = with_matches(report, self._standing(report.matches))
        given = {span.start: span.veracity for span in self.spans}
        spans = (replace(s, veracity=given.get(s.start) or s.veracity) for s in report.spans)
        return replace(report, spans=tuple(spans))

    def _standing(self, matches: Iterable[Match]) -> Iterator[Match]:
        """A rejected match stops counting, and a confirmed one is no longer in doubt."""
        for match in matches:
            decision = self.matches.get(match.fact_check.id)
            if decision == "confirmed" and match.relation is not Relation.ABOUT:
                yield replace(match, relation=Relation.REPEATS, score=1.0)
            elif decision != "rejected":
                yield match

    def _spans(self, report: Report) -> Iterator[Span]:
        """The spans in order, each kept within the part that it starts in."""
        gone = [*self.cleared, *self.spans]
        kept = (span for span in report.spans if not any(map(span.overlaps, gone)))
        own = (
            Span(span.start, span.end, span.label, span.part, span.wording) for span in self.spans
        )
        for span in sorted([*kept, *own], key=lambda span: span.start):
            part = covering(report.parts, span.start)
            yield replace(span, part=part.label, end=min(span.end, part.end)) if part else span
