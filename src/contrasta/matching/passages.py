"""A text made ready for matching, and the passage of it that comes closest to a claim."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from contrasta.document import Passage
from contrasta.text.disguises import unmask
from contrasta.text.folding import fold
from contrasta.text.sentences import sentences_of
from contrasta.text.terms import words_of

CHUNK_LENGTH = 350
"""Characters that the network reads at a time, unless one sentence is longer."""

_MESSAGE_LENGTH = 1400
_PASSAGE_LENGTH = 450
_MOST_STARTS = 12
_COST_OF_A_SENTENCE = 0.06
_GRAM_LENGTH = 4
_LONG_WORD = re.compile(r"\w{4,}")
_TOKEN = re.compile(r"\w+|\?")
_ENDS_A_SENTENCE = re.compile(r"(?:^|[.:!?¿¡\"«“'‘(\]])\W{0,3}$")


class Terms:
    """What some unmasked words hold."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = words_of(text)
        self.weights = {word.key: word.weight for word in self.words}
        self.weight = sum(self.weights.values())

    def weight_of(self, keys: Iterable[str]) -> float:
        return sum(self.weights[key] for key in sorted(keys))

    def respelt(self, text: str) -> str:
        """Another text, with the accents of this one on the words that they share."""
        accented = {fold(word): word for word in _LONG_WORD.findall(self.text)}
        return _LONG_WORD.sub(lambda word: accented.get(fold(word[0]), word[0]), text)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def tokens(self) -> list[str]:
        """Every word, however slight, and each question mark."""
        return _TOKEN.findall(self.folded)

    @cached_property
    def numbers(self) -> set[str]:
        return {word.key for word in self.words if word.is_number}

    @cached_property
    def names(self) -> set[str]:
        """Words with a capital that they do not owe to their place, or to shouting."""
        return {
            word.key
            for word in self.words
            if self.text[word.start : word.start + 2].istitle()
            and not _ENDS_A_SENTENCE.search(self.text[max(0, word.start - 5) : word.start])
        }

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(word.key for word in self.words))

    @cached_property
    def letters(self) -> str:
        """Its words of content, folded, each between spaces."""
        return f" {' '.join(self.folded[word.start : word.end] for word in self.words)} "

    @cached_property
    def spellings(self) -> dict[str, set[str]]:
        """Each word's runs of letters, which see through misspellings and kindred languages."""
        return {word.key: _grams(self.folded[word.start : word.end]) for word in self.words}


@lru_cache(20_000)
def _grams(word: str) -> set[str]:
    letters = f" {word} "
    return {
        letters[at : at + _GRAM_LENGTH] for at in range(max(1, len(letters) - _GRAM_LENGTH + 1))
    }


@lru_cache(4096)
def terms_of(text: str) -> Terms:
    return Terms(unmask(text))


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence, where it stands in the text and as it is read."""

    place: Passage
    terms: Terms


class Subject:
    """The text that is being matched. A sentence that it says twice counts once."""

    def __init__(self, text: str, sentences: Sequence[Passage] = ()) -> None:
        distinct: dict[str, Passage] = {}
        for sentence in sentences or sentences_of(text):
            distinct.setdefault(unmask(sentence.of(text)), sentence)
        self.lines = [
            Line(place, Terms(words))
            for words, place in distinct.items()
            if any(map(str.isalnum, words))
        ]
        self.length = self.length_of(range(len(self.lines)))
        self.is_message = self.length <= _MESSAGE_LENGTH
        self._closest: dict[Terms, tuple[range, float]] = {}
        self.lines_with: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines):
            for key in line.terms.weights:
                self.lines_with[key].append(number)

    @cached_property
    def chunks(self) -> list[range]:
        chunks: list[range] = []
        while (start := chunks[-1].stop if chunks else 0) < len(self.lines):
            chunks.append(self.run_from(start, CHUNK_LENGTH))
        return chunks

    def length_of(self, numbers: Iterable[int]) -> int:
        return sum(len(self.lines[number].terms.text) + 1 for number in numbers)

    def words(self, numbers: Iterable[int]) -> str:
        return " ".join(self.lines[number].terms.text for number in numbers)

    def terms(self, run: range) -> Terms:
        return self.lines[run[0]].terms if len(run) == 1 else terms_of(self.words(run))

    def letters_near(self, run: range) -> str:
        """Those of a whole message, and in a longer text those of a passage and its neighbours."""
        near = self.lines if self.is_message else self.lines[max(0, run.start - 1) : run.stop + 1]
        return "".join(line.terms.letters for line in near)

    def passage(self, run: range) -> Passage:
        return Passage(self.lines[run[0]].place.start, self.lines[run[-1]].place.end)

    def run_from(self, start: int, length: int) -> range:
        """As many lines as fit in a length, and one at least."""
        stop, used = start + 1, self.length_of([start])
        while stop < len(self.lines) and (used := used + self.length_of([stop])) <= length:
            stop += 1
        return range(start, stop)

    def excerpt(self, other: Terms, length: int) -> str:
        """The lines that fit in a length and share most with some other words."""

        def shared(run: range) -> float:
            return other.weight_of(self.terms(run).weights.keys() & other.weights.keys())

        runs = (self.run_from(start, length) for start in range(len(self.lines)))
        return self.words(max(runs, key=shared, default=()))

    def closest(self, claim: Terms) -> tuple[range, float]:
        """The few lines that hold most of a claim's weight, and the share of it that they hold."""
        if claim not in self._closest:
            self._closest[claim] = self._find(claim)
        return self._closest[claim]

    def _find(self, claim: Terms) -> tuple[range, float]:
        held: dict[int, set[str]] = defaultdict(set)
        for key in claim.weights:
            for number in self.lines_with.get(key, ()):
                held[number].add(key)
        best, merit, share = range(1), 0.0, 0.0
        for start in sorted(held, key=lambda n: (-claim.weight_of(held[n]), n))[:_MOST_STARTS]:
            keys: set[str] = set()
            for number in self.run_from(start, _PASSAGE_LENGTH):
                keys |= held.get(number, set())
                own = claim.weight_of(keys) / claim.weight
                if (net := own - _COST_OF_A_SENTENCE * (number - start)) > merit:
                    best, merit, share = range(start, number + 1), net, own
        return best, share
