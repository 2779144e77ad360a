"""A report's text cut into paragraphs and runs, for the terminal and the HTML to mark up."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TypeVar

from contrasta.document import Claim, Match, Part, Passage, Quote, Report, Span
from contrasta.veracity.findings import Finding, by_claim

_P = TypeVar("_P", bound=Passage)
_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Run(Passage):
    """A stretch of text within which no mark opens or closes."""

    span: Span | None
    quote: Quote | None
    matched: bool


@dataclass(frozen=True, slots=True)
class Matched(Passage):
    """A passage and what was found on it, best first."""

    findings: list[Finding]


@dataclass(frozen=True, slots=True)
class Paragraph:
    part: Part | None
    runs: list[Run]
    evidence: list[Matched]


def evidence(report: Report) -> list[Matched]:
    """The matches in the order of the text, with those on overlapping passages together."""
    groups: list[list[Match]] = []
    end = 0
    for match in sorted(report.matches, key=_START):
        if match.start >= end:
            groups.append([])
        groups[-1].append(match)
        end = max(end, match.end)
    return [Matched(group[0].start, max(m.end for m in group), by_claim(group)) for group in groups]


def lists_claims(report: Report) -> bool:
    """Whether a list of every claim would add to the few to check first."""
    spoken = any(claim.speaker or claim.time for claim in report.claims)
    return spoken or len(report.claims) > len(report.worth_checking)


def claims(report: Report) -> list[tuple[Claim, list[Finding]]]:
    """Each claim, with the fact-checks of its passage."""
    return [(c, by_claim(filter(c.overlaps, report.matches))) for c in report.claims]


def paragraphs(report: Report) -> Iterator[Paragraph]:
    matched = evidence(report)
    parts, spans, quotes = (
        sorted(report.parts, key=_START),
        sorted(report.spans, key=_START),
        sorted(report.quotes, key=_START),
    )
    cited = [passage for reason in report.verdict.reasons for passage in reason.passages]
    cited += [passage for advice in report.advice for passage in advice.passages]
    cuts = sorted(
        _edges([*spans, *quotes, *matched, *cited, *report.claims, *report.worth_checking])
    )
    bounds = sorted({0, *_paragraph_starts(report), *map(_START, parts), len(report.text)})
    evidence_of = defaultdict(list)
    for item in matched:
        evidence_of[bounds[bisect_left(bounds, item.end) - 1]].append(item)
    # A picture with no words has its evidence under an empty paragraph.
    for start, stop in pairwise(bounds if report.text else [0, 0]):
        end = start + len(report.text[start:stop].rstrip())
        inner = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        runs = [
            Run(a, b, covering(spans, a), covering(quotes, a), covering(matched, a) is not None)
            for a, b in pairwise([start, *inner, end])
        ]
        yield Paragraph(covering(parts, start), runs, evidence_of[start])


def covering(passages: Sequence[_P], offset: int) -> _P | None:
    """The passage that holds an offset, among passages in order."""
    index = bisect_right(passages, offset, key=_START) - 1
    return passages[index] if index >= 0 and offset < passages[index].end else None


def _edges(passages: Iterable[Passage]) -> set[int]:
    return {offset for passage in passages for offset in (passage.start, passage.end)}


def _paragraph_starts(report: Report) -> Iterator[int]:
    if not report.sentences:
        return (line_end.end() for line_end in re.finditer(r"\n\s*", report.text))
    grouped = groupby(report.sentences, attrgetter("paragraph"))
    return (next(sentences).start for _, sentences in grouped)
