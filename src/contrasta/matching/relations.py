"""What a text does with each fact-check that may bear on it."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from contrasta.document import FactCheck, Framing, Match, Relation
from contrasta.matching.comparison import Candidate, Comparison, shipped
from contrasta.matching.index import Reach
from contrasta.matching.likeness import USUAL_COSINE
from contrasta.matching.passages import Subject, terms_of
from contrasta.matching.scorers import Features
from contrasta.model.odds import probability
from contrasta.model.tagging import Floats

SAME = 0.5
"""The probability from which a passage is taken to be on a claim, or to assert it."""
REPEATS = 0.7
"""The probability from which it is said to do both. A wrong repeat costs more than a missed one."""
WORTH_JUDGING = (0.001, 0.01, 0.08, *[0.2] * 5)
"""The least probability, by likeness alone, for the network to judge the first, second… claim."""
_WORTH_JUDGING_IF_LONG = (0.03, 0.2, *[0.4] * 6)
"""A long text has some words of many claims, and seldom repeats one."""

_REACH, _REACH_IF_LONG = Reach(10, cosine=0.45, overlap=0.1), Reach(4, cosine=0.5, overlap=0.4)
_PLAUSIBLE_BY_LIKENESS, _PLAUSIBLE_WHEN_JUDGED = 0.02, 0.15
_HEADLINE_LOG_ODDS = -0.8
"""On a near tie, a claim in its own words comes before a headline about it."""
_SIDED = (Framing.CLAIM, Framing.CORRECTION)
_SHARE_OF_A_TITLE, _LIKELY_TITLE = 0.4, 0.1
_ALIKE = 0.75
_TITLES_TRIED = 4
_CHUNKS_IF_SHORT, _CHUNKS_FOR_ONE_MORE = 2, 4
_MOST_RELATED, _MOST_SHOWN = 4, 5


@dataclass(frozen=True, slots=True)
class Reviewed:
    """The fact-checks that review the same words, and the vector of those words."""

    fact_checks: Sequence[FactCheck]
    vector: Floats

    @property
    def claim(self) -> str:
        return self.fact_checks[0].under_review


@dataclass(frozen=True, slots=True)
class _Estimate:
    fact_checks: Sequence[FactCheck]
    candidate: Candidate
    likely: float
    """The log-odds, by likeness alone, that these are the text's fact-checks."""


def reach_for(subject: Subject) -> Reach:
    """Beyond it, nothing would be judged or shown."""
    return _REACH if subject.is_message else _REACH_IF_LONG


def matches(comparison: Comparison, found: Sequence[Reviewed]) -> tuple[Match, ...]:
    """Those on the same claim, and after them the nearest of the rest."""
    estimates = _estimates(comparison, found)
    chunks = len(comparison.subject.chunks)
    more = chunks // _CHUNKS_FOR_ONE_MORE
    worth = WORTH_JUDGING if chunks <= _CHUNKS_IF_SHORT else _WORTH_JUDGING_IF_LONG
    bars = zip(estimates, (*worth, *worth[-1:] * more), strict=False)
    judged = comparison.judged([e.candidate for e, least in bars if probability(e.likely) >= least])
    shown: list[list[Match]] = []
    related: list[list[Match]] = []
    for estimate, features in zip_longest(estimates, judged):
        own = list(_matches(estimate, features, comparison))
        if own[0].relation is not Relation.RELATED:
            shown.append(own)
        elif (
            own[0].score >= _PLAUSIBLE_WHEN_JUDGED
            or probability(estimate.likely) >= _PLAUSIBLE_BY_LIKENESS
        ):
            related.append(own)
    shown += _about_titles(comparison, found, shown)
    taken = {match.fact_check for own in shown for match in own}
    related = [own for own in related if own[0].fact_check not in taken]
    shown += related[: min(_MOST_RELATED, max(0, _MOST_SHOWN - len(shown)))]
    order = list(Relation)
    every = (match for own in shown for match in own)
    return tuple(sorted(every, key=lambda m: (order.index(m.relation), -m.score, m.fact_check.id)))


