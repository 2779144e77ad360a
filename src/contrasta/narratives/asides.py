"""A message without its asides: the greetings, pleas, footers and chatter that state no claim."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from contrasta.matching.network import Network
from contrasta.model.grams import bags_of
from contrasta.model.head import Bags, Doubles, Head
from contrasta.model.tagging import Floats
from contrasta.narratives.wording import Wording
from contrasta.readers.link_keys import link_key
from contrasta.text.disguises import unmask
from contrasta.text.folding import EMOJI, LINK
from contrasta.text.sentences import sentences_of

READ_LENGTH = 1500
"""Characters of a message that count. A longer text says what it is about in its opening."""
_SURE_WITHIN = 0.5
"""The log-odds from which a clause at either end of a sentence is an aside."""
_DOUBTFUL = (-2.2, 2.5)
_CACHED = 50_000
_LINK = re.compile(rf"{LINK.pattern}|\b(?:t|wa)\.me/\S+")
_CLAUSE_END = re.compile(
    rf"""
    (?: [,:;!?.…|»”"\])] | \s[-–—]+ | {EMOJI.pattern}\ufe0f? ) \s+ (?=\S)
    | (?<=\w) \s* (?=[¿¡] | {EMOJI.pattern})
    | (?<=[A-ZÁÉÍÓÚ]{{4}}) \W{{1,3}} (?=[A-ZÁÉÍÓÚ]?[a-záéíóúñ])  # shouting stops
    | ^ \W* [A-ZÁÉÍÓÚ]{{4,}} \s+
    | (?:{_LINK.pattern}) \s+
    """,
    re.VERBOSE,
)
_TO_A_LINK = re.compile(rf"\b(?:en|a|de|desde)\s+(?:{_LINK.pattern})")
_SIGNS = re.compile(rf"{EMOJI.pattern}|[\ufe0f\u200d*]")
_QUOTED = re.compile(r'[«“"]([^«»“”"]+)[»”"]\.?')
_EDGES = " ,:;|-–—_"
_SHORTEST_PERIOD = 10
_WORD = re.compile(r"[^\W_]+")


def clauses_of(text: str) -> Iterator[list[str]]:
    """Each sentence, cut into clauses. Each has a word, unless the sentence has none."""
    text = text[:READ_LENGTH]
    for sentence in dict.fromkeys(place.of(text) for place in sentences_of(text)):
        cuts = [0, *(end.end() for end in _CLAUSE_END.finditer(sentence)), len(sentence)]
        clauses = [""]
        for start, end in pairwise(cuts):
            if words_in(sentence[start:end]) and words_in(clauses[-1]):
                clauses.append("")
            clauses[-1] += sentence[start:end]
        yield clauses


@lru_cache(1024)
def words_in(clause: str) -> str:
    """Words alone, since an aside may be typed with any marks and capitals or with none."""
    return " ".join(_WORD.findall(unmask(_LINK.sub(" ", clause)))).lower()


def features_of(plain: Sequence[str]) -> tuple[Bags, Doubles]:
    return bags_of(plain), np.log1p([[len(words.split())] for words in plain])


class Asides:
    """Words decide where they are sure, and the text's vector has a say in the rest."""

    def __init__(self, by_words: Head, by_meaning: Floats, network: Network) -> None:
        """`by_meaning` holds a weight for each of a vector's dimensions, and then the bias."""
        self._by_words, self._by_meaning, self._network = by_words, by_meaning, network
        self.log_odds = lru_cache(_CACHED)(self._log_odds)

    def _log_odds(self, words: str) -> float:
        odds = float(self._by_words(*features_of([words]))[0, 0])
        if not _DOUBTFUL[0] < odds < _DOUBTFUL[1]:
            return odds
        vector = self._network.read(words).vector
        return (odds + float(np.append(vector, 1) @ self._by_meaning)) / 2

    def _opens_aside(self, words: str, following: str) -> bool:
        is_ruling = words == "no" and "no" in following.split()  # "No, el puente no se hundió."
        return self.log_odds(words) > _SURE_WITHIN and not is_ruling

    def removed_from(self, text: str) -> Wording:
        """A link goes with its sentence only where that is surely an aside, as a footer is."""
        sentences: list[str] = []
        links: list[str] = []
        odds = 0.0
        for clauses in clauses_of(text):
            words = [words_in(clause) for clause in clauses]
            start, stop = 0, len(clauses)
            while stop - start > 1 and self._opens_aside(words[start], words[start + 1]):
                start += 1
            while stop - start > 1 and self.log_odds(words[stop - 1]) > _SURE_WITHIN:
                stop -= 1
            # A line with just a link belongs to the one before it.
            odds = self.log_odds(" ".join(words[start:stop])) if words[0] else odds
            if words[0] and odds < 0:
                sentences.append(_tidy("".join(clauses[start:stop])))
            if odds < _DOUBTFUL[1] or not sentences:
                links += [
                    link_key(link.rstrip('.,;:!?)»”"')) for link in LINK.findall("".join(clauses))
                ]
        return Wording(tuple(dict.fromkeys(sentences)), tuple(sorted(set(links) - {""})))


def _tidy(sentence: str) -> str:
    """As it is read, and only once where a post says it several times over."""
    words = unmask(_SIGNS.sub(" ", _LINK.sub(" ", _TO_A_LINK.sub(" ", sentence)))).strip(_EDGES)
    words = quoted[1] if (quoted := _QUOTED.fullmatch(words)) else words
    period = f"{words} {words} ".find(f"{words} ", 1)
    return words[: period - 1] if period > _SHORTEST_PERIOD else words
