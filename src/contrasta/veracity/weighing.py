"""What matched fact-checks do to the spans and to the verdict. Only `repeats` counts."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from contrasta.document import (
    Basis,
    Document,
    FactCheck,
    Match,
    Message,
    Question,
    Reason,
    Relation,
    Report,
    Ruling,
    Veracity,
    Verdict,
    VerdictLabel,
)
from contrasta.text.disguises import unmask
from contrasta.text.terms import words_of
from contrasta.veracity.advice import worth_checking
from contrasta.veracity.findings import Finding, by_claim, keys_in
from contrasta.veracity.scale import HIGH, LOW, log_odds, verdict_of

_D = TypeVar("_D", bound=Document)

# For each kind of finding, the range in which the probability of fake lies if the match is right.
# The first kind that a text has decides.
_IF_RIGHT = {
    "false": (0.99, 1.0),
    "conflict": (0.5, 0.5),
    "mixed": (0.65, 1.0),
    "true": (0.02, 0.02),
    "unrated": (0.5, 1.0),
    "true_in_part": (0.0, 1.0),
}
_WHOLE_TEXT = 0.9
_MOST_CITED = 3
_STATEMENTS = (Question.WHAT, Question.WHY, Question.HOW)
"""The spans that can be true or false. A name, a place or a date is neither."""


def with_matches(report: Report, matches: Iterable[Match]) -> Report:
    """The report that these matches give, whichever it had before."""
    earlier, matches = report.matches, tuple(matches)
    if not (earlier or matches or any(reason.from_evidence for reason in report.verdict.reasons)):
        return replace(report, worth_checking=worth_checking(report)) if report.claims else report
    report = replace(report, matches=matches)
    if _is_weighed(report.verdict):
        spans = tuple(
            replace(span, veracity=Veracity.UNKNOWN) if any(map(span.overlaps, earlier)) else span
            for span in report.spans
        )
        report = replace(report, spans=spans, verdict=_weighed(report))
    report = rule_on_spans(report)
    return replace(report, worth_checking=worth_checking(report))


def rule_on_spans(document: _D) -> _D:
    """Give the spans that state a repeated claim its veracity, unless fact-checks disagree."""
    if not document.matches:
        return document
    rulings: dict[int, set[Ruling | None]] = defaultdict(set)
    for finding in _repeated(document):
        for match in finding.matches:
            for place in _stating(match, document):
                rulings[place].add(None if finding.is_conflict else finding.ruling)
    spans = list(document.spans)
    for place, found in rulings.items():
        if found - {Ruling.UNRATED} == {Ruling.TRUE}:
            spans[place] = replace(spans[place], veracity=Veracity.TRUE)
        elif Ruling.FALSE in found:
            spans[place] = replace(spans[place], veracity=Veracity.FALSE)
        elif found & {Ruling.TRUE, None}:
            spans[place] = replace(spans[place], veracity=Veracity.UNKNOWN)
    return replace(document, spans=tuple(spans)) if rulings else document


def _stating(match: Match, document: Document) -> Iterator[int]:
    spans, claim = document.spans, keys_in(match.fact_check.under_review)
    first = bisect_right(spans, match.start, key=lambda span: span.end)
    for place in range(first, bisect_left(spans, match.end, key=lambda span: span.start)):
        span = spans[place]
        if span.label in _STATEMENTS and keys_in(unmask(span.of(document.text))) & claim:
            yield place


def _is_weighed(verdict: Verdict) -> bool:
    """All are, but those of a model that was trained on matches and has heard them already."""
    cites = any(reason.from_evidence for reason in verdict.reasons)
    return verdict.p_style is not None or verdict.p_fake is None or cites


def _weighed(report: Report) -> Verdict:
    """Style's probability if the deciding matches are all wrong, and evidence's if one is right."""
    style = _style_alone(report.verdict)
    findings = _repeated(report)
    if not findings:
        return style
    p_style = style.p_style
    kinds = _kinds(findings, report.text)
    first = min(kinds, key=list(_IF_RIGHT).index)
    deciding = [finding for finding, kind in zip(findings, kinds, strict=True) if kind == first]
    before, (least, most) = 0.5 if p_style is None else p_style, _IF_RIGHT[first]
    # Matches of one text fail together, so the surest speaks for them all.
    right = max(finding.matches[0].score for finding in deciding)
    after = right * min(max(before, least), most) + (1 - right) * before
    share = (log_odds(after) - log_odds(before)) / len(deciding)
    reasons = [
        Reason(_citation(kind, finding), share * (kind == first), finding.passages, True)
        for kind, finding in sorted(zip(kinds, findings, strict=True), key=lambda k: k[0] != first)
    ]
    after = round(after, 4)
    label, basis = _outcome(first, after, style)
    return Verdict(label, after, (*reasons, *style.reasons), p_style, style.label, basis)


def _style_alone(verdict: Verdict) -> Verdict:
    reasons = tuple(reason for reason in verdict.reasons if not reason.from_evidence)
    if len(reasons) == len(verdict.reasons):
        return verdict
    if verdict.p_style is None:
        return Verdict(VerdictLabel.NOT_ASSESSED, None, reasons)
    label = verdict.style_label or verdict_of(verdict.p_style).label
    return Verdict(label, verdict.p_style, reasons, verdict.p_style)


def _outcome(kind: str, p_fake: float, style: Verdict) -> tuple[VerdictLabel, Basis]:
    """A label is evidence's only if a fact-check points that way."""
    if kind == "true" and p_fake <= LOW:
        return VerdictLabel.LIKELY_TRUE, Basis.EVIDENCE
    if kind == "false" and p_fake >= HIGH:
        return VerdictLabel.LIKELY_FAKE, Basis.EVIDENCE
    if style.label is VerdictLabel.LIKELY_FAKE and p_fake >= HIGH:
        return style.label, Basis.EVIDENCE if kind == "mixed" else Basis.STYLE
    if kind == "true_in_part" and style.p_fake is not None:
        return style.label, Basis.STYLE
    return VerdictLabel.UNCERTAIN, Basis.EVIDENCE


