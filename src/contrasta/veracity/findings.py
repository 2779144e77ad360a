"""Matches gathered by claim, so that the fact-checks of one hoax are one finding."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from contrasta.document import FactCheck, Match, Passage, Relation, Ruling
from contrasta.text.terms import words_of

_SAME_WORDS = 0.6
_KINDRED_WORDS = 0.3
"""Enough where the matcher has found both claims in one passage, and their rulings agree."""
_GRAVEST_FIRST = (Ruling.FALSE, Ruling.MIXED, Ruling.TRUE, Ruling.UNRATED)


@dataclass(frozen=True, slots=True)
class Finding:
    """What a text does with one claim, and every fact-check of that claim. The best comes first."""

    matches: tuple[Match, ...]

    @property
    def relation(self) -> Relation:
        return self.matches[0].relation

    @property
    def fact_checks(self) -> list[FactCheck]:
        return list(dict.fromkeys(match.fact_check for match in self.matches))

    @property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(dict.fromkeys(Passage(match.start, match.end) for match in self.matches))

    @property
    def ruling(self) -> Ruling:
        """The gravest that any of its fact-checks gives."""
        return min((check.veracity for check in self.fact_checks), key=_GRAVEST_FIRST.index)

    @property
    def is_conflict(self) -> bool:
        """Whether fact-checks rule both ways on a claim that the text repeats, by any majority."""
        return self.relation is Relation.REPEATS and _disagree(self.fact_checks)


def by_claim(matches: Iterable[Match]) -> list[Finding]:
    """Repeats first, and within a relation the surest first."""
    groups: list[list[Match]] = []
    for match in sorted(matches, key=lambda m: (list(Relation).index(m.relation), -m.score)):
        if group := next((group for group in groups if _belongs(match, group[0])), None):
            group.append(match)
        else:
            groups.append([match])
    return [Finding(tuple(group)) for group in groups]


@lru_cache(maxsize=1024)
def keys_in(text: str) -> frozenset[str]:
    return frozenset(word.key for word in words_of(text))


def _belongs(match: Match, first: Match) -> bool:
    if match.relation is not first.relation or not match.overlaps(first):
        return False
    checks = (match.fact_check, first.fact_check)
    one, other = (keys_in(check.under_review) for check in checks)
    is_unsure = match.relation is Relation.RELATED or _disagree(checks)
    least = _SAME_WORDS if is_unsure else _KINDRED_WORDS
    return len(one & other) >= least * min(len(one), len(other))


def _disagree(fact_checks: Iterable[FactCheck]) -> bool:
    rulings = {check.veracity for check in fact_checks}
    return Ruling.TRUE in rulings and not rulings.isdisjoint((Ruling.FALSE, Ruling.MIXED))
