"""Whether a passage that resembles a claim keeps its facts: who, where, how many and what."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

from contrasta.evidence.alignment import Alignment, same_root
from contrasta.evidence.reading import Reading
from contrasta.evidence.terms import words_of
from contrasta.structure.lexicon import LINK, any_of, fold

_ONE_STATEMENT = 20
"""Terms in the longest claim that must be repeated whole. A longer one is a pasted message."""
_MOST_LOST = 0.4
_ENOUGH_TERMS = 5
_SAME_SPELLING = 0.85
_MEDIA_HEAD = 3
_CAPTION_LENGTH = 600

_LIGHT_WORDS = """
    decir hacer tener poder querer mostrar anunciar confirmar revelar demostrar publicar lanzar
    decidir aprobar pronunciar llevar dejar quedar circular aparecer ver nuevo actual real mismo
    partir proximo pasado hoy ayer ahora urgente ultima hora solo mas segun supuesto foto video
"""
_MEDIA = any_of("videos?|fotos?|fotografias?|imagen(?:es)?|audios?|grabacion|captura")
_AUXILIARY = re.compile(r"\b(?:han?|habian?|haya|se|van? a|no|fue(?:ron)?|estan?|seran?) $")
_VERB_ENDING = re.compile(r"(?:ó|rán?|aron|eron)$")
_OBJECT = re.compile(r" (?:el|la|los|las|una?|al?|sus?)\b")
_PAUSE = re.compile(r"[,.;:!?()\n]")


class Agreement:
    """The words that only the claim has, and those that only the passage has, by place."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self._article, self._claim = article, claim = alignment.article, alignment.claim
        places = article.places_in(alignment.passage)
        self._pairs = {
            (own, place)
            for place in places
            for own in claim.places.get(article.words[place].key, ())
            if self._same_word(own, place)
        }
        self._missing = set(range(len(claim.words))) - {own for own, _ in self._pairs}
        self._foreign = set(places) - {place for _, place in self._pairs}
        self._is_statement = len(claim.places) <= _ONE_STATEMENT

    def changes_a_fact(self) -> bool:
        """Whether the passage has another name or number just where the claim has one."""
        claim, article = self._claim, self._article
        caseless = not any(article.is_inner_name(place) for _, place in self._pairs)
        return any(
            (claim.words[own].is_number and article.words[place].is_number)
            or (claim.is_inner_name(own) and (caseless or article.is_name(place)))
            for own, place in self._swaps()
        )

    def says_the_same(self) -> bool:
        """Whether the passage holds the substance of the claim, and not merely its subject."""
        claim = self._claim
        weighty = [p for p, word in enumerate(claim.words) if word.key not in _light_keys()]
        common = [p for p in weighty if not (claim.is_inner_name(p) or claim.words[p].is_number)]
        verbs = [place for place in common if _is_verb(claim, place)]
        if len(self._alignment.keys) < 2 or self._lacks_the_picture():
            return False
        if common and self._missing.issuperset(common):
            return False
        if not self._is_statement:
            acts = not verbs or not self._missing.issuperset(verbs)
            return acts and len(self._alignment.keys) >= _ENOUGH_TERMS
        lost = sum(claim.words[place].weight for place in self._missing.intersection(weighty))
        return not (
            lost > _MOST_LOST * claim.weight
            or self._missing.intersection(verbs[:1])
            or any(own in weighty for own, _ in self._swaps())
            or self._has_other_facts()
            or self._swaps_roles()
        )

    def _same_word(self, own: int, place: int) -> bool:
        """Of two words with one key. Names must be spelt alike: Villanueva is not Villarreal."""
        claim, article = self._claim, self._article
        if not (claim.is_inner_name(own) and article.is_inner_name(place)):
            return same_root(claim.words[own], article.words[place])
        one, other = fold(claim.spelling(own)), fold(article.spelling(place))
        # Names with different openings share a key only if they are listed as synonyms.
        return one[:3] != other[:3] or SequenceMatcher(None, one, other).ratio() >= _SAME_SPELLING

    def _swaps(self) -> Iterator[tuple[int, int]]:
        """Each missing word of the claim whose slot holds a foreign word, with that word.

        A slot lies between two shared words, or between one and the edge of a clause.
        """
        for own, place in self._pairs:
            for step in (-1, 1):
                lost = _run(self._claim, own, step, self._missing)
                put = _run(self._article, place, step, self._foreign)
                if not (lost and put):
                    continue
                closed = (lost[-1] + step, put[-1] + step) in self._pairs
                at_edge = not _adjoins(self._claim, lost[-1], step)
                same_link = _link(self._claim, own, step) == _link(self._article, place, step)
                if (closed and abs(len(lost) - len(put)) <= 1) or (
                    at_edge and same_link and (self._is_statement or len(lost) == 1)
                ):
                    yield from zip(lost, put, strict=False)

    def _has_other_facts(self) -> bool:
        """Whether a name or number of the claim is gone, and another stands anywhere."""
        claim, article = self._claim, self._article
        numbers = any(claim.words[place].is_number for place in self._missing) and any(
            article.words[place].is_number for place in self._foreign
        )
        return numbers or (_has_name(claim, self._missing) and _has_name(article, self._foreign))

    def _swaps_roles(self) -> bool:
        """Whether two names have changed sides around a verb: who did it to whom."""
        claim = self._claim
        return any(
            one[1] > verb[1] > other[1]
            and claim.is_name(one[0])
            and claim.is_name(other[0])
            and _is_verb(claim, verb[0])
            and _link(claim, verb[0], 1) == _link(self._article, verb[1], 1)
            for one, verb, other in combinations(sorted(dict(sorted(self._pairs)).items()), 3)
        )

    def _lacks_the_picture(self) -> bool:
        """A fact-check of a picture does not rule on the event, which may well have happened."""
        article, claim = self._article, self._claim
        if not _MEDIA.search(claim.folded, 0, claim.words[:_MEDIA_HEAD][-1].end):
            return False
        if len(article.text) <= _CAPTION_LENGTH:
            return not (_MEDIA.search(article.folded) or LINK.search(article.text))
        return not _MEDIA.search(self._alignment.passage.of(article.folded))