def _repeated(document: Document) -> list[Finding]:
    return by_claim(m for m in document.matches if m.relation is Relation.REPEATS)


def _kinds(findings: Sequence[Finding], text: str) -> list[str]:
    kinds = ["conflict" if finding.is_conflict else finding.ruling.value for finding in findings]
    true = [
        c for f, kind in zip(findings, kinds, strict=True) if kind == "true" for c in f.fact_checks
    ]
    # One true claim says nothing of the rest, so it counts only where there is no rest.
    in_part = bool(true) and not _are_the_whole_text(true, text)
    return ["true_in_part" if kind == "true" and in_part else kind for kind in kinds]


def _are_the_whole_text(fact_checks: Sequence[FactCheck], text: str) -> bool:
    """A hoax stays one however it is adorned, but one more figure can make a truth false."""
    claims = frozenset().union(*(keys_in(check.under_review) for check in fact_checks))
    words = words_of(unmask(text))
    others = [word for word in words if word.key not in claims]
    return len(others) < (1 - _WHOLE_TEXT) * len(words) and not any(w.is_number for w in others)


def _citation(kind: str, finding: Finding) -> Message:
    """It names one fact-check of each ruling before a second of any."""
    by_ruling = {check.veracity: check for check in reversed(finding.fact_checks)}
    lead = by_ruling[finding.ruling]
    cited = list(dict.fromkeys((lead, *by_ruling.values(), *finding.fact_checks)))
    fields = ("publisher", "rating", "date", "url")
    sources = [", ".join(filter(None, (getattr(c, name) for name in fields))) for c in cited]
    more = [f"+{len(cited) - _MOST_CITED}"] if len(cited) > _MOST_CITED else []
    values = {name: getattr(lead, name) for name in fields}
    source = "; ".join([*sources[:_MOST_CITED], *more])
    return Message(f"fact_check_{kind}", {"claim": lead.under_review, **values, "source": source})
