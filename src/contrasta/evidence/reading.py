"""A text made ready for comparison: an article, or the claim of a fact-check."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from contrasta.document import Passage
from contrasta.matching.negation import negated, without_idioms
from contrasta.text.folding import fold
from contrasta.text.terms import Word, without_links, words_of

_MAX_ACRONYM = 5
_ODD_SPACE = re.compile(r"[^\S ]")
_OPENING_MARKS = " \"'«“‘¡¿*"


class Reading:
    """A text's content words. A *place* is an index into `words`."""

    def __init__(self, text: str, sentences: Sequence[Passage] = ()) -> None:
        self.text = text
        self.sentences = sentences or (Passage(0, len(text)),)
        self._starts = [sentence.start for sentence in self.sentences]
        self.words = words_of(text)
        self._found: dict[re.Pattern[str], list[tuple[str, int]]] = {}

    @cached_property
    def folded(self) -> str:
        """For finding cues: folded and unwrapped, with links and misleading idioms blanked out."""
        return without_idioms(_ODD_SPACE.sub(self._plain_space, without_links(fold(self.text))))

    def _plain_space(self, space: re.Match[str]) -> str:
        sentence = self.sentences[self._sentence_at(space.start())]
        return " " if space.start() < sentence.end else "\n"

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each key occurs."""
        places = defaultdict(list)
        for place, word in enumerate(self.words):
            places[word.key].append(place)
        return dict(places)

    @cached_property
    def weight(self) -> float:
        return sum(self.words[places[0]].weight for places in self.places.values())

    @cached_property
    def sentence_of(self) -> list[int]:
        """The number of the sentence at each place."""
        return [self._sentence_at(word.start) for word in self.words]

    def find(self, cue: re.Pattern[str]) -> list[tuple[str, int]]:
        """Each occurrence of a cue, with the number of its sentence."""
        if cue not in self._found:
            hits = cue.finditer(self.folded)
            self._found[cue] = [(hit[0], self._sentence_at(hit.start())) for hit in hits]
        return self._found[cue]

    def _sentence_at(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def places_in(self, passage: Passage) -> range:
        start, end = (
            bisect_left(self.words, offset, key=lambda word: word.start)
            for offset in (passage.start, passage.end)
        )
        return range(start, end)

    def words_in(self, passage: Passage) -> list[Word]:
        places = self.places_in(passage)
        return self.words[places.start : places.stop]

    def negations(self, passage: Passage) -> list[list[str]]:
        return negated(self.folded, self.words_in(passage), passage.start, passage.end)

    def spelling(self, place: int) -> str:
        return self.text[self.words[place].start : self.words[place].end]

    def is_name(self, place: int) -> bool:
        """Whether a word is written as a name. A text in capitals shows none."""
        spelling = self.spelling(place)
        if spelling.isupper():
            word = self.words[place]
            before = self.text[max(0, word.start - 8) : word.start]
            shouted = before.isupper() or self.text[word.end : word.end + 8].isupper()
            return len(spelling) <= _MAX_ACRONYM and not shouted
        return spelling[0].isupper()

    def is_inner_name(self, place: int) -> bool:
        """A name that does not owe its capital to opening a sentence, or is no common word."""
        word = self.words[place]
        before = self.text[max(0, word.start - 4) : word.start].rstrip(_OPENING_MARKS)
        inside = before[-1:].isalnum() or before.endswith((",", "(", "-"))
        return self.is_name(place) and (inside or word.weight == 1)
