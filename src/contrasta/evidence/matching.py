"""What an article does with a fact-checked claim: repeats it, is about it, or only resembles it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from contrasta.document import FactCheck, Framing, Match, Quote, Relation, Ruling
from contrasta.evidence.agreement import Agreement
from contrasta.evidence.alignment import Alignment, align
from contrasta.evidence.reading import Reading
from contrasta.evidence.stance import Author, denial
from contrasta.matching.headlines import denied_claim

_QUOTES_THE_HEADLINE = 0.8


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The least score for each relation. `python -m contrasta.lab.matching` fits the first two."""

    repeats: float = 0.6
    about: float = 0.54
    related: float = 0.6


@dataclass(frozen=True, slots=True)
class _Statement:
    """The claim of a fact-check, or its title."""

    reading: Reading
    makes_the_claim: bool
    """False for a correction or an explainer, which only mention it."""
    is_true: bool = False


class Matcher:
    """Compares one article with fact-checks."""

    def __init__(self, article: Reading, quotes: Sequence[Quote], thresholds: Thresholds) -> None:
        self._article = article
        self._author = Author(article, quotes)
        self._thresholds = thresholds

    def matches(self, fact_check: FactCheck, regions: Iterable[range]) -> list[Match]:
        """Each passage that repeats the claim or, if none does, the one that comes closest.

        One passage that denies or debunks the claim speaks for the whole article.
        """
        found = [match for region in regions for match in self._in_region(fact_check, region)]
        found.sort(key=lambda match: -match.score)
        about, repeats, related = (
            [match for match in found if match.relation is relation]
            for relation in (Relation.ABOUT, Relation.REPEATS, Relation.RELATED)
        )
        return about[:1] or _apart(repeats) or related[:1]

    def _in_region(self, fact_check: FactCheck, region: range) -> Iterator[Match]:
        claim, *titles = _statements(fact_check)
        own = list(align(self._article, claim.reading, region))
        for alignment in own:
            if relation := self._relation(alignment, claim):
                yield _match(alignment, relation, fact_check)
        for title in titles:
            for alignment in align(self._article, title.reading, region):
                relation = self._relation(alignment, title)
                beside = [other for other in own if other.passage.overlaps(alignment.passage)]
                if relation and _title_stands(alignment, relation, beside):
                    yield _match(alignment, relation, fact_check)

    def _relation(self, alignment: Alignment, statement: _Statement) -> Relation | None:
        score, least = alignment.score, self._thresholds
        if score < min(least.repeats, least.about, least.related):
            return None
        agreement = Agreement(alignment)
        if agreement.shares_only_names():
            return None
        otherwise = Relation.RELATED if score >= least.related else None
        if agreement.changes_a_fact():
            return otherwise
        if self._author.keeps_a_distance(alignment):
            return Relation.ABOUT if score >= least.about else otherwise
        if not statement.makes_the_claim:
            return Relation.ABOUT if alignment.coverage >= _QUOTES_THE_HEADLINE else otherwise
        same = score >= least.repeats and agreement.says_the_same()
        if negated := denial(alignment):
            return Relation.ABOUT if same or (negated > 1 and score >= least.related) else otherwise
        # A hoax stays one however it is adorned, but one more word can make a truth false.
        altered = statement.is_true and agreement.narrows_it()
        return Relation.REPEATS if same and not altered else otherwise


def _title_stands(title: Alignment, relation: Relation, claims: Sequence[Alignment]) -> bool:
    """A title may restate the claim, leave facts out, or speak of another claim of its article."""
    if relation is Relation.REPEATS:
        return bool(claims) and not any(Agreement(claim).changes_a_fact() for claim in claims)
    return all(claim.score < title.score for claim in claims)


def _match(alignment: Alignment, relation: Relation, fact_check: FactCheck) -> Match:
    passage = alignment.passage
    return Match(passage.start, passage.end, relation, round(alignment.score, 3), fact_check)


def _apart(matches: Iterable[Match]) -> list[Match]:
    """Matches in the order of the text, without those that overlap an earlier one."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: match.start):
        if not kept or kept[-1].end <= match.start:
            kept.append(match)
    return kept


@lru_cache(maxsize=4096)
def _statements(fact_check: FactCheck) -> list[_Statement]:
    """The claim, then the title if there is one. A headline gives the hoax that it denies."""
    claim, title = fact_check.claim, fact_check.title
    reviewed = Reading(fact_check.under_review)
    is_true = fact_check.veracity is Ruling.TRUE
    statements = [
        _Statement(reviewed, fact_check.framing in (Framing.CLAIM, Framing.CORRECTION), is_true)
    ]
    if title and title != claim:
        hoax = None if is_true else denied_claim(title)
        statements.append(_Statement(Reading(hoax or title), bool(hoax)))
    return statements
