"""What matched fact-checks do to the spans and to the verdict. Only `repeats` counts."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from contrasta.document import (
    Document,
    FactCheck,
    Match,
    Message,
    Passage,
    Reason,
    Relation,
    Report,
    Ruling,
    Veracity,
    Verdict,
)
from contrasta.text.terms import words_of
from contrasta.veracity.advice import worth_checking
from contrasta.veracity.scale import log_odds, probability, verdict_of

_D = TypeVar("_D", bound=Document)

# The bounds that each finding puts on the probability of fake. The first that applies decides.
_BOUNDS = {
    "false": (0.9, 1.0),
    "conflict": (0.4, 0.6),
    "mixed": (0.5, 1.0),
    "true": (0.0, 0.15),
    "unrated": (0.3, 1.0),
    "true_in_part": (0.0, 1.0),
}
_FALSE_CLAIM_LOG_ODDS = 2.0
_WHOLE_TEXT = 0.8
_SAME_CLAIM = 0.6


def with_matches(report: Report, matches: Iterable[Match]) -> Report:
    """The report that these matches give, whichever it had before."""
    report = replace(report, matches=tuple(matches))
    if report.verdict.p_style is not None:
        spans = tuple(replace(span, veracity=Veracity.UNKNOWN) for span in report.spans)
        report = replace(report, spans=spans, verdict=_weighed(report))
    report = rule_on_spans(report)
    return replace(report, worth_checking=worth_checking(report))


def rule_on_spans(document: _D) -> _D:
    """Give the spans of each repeated claim its veracity, unless fact-checks disagree on them."""
    spans = list(document.spans)
    rulings: dict[int, set[Ruling]] = defaultdict(set)
    for match in _repeats(document):
        first = bisect_right(spans, match.start, key=lambda span: span.end)
        for place in range(first, bisect_left(spans, match.end, key=lambda span: span.start)):
            if _keys(spans[place].of(document.text)) & _claim_keys(match.fact_check):
                rulings[place].add(match.fact_check.veracity)
    for place, found in rulings.items():
        if Ruling.TRUE in found:
            disputed = found & {Ruling.FALSE, Ruling.MIXED}
            veracity = Veracity.UNKNOWN if disputed else Veracity.TRUE
            spans[place] = replace(spans[place], veracity=veracity)
        elif Ruling.FALSE in found:
            spans[place] = replace(spans[place], veracity=Veracity.FALSE)
    return replace(document, spans=tuple(spans)) if rulings else document


def _weighed(report: Report) -> Verdict:
    """The verdict of style, moved by each repeated claim, which becomes a reason."""
    p_style = report.verdict.p_style or 0.0
    style = [reason for reason in report.verdict.reasons if not reason.from_evidence]
    findings = sorted(_findings(report), key=lambda finding: list(_BOUNDS).index(finding[0]))
    if not findings:
        unmoved = len(style) == len(report.verdict.reasons)
        return report.verdict if unmoved else replace(verdict_of(p_style, style), p_style=p_style)
    before = after = log_odds(p_style)
    deciding = [kind for kind, _, _ in findings if kind == findings[0][0]]
    if deciding:
        least, most = map(log_odds, _BOUNDS[deciding[0]])
        after += _FALSE_CLAIM_LOG_ODDS if deciding[0] == "false" else 0
        after = min(max(after, least), most)
    share = (after - before) / max(1, len(deciding))
    reasons = [
        Reason(_citation(kind, check), share if kind in deciding else 0.0, places, True)
        for kind, check, places in findings
    ]
    return replace(verdict_of(probability(after), (*reasons, *style)), p_style=p_style)


def _repeats(document: Document) -> list[Match]:
    return [match for match in document.matches if match.relation is Relation.REPEATS]


def _findings(document: Document) -> Iterator[tuple[str, FactCheck, tuple[Passage, ...]]]:
    """Each fact-check whose claim is repeated: what it shows, and in which passages."""
    passages: dict[FactCheck, list[Passage]] = defaultdict(list)
    for match in _repeats(document):
        passages[match.fact_check].append(Passage(match.start, match.end))
    true = [fact_check for fact_check in passages if fact_check.veracity is Ruling.TRUE]
    untrue = [check for check in passages if check.veracity in (Ruling.FALSE, Ruling.MIXED)]
    # One true claim says nothing of the rest, so it counts only where there is no rest.
    all_true = bool(true) and _are_the_whole_text(true, document.text)
    for fact_check, places in passages.items():
        kind = fact_check.veracity.value
        opposed = untrue if fact_check in true else true if fact_check in untrue else []
        if any(same_claim(fact_check, other) for other in opposed):
            kind = "conflict"
        elif fact_check in true and not all_true:
            kind = "true_in_part"
        yield kind, fact_check, tuple(places)


def _are_the_whole_text(fact_checks: Sequence[FactCheck], text: str) -> bool:
    words = _keys(text)
    return len(words.difference(*map(_claim_keys, fact_checks))) <= (1 - _WHOLE_TEXT) * len(words)


def same_claim(one: FactCheck, other: FactCheck) -> bool:
    """Whether two fact-checks that match one passage review the same claim."""
    first, second = _claim_keys(one), _claim_keys(other)
    return len(first & second) >= _SAME_CLAIM * min(len(first), len(second))


@lru_cache(maxsize=256)
def _claim_keys(fact_check: FactCheck) -> frozenset[str]:
    return _keys(fact_check.under_review)


def _keys(text: str) -> frozenset[str]:
    return frozenset(word.key for word in words_of(text))


def _citation(kind: str, fact_check: FactCheck) -> Message:
    cited = {name: getattr(fact_check, name) for name in ("publisher", "rating", "date", "url")}
    source = ", ".join(filter(None, cited.values()))
    values = {"claim": fact_check.under_review, **cited, "source": source}
    return Message(f"fact_check_{kind}", values)