def ranked(comparison: Comparison, found: Sequence[Reviewed]) -> list[tuple[FactCheck, float]]:
    """The fact-checks, best first, each with the probability that it is the one for the text."""
    scored = [
        (check, estimate.likely + _HEADLINE_LOG_ODDS * (check.framing is not Framing.CLAIM))
        for estimate in _estimates(comparison, found)
        for check in estimate.fact_checks
    ]
    return [
        (check, round(probability(odds), 5)) for check, odds in sorted(scored, key=lambda s: -s[1])
    ]


def asserts(text: str, claim: str) -> bool:
    """Whether a text that is known to be on a claim stands behind it."""
    comparison = Comparison(Subject(text), shipped())
    if not comparison.subject.lines:
        return True
    (features,) = comparison.judged([comparison.candidate(claim, comparison.vectors[0])])
    return probability(comparison.models.asserts(features)) >= SAME


def _estimates(comparison: Comparison, found: Sequence[Reviewed]) -> list[_Estimate]:
    estimates = []
    for reviewed in found:
        candidate = comparison.candidate(reviewed.claim, reviewed.vector)
        likely = comparison.models.likely(candidate.features)
        estimates.append(_Estimate(reviewed.fact_checks, candidate, likely))
    return sorted(estimates, key=lambda estimate: -estimate.likely)


def _matches(
    estimate: _Estimate, judged: Features | None, comparison: Comparison
) -> Iterator[Match]:
    passage, models = comparison.subject.passage(estimate.candidate.run), comparison.models
    same = probability(models.same(judged) if judged else estimate.likely)
    stance = (
        probability(models.asserts(judged)) if judged and not _shares_only_a_name(judged) else None
    )
    for fact_check in estimate.fact_checks:
        relation, score = _relation(same, stance, fact_check.framing)
        yield Match(passage.start, passage.end, relation, round(score, 3), fact_check)


def _about_titles(
    comparison: Comparison, found: Sequence[Reviewed], shown: Sequence[list[Match]]
) -> Iterator[list[Match]]:
    """A debunk may take up a review's title and not its claim. A title never makes a repeat."""
    taken = {match.fact_check for own in shown for match in own}
    titled = [
        (comparison.subject.closest(terms_of(check.title))[1], check, reviewed.vector)
        for reviewed in found[:_TITLES_TRIED]
        if (check := reviewed.fact_checks[0]).title and check not in taken
    ]
    for share, check, vector in heapq.nlargest(1, titled, lambda entry: entry[0]):
        if share < _SHARE_OF_A_TITLE:
            return
        candidate, models = comparison.candidate(check.title, vector), comparison.models
        if probability(models.likely(candidate.features)) < _LIKELY_TITLE:
            return
        if (same := probability(models.same(comparison.judged([candidate])[0]))) >= REPEATS:
            passage = comparison.subject.passage(candidate.run)
            yield [Match(passage.start, passage.end, Relation.ABOUT, round(same, 3), check)]


def _shares_only_a_name(like: Features) -> bool:
    """A long name is many pieces to the network, which can take them for the whole claim."""
    is_far = like["coverage"] < 0.3 and like["cosine"] < _ALIKE - USUAL_COSINE
    return is_far and bool(like["shared_names"]) and not like["pairs"]


def _relation(same: float, stance: float | None, framing: Framing | None) -> tuple[Relation, float]:
    if stance is None or same < SAME:
        return Relation.RELATED, same
    has_a_side = framing in _SIDED
    if has_a_side and same * stance >= REPEATS:
        return Relation.REPEATS, same * stance
    # A passage that surely asserts something, but perhaps not this, is only related.
    is_about = not has_a_side or stance < max(same, REPEATS)
    return Relation.ABOUT if is_about else Relation.RELATED, same
