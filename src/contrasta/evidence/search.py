"""Look up fact-checks by their words."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from contrasta.document import FactCheck, Framing, normalise
from contrasta.evidence.index import LENGTH_PENALTY, Index
from contrasta.evidence.store import EVERYTHING, Filter, Store, by_numbers
from contrasta.storage.file import connect
from contrasta.text.folding import fold
from contrasta.text.terms import words_of

Results = list[tuple[FactCheck, float]]

_RERANKED = 50
_GRAM_LENGTH = 5
_SPELLING_SHARE = 0.25
_HEADLINE_DISCOUNT = 0.9
"""On a near tie, a claim in its own words comes before a headline that denies or explains one."""


def search(
    store: Store, queries: Iterable[str], top: int = 10, only: Filter = EVERYTHING
) -> Iterator[Results]:
    """For each query, the fact-checks that share a term with it, best first, with their scores.

    A query is plain text of any length, in which nothing is an operator. `only` applies before
    the best are chosen.
    """
    among = store.numbers(only)
    with connect(store.path) as connection:
        index = Index(connection)
        for query in map(normalise, queries):
            found = index.search(words_of(query), max(top, _RERANKED), among)
            results = [(check, found[n]) for n, check in by_numbers(connection, found).items()]
            yield _reranked(query, results)[:top] if results else []


def _reranked(query: str, results: Results) -> Results:
    """Character n-grams see word order and misspellings. They weigh by rarity among the results."""
    asked = _grams(query)
    grams = [_grams(f"{fact_check.claim} {fact_check.title}") for fact_check, _ in results]
    counts = Counter(gram for own in grams[:_RERANKED] for gram in own)

    def weight(some: set[str]) -> float:
        return math.fsum(math.log((_RERANKED + 1) / max(counts[gram], 1)) for gram in some)

    likeness = [weight(own & asked) / (weight(own) or 1) ** LENGTH_PENALTY for own in grams]
    scale = _SPELLING_SHARE * results[0][1] / (max(likeness[:_RERANKED]) or 1)
    scored = [
        (fact_check, round(_prior(fact_check) * ((1 - _SPELLING_SHARE) * score + scale * like), 4))
        for (fact_check, score), like in zip(results, likeness, strict=True)
    ]
    return sorted(scored, key=lambda result: -result[1])


def _prior(fact_check: FactCheck) -> float:
    return 1 if fact_check.framing is Framing.CLAIM else _HEADLINE_DISCOUNT


def _grams(text: str) -> set[str]:
    words = fold(" ".join(("", *(text[word.start : word.end] for word in words_of(text)), "")))
    return {words[at : at + _GRAM_LENGTH] for at in range(len(words) - _GRAM_LENGTH + 1)}
