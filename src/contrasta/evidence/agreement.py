"""Whether a passage that resembles a claim keeps its facts: who, where, how many and what."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

from contrasta.evidence.alignment import Alignment, same_root
from contrasta.evidence.grammar import (
    adjoins,
    are_opposed,
    is_infinitive,
    is_reframed,
    is_subordinate,
    is_verb,
    link,
    particles,
    run,
)
from contrasta.evidence.reading import Reading
from contrasta.text.folding import LINK, any_of, fold
from contrasta.text.terms import words_of

_ONE_STATEMENT = 20
"""Words in the longest claim that must be repeated whole. A longer one is a pasted message."""
_MOST_LOST = 0.4
_MOST_COMMON_LOST = 0.55
"""Names weigh so much that a passage may share most of a claim and none of what it says."""
_ENOUGH_TERMS = 5
_FEW_WORDS = 4
_MOST_USES = 8
"""Times that one word of a claim is paired, which bounds the work on a repetitive one."""
_REACH = 6
"""How many words beyond the aligned ones a word still counts as shared."""
_SAME_SPELLING = 0.85
_MEDIA_HEAD = 3
_CAPTION_LENGTH = 600

_LIGHT_WORDS = """
    decir hacer tener querer mostrar anunciar confirmar revelar demostrar publicar lanzar
    decidir aprobar pronunciar dejar quedar circular aparecer ver nuevo actual real mismo
    partir proximo pasado hoy ayer ahora urgente ultima hora solo mas segun supuesto foto video