@cache
def _light_keys() -> frozenset[str]:
    """Words that frame a claim, which it can lose and stay the same."""
    return frozenset(word.key for word in words_of(_LIGHT_WORDS))


def _link(reading: Reading, place: int, step: int) -> str:
    """The function words and punctuation between a word and its neighbour."""
    if not 0 <= place + step < len(reading.words):
        return "."
    one, other = sorted((reading.words[place], reading.words[place + step]))
    return reading.folded[one.end : other.start]


def _adjoins(reading: Reading, place: int, step: int) -> bool:
    return not _PAUSE.search(_link(reading, place, step))


def _run(reading: Reading, place: int, step: int, among: set[int]) -> list[int]:
    """The places next to one, in one direction, that are among some and in the same clause."""
    run = []
    while place + step in among and _adjoins(reading, place, step):
        place += step
        run.append(place)
    return run


def _has_name(reading: Reading, places: set[int]) -> bool:
    """Whether some places hold a whole name, not just the first name of someone who is shared."""
    return any(
        reading.is_inner_name(place)
        and not any(
            place + step not in places
            and _link(reading, place, step) == " "
            and reading.is_name(place + step)
            for step in (-1, 1)
        )
        for place in places
    )


def _is_verb(reading: Reading, place: int) -> bool:
    word = reading.words[place]
    return bool(
        _AUXILIARY.search(reading.folded, max(0, word.start - 10), word.start)
        or _VERB_ENDING.search(reading.spelling(place))
        or _OBJECT.match(reading.folded, word.end)
    )
