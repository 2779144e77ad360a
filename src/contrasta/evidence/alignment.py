"""Where an article comes closest to a claim, and how close."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from contrasta.document import Passage
from contrasta.evidence.reading import Reading
from contrasta.text.terms import Word

FAINT = 0.5
"""The score below which a passage is not looked at."""
_GAP_COST = 0.03
"""What each foreign word among the shared ones takes from their weight."""
_SENTENCE_COST = 0.1
_MOST_MISSING = 12
_MOST_PASSAGES = 5
_LONGEST_GAP = 15
_LONGEST_ROOT = 7


@dataclass(frozen=True, slots=True)
class Alignment:
    """The words of an article that a claim also has."""

    article: Reading
    claim: Reading
    places: tuple[int, ...]
    weight: float
    """Of the shared terms, less the cost of whatever comes between them."""

    @property
    def coverage(self) -> float:
        return self.weight / self.claim.weight

    @property
    def score(self) -> float:
        return float(similarity(self.weight, self.claim.weight))

    @property
    def keys(self) -> set[str]:
        return {self.article.words[place].key for place in self.places}

    @property
    def sentences(self) -> range:
        numbers = self.article.sentence_of
        return range(numbers[self.places[0]], numbers[self.places[-1]] + 1)

    @property
    def passage(self) -> Passage:
        """The whole sentences that hold the shared words."""
        sentences, numbers = self.article.sentences, self.sentences
        return Passage(sentences[numbers[0]].start, sentences[numbers[-1]].end)

    @property
    def stretch(self) -> Passage:
        """From the first shared word to the last."""
        words = self.article.words
        return Passage(words[self.places[0]].start, words[self.places[-1]].end)


def similarity(shared: Any, total: Any) -> Any:
    """1 for a whole claim. The root and the cap let a part find a long one. Takes arrays too."""
    return shared / (shared + np.minimum(abs(total - shared), _MOST_MISSING) ** (1 / 3))


def align(article: Reading, claim: Reading, within: range) -> Iterator[Alignment]:
    """The few passages that share most with a claim, best first, no two in the same sentence."""
    hits = sorted(
        place
        for key, own in claim.places.items()
        for place in _between(article.places.get(key, []), within)
        if any(same_root(article.words[place], claim.words[other]) for other in own)
    )
    for _ in range(_MOST_PASSAGES):
        if not hits:
            return
        best = _heaviest_run(article, claim, hits)
        if best.score < FAINT:
            return
        yield best
        taken = best.sentences
        hits = [place for place in hits if article.sentence_of[place] not in taken]


def _between(places: list[int], within: range) -> list[int]:
    return places[bisect_left(places, within.start) : bisect_left(places, within.stop)]


def same_root(one: Word, other: Word) -> bool:
    """A key joins "destruir" and "destrucción", but also "contagiar" and "contaminar"."""
    root = min(len(one.stem), len(other.stem), _LONGEST_ROOT + 1) - 1
    return one.stem[:root] == other.stem[:root]


def _heaviest_run(article: Reading, claim: Reading, hits: list[int]) -> Alignment:
    words, sentence_of = article.words, article.sentence_of
    best, first, last = 0.0, 0, 0
    for start, opening in enumerate(hits):
        seen, weight, previous = set(), 0.0, opening
        for end in range(start, min(len(hits), start + 2 * len(claim.places))):
            place = hits[end]
            if place - previous > _LONGEST_GAP:
                break
            weight -= _GAP_COST * max(0, place - previous - 1)
            weight -= _SENTENCE_COST * (sentence_of[place] != sentence_of[previous])
            if words[place].key not in seen:
                seen.add(words[place].key)
                weight += words[place].weight
            if weight > best + 1e-9 or (weight > best - 1e-9 and end == last):
                best, first, last = weight, start, end
            previous = place
    return Alignment(article, claim, tuple(hits[first : last + 1]), best)