"""
_MEDIA = any_of("videos?|fotos?|fotografias?|imagen(?:es)?|audios?|grabacion|captura|portada")
_POINTING = any_of("est[eao]s?|aqui|asi|mira[dn]?")


class Agreement:
    """The words that only the claim has, and those that only the passage has, by place."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self._article, self._claim = article, claim = alignment.article, alignment.claim
        places = article.places_in(alignment.passage)
        self._pairs = {
            (own, place)
            for place in places
            if alignment.places[0] - _REACH <= place <= alignment.places[-1] + _REACH
            for own in claim.places.get(article.words[place].key, [])[:_MOST_USES]
            if self._same_word(own, place)
        }
        self._missing = set(range(len(claim.words))) - {own for own, _ in self._pairs}
        self._foreign = set(places) - {place for _, place in self._pairs}
        self._is_statement = len(claim.words) <= _ONE_STATEMENT
        self._weighty = [p for p in range(len(claim.words)) if not _is_light(claim, p)]
        self._names = set(filter(claim.is_inner_name, self._weighty))
        self._common = [
            p for p in self._weighty if not (p in self._names or claim.words[p].is_number)
        ]

    def shares_only_names(self) -> bool:
        """Whether nothing that the claim says of its people and places is in the passage."""
        return self._missing.issuperset(self._common)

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
        weighty, common = self._weighty, self._common
        verbs = [place for place in common if is_verb(self._claim, place)]
        if len(self._alignment.keys) < 2 or self._lacks_the_picture():
            return False
        if not self._is_statement:
            acts = not verbs or not self._missing.issuperset(verbs)
            return acts and len(self._alignment.keys) >= _ENOUGH_TERMS
        return not (
            self._lost(weighty) > _MOST_LOST
            or self._lost(common) > _MOST_COMMON_LOST
            or self._missing.intersection(verbs[:1])
            or any(own in weighty for own, _ in self._swaps())
            or self._has_other_facts()
            or self._swaps_roles()
            or self._is_turned()
            or (len(self._claim.words) <= _FEW_WORDS and len(self._alignment.sentences) > 1)
        )

    def narrows_it(self) -> bool:
        """Whether more words follow some of the claim's in their clause: "el paro juvenil bajó"."""
        article = self._article
        added = (more for _, place in self._pairs for more in run(article, place, 1, self._foreign))
        return not all(_is_light(article, place) for place in added)

    def _lost(self, places: list[int]) -> float:
        """The share of some of the claim's words that is missing, by weight."""
        weights = {place: self._claim.words[place].weight for place in places}
        return sum(weights[p] for p in weights.keys() & self._missing) / sum(weights.values())

    def _same_word(self, own: int, place: int) -> bool:
        """Of two words with one key. Names must be spelt alike: Villanueva is not Villarreal."""
        claim, article = self._claim, self._article
        first_name = link(claim, own, 1) == " " and claim.is_name(own) and claim.is_name(own + 1)
        if not ((first_name or claim.is_inner_name(own)) and article.is_name(place)):
            return same_root(claim.words[own], article.words[place])
        one, other = fold(claim.spelling(own)), fold(article.spelling(place))
        # Names with different openings share a key only if they are listed as synonyms.
        return one[:3] != other[:3] or SequenceMatcher(None, one, other).ratio() >= _SAME_SPELLING

    def _swaps(self) -> Iterator[tuple[int, int]]:
        """Each missing word of the claim whose slot holds a foreign word, with that word.

        A slot lies between two shared words, or between one and the edge of a clause.
        """
        claim, article = self._claim, self._article
        lacking = self._lacking_by_sentence()
        for own, place in self._pairs:
            for step in (-1, 1):
                lost = run(claim, own, step, lacking[article.sentence_of[place]])
                put = run(article, place, step, self._foreign)
                if not (lost and put):
                    continue
                if (lost[-1] + step, put[-1] + step) in self._pairs:
                    is_slot = not self._is_rewording(lost, put)
                else:
                    is_slot = (
                        not adjoins(claim, lost[-1], step)
                        and particles(claim, own, step) == particles(article, place, step)
                        and (self._is_statement or len(lost) == 1)
                    )
                if is_slot:
                    yield from zip(lost, put, strict=False)

    def _lacking_by_sentence(self) -> dict[int, set[int]]:
        """The claim's words that each sentence lacks. A name in another sentence does not count."""
        lacking = {number: {*self._missing, *self._names} for number in self._alignment.sentences}
        for own, place in self._pairs:
            lacking[self._article.sentence_of[place]].discard(own)
        return lacking

    def _is_rewording(self, lost: list[int], put: list[int]) -> bool:
        """Several words in the place of a different number of common nouns may only reword them."""
        common = set(lost).intersection(self._common)
        nouns = bool(common) and not any(is_verb(self._claim, place) for place in common)
        acts = any(is_verb(self._article, place) for place in put)
        return nouns and not acts and len(put) not in (1, len(lost))

    def _has_other_facts(self) -> bool:
        """Whether a name or number of the claim is gone, and another stands anywhere."""
        claim, article = self._claim, self._article
        numbers = any(claim.words[place].is_number for place in self._missing) and any(
            article.words[place].is_number for place in self._foreign
        )
        return numbers or (_has_name(claim, self._missing) and _has_name(article, self._foreign))

    def _swaps_roles(self) -> bool:
        """Whether two parties have changed sides around a verb: who did it to whom."""
        claim, places = self._claim, dict(sorted(self._pairs))
        return any(
            places[one] > places[verb] > places[other]
            and not claim.is_name(verb)
            and particles(claim, verb, 1) == particles(self._article, places[verb], 1)
            and (
                len(claim.words) <= _FEW_WORDS
                or (claim.is_name(one) and claim.is_name(other))
                or (other == verb + 1 and particles(claim, verb, 1) == ["a"])
            )
            for one, verb, other in combinations(places, 3)
        )

    def _is_turned(self) -> bool:
        """Whether what leads into a shared word gives it another sense than it has in the claim."""
        claim, article = self._claim, self._article
        kept = {
            own
            for own, place in self._pairs
            if not are_opposed(claim, own, article, place)
            and not (place - 1 in self._foreign and self._is_governed(own, place))
        }
        return any(own not in kept for own, _ in self._pairs)

    def _is_governed(self, own: int, place: int) -> bool:
        """Whether the foreign word before a shared one takes it over."""
        claim, article = self._claim, self._article
        if is_reframed(article, place):
            return not is_reframed(claim, own)
        if _is_light(article, place - 1) or not adjoins(article, place, -1):
            return False
        before, expected = particles(article, place, -1), particles(claim, own, -1)
        if is_infinitive(article, place) and not is_infinitive(claim, own):
            return is_subordinate(article, place)
        if not before:  # "denunció que su antecesor compró"
            opens = place - 2 in self._foreign and "que" in particles(article, place - 1, -1)
            return opens and own > 0 and is_verb(claim, own)
        if before == expected:
            return False
        if own == 0:  # "el rival de la gobernadora Carrizo"
            return before == ["de"] and not self._names.isdisjoint((0, 1))
        # "elimina el impuesto a las pensiones"
        return (own - 1, place - 2) in self._pairs and is_verb(article, place - 1)

    def _lacks_the_picture(self) -> bool:
        """A fact-check of a picture does not rule on the event, which may well have happened."""
        article, claim = self._article, self._claim
        head = claim.folded[: claim.words[:_MEDIA_HEAD][-1].end]
        if not _MEDIA.search(head):
            return False
        if len(article.text) <= _CAPTION_LENGTH:
            shown = _MEDIA.search(article.folded) or _POINTING.search(article.folded)
            return not (shown or LINK.search(article.text))
        passage = self._alignment.passage.of(article.folded)
        return not (
            _MEDIA.search(passage) and (_POINTING.search(passage) or not _POINTING.match(head))
        )


def _is_light(reading: Reading, place: int) -> bool:
    """Whether a word only frames a claim, which can lose it and stay the same."""
    is_public = reading.spelling(place).lower().startswith("públic")  # Not the verb "publicar".
    return reading.words[place].key in _light_keys() and not is_public


@cache
def _light_keys() -> frozenset[str]:
    return frozenset(word.key for word in words_of(_LIGHT_WORDS))


def _has_name(reading: Reading, places: set[int]) -> bool:
    """Whether some places hold a whole name, not just the first name of someone who is shared."""
    return any(
        reading.is_inner_name(place)
        and not any(
            place + step not in places
            and link(reading, place, step) == " "
            and reading.is_name(place + step)
            for step in (-1, 1)
        )
        for place in places
    )
