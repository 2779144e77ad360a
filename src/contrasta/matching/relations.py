"""What a text does with each fact-check that may bear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from contrasta.document import FactCheck, Framing, Match, Relation
from contrasta.matching.comparison import Candidate, Comparison, shipped
from contrasta.matching.passages import Subject
from contrasta.model.tagging import Floats

SAME = 0.5
"""The probability from which a passage is taken to be on a claim, or to assert it."""
REPEATS = 0.7
"""The probability from which it is said to do both. A wrong repeat costs more than a missed one."""
PLAUSIBLE = 0.03
"""The probability below which a fact-check is not shown."""

_HEADLINE_ODDS = 0.6
"""On a near tie in a search, a claim in its own words comes before a headline about it."""
_WORTH_JUDGING = 0.08
_MOST_DOUBTFUL, _MOST_JUDGED = 2, 8
"""Claims that the network judges for a message. A longer text gets one more for each chunk."""
_MOST_RELATED, _MOST_SHOWN = 3, 5


@dataclass(frozen=True, slots=True)
class Reviewed:
    """The fact-checks that review the same words, and the vector of those words."""

    fact_checks: Sequence[FactCheck]
    vector: Floats


@dataclass(frozen=True, slots=True)
class Estimate:
    reviewed: Reviewed
    candidate: Candidate
    same: float
    """The probability that the passage is on this very claim."""
    asserts: float | None = None
    """If it is, the probability that it asserts it. None where the network was not asked."""


def estimates(comparison: Comparison, found: Sequence[Reviewed]) -> list[Estimate]:
    """Likeliest first. All are weighed cheaply, and the few that may be right by the network."""
    likely, same, stance = (
        comparison.models.fitted[name] for name in ("likely", "same", "asserts")
    )
    first = []
    for reviewed in found:
        if not comparison.is_hopeless(claim := reviewed.fact_checks[0].under_review):
            candidate = comparison.candidate(claim, reviewed.vector)
            first.append(Estimate(reviewed, candidate, likely(candidate.features)))
    first.sort(key=lambda estimate: -estimate.same)
    more = len(comparison.subject.chunks) // 4
    count = sum(
        estimate.same >= (_WORTH_JUDGING if place < _MOST_DOUBTFUL + more else SAME)
        for place, estimate in enumerate(first[: _MOST_JUDGED + more])
    )
    judged = comparison.judged([estimate.candidate for estimate in first[:count]])
    second = [
        Estimate(estimate.reviewed, estimate.candidate, same(features), stance(features))
        for estimate, features in zip(first, judged, strict=False)
    ]
    return sorted([*second, *first[count:]], key=lambda estimate: -estimate.same)


def matches(comparison: Comparison, found: Sequence[Reviewed]) -> tuple[Match, ...]:
    """Those on the same claim, and after them the nearest of the rest."""
    shown: list[list[Match]] = []
    related: list[list[Match]] = []
    for estimate in estimates(comparison, found):
        if estimate.same >= PLAUSIBLE:
            own = list(_matches(estimate, comparison))
            (related if own[0].relation is Relation.RELATED else shown).append(own)
    shown += related[: min(_MOST_RELATED, max(0, _MOST_SHOWN - len(shown)))]
    order = list(Relation)
    every = (match for own in shown for match in own)
    return tuple(sorted(every, key=lambda m: (order.index(m.relation), -m.score, m.fact_check.id)))


def _matches(estimate: Estimate, comparison: Comparison) -> Iterator[Match]:
    passage = comparison.subject.passage(estimate.candidate.run)
    for fact_check in estimate.reviewed.fact_checks:
        relation, score = _relation(estimate, fact_check)
        yield Match(passage.start, passage.end, relation, round(score, 3), fact_check)


def _relation(estimate: Estimate, fact_check: FactCheck) -> tuple[Relation, float]:
    same, stance = estimate.same, estimate.asserts
    if stance is None or same < SAME:
        return Relation.RELATED, same
    has_a_side = fact_check.framing in (Framing.CLAIM, Framing.CORRECTION)
    if has_a_side and same * stance >= REPEATS:
        return Relation.REPEATS, same * stance
    # Whichever is the greater doubt names the relation.
    is_about = not has_a_side or stance < same
    return Relation.ABOUT if is_about else Relation.RELATED, same


def ranked(comparison: Comparison, found: Sequence[Reviewed]) -> list[tuple[FactCheck, float]]:
    """Every fact-check, best first, with the probability that the text is on its claim."""

    def score(same: float, check: FactCheck) -> float:
        odds = 1 if check.framing is Framing.CLAIM else _HEADLINE_ODDS
        return round(odds * same / (odds * same + 1 - same), 5)

    scored = (
        (c, score(e.same, c)) for e in estimates(comparison, found) for c in e.reviewed.fact_checks
    )
    return sorted(scored, key=lambda result: -result[1])


def asserts(text: str, claim: str) -> bool:
    """Whether a text that is known to be on a claim stands behind it."""
    comparison = Comparison(Subject(text), shipped())
    if not comparison.subject.lines:
        return True
    (features,) = comparison.judged([comparison.candidate(claim, comparison.vectors[0])])
    return comparison.models.fitted["asserts"](features) >= SAME
