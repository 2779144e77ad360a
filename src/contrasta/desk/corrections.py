"""What a person changed in a report. It is stored apart, and laid over the model's output."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel

from contrasta.desk.refusal import Refusal
from contrasta.document import (
    Match,
    Part,
    PartLabel,
    Passage,
    Relation,
    Report,
    Span,
)
from contrasta.veracity.advice import unanswered
from contrasta.veracity.weighing import with_matches
from contrasta.writers.layout import covering

Decision = Literal["confirmed", "rejected"]


def match_key(match: Match) -> str:
    """A name for a match that still holds when the item is matched again."""
    identity = (match.start, match.fact_check.url, match.fact_check.claim)
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:12]


class Corrections(BaseModel):
    """A person's changes. Their spans take the place of any of the model's that they overlap."""

    spans: list[Span] = []
    cleared: list[Passage] = []
    parts: list[Part] | None = None
    matches: dict[str, Decision] = {}

    def put_span(self, report: Report, span: Span) -> None:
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

    def decide(self, report: Report, key: str, decision: Decision | None) -> None:
        if key not in map(match_key, report.matches):
            raise Refusal("refused_not_found")
        self.matches.pop(key, None)
        if decision:
            self.matches[key] = decision

    def apply(self, report: Report) -> Report:
        """The report as the person left it."""
        if self.matches:
            report = self._with_decisions(report)
        if not (self.spans or self.cleared or self.parts):
            return report
        report = replace(report, parts=tuple(self.parts or report.parts))
        report = replace(report, spans=tuple(self._spans(report)))
        return replace(report, unanswered=unanswered(report))

    def _with_decisions(self, report: Report) -> Report:
        """A rejected match stops counting, and a confirmed one is no longer in doubt."""
        matches = []
        for match in report.matches:
            decision = self.matches.get(match_key(match))
            if decision == "confirmed" and match.relation is Relation.RELATED:
                matches.append(replace(match, relation=Relation.REPEATS))
            elif decision != "rejected":
                matches.append(match)
        return with_matches(report, matches)

    def _spans(self, report: Report) -> Iterator[Span]:
        """The spans in order, each kept within the part that it starts in."""
        gone = [*self.cleared, *self.spans]
        kept = (span for span in report.spans if not any(map(span.overlaps, gone)))
        for span in sorted([*kept, *self.spans], key=lambda span: span.start):
            part = covering(report.parts, span.start)
            yield replace(span, part=part.label, end=min(span.end, part.end)) if part else span
