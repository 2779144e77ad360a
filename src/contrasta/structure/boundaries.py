"""Where a part could begin, and what speaks for each place. Training learns the weights."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from contrasta.document import PartLabel, Sentence
from contrasta.structure.lexicon import ATTRIBUTION
from contrasta.text.folding import any_of, fold

Features = dict[str, float]

_REACH = 8
"""How many sentences from its usual place a boundary can be."""

_CONTENT_WORD = re.compile(r"\w{5}")
_DATELINE = re.compile(r"[^.]{2,40}\.\s?[-—–]")
_CARRIES_ON = re.compile(
    r"\W*(?:y|pero|sin embargo|ademas|asi|est[eaos]+|es[aeo]|segun|de acuerdo|tambien)\b"
)
_CUES = {
    "figures": re.compile(r"\d"),
    "attributes": ATTRIBUTION,
    "sums_up": any_of("""
        en (?:conclusion|resumen|definitiva|fin|suma|cualquier caso|todo caso)|lo cierto
        asi (?:que|pues|las cosas)|sin (?:lugar a )?dudas?
        por (?:lo )?tanto|por (?:ello|eso|lo pronto|ahora|el momento)
        (?:habra|hay) que|solo (?:queda|resta|el tiempo)|mientras tanto|al final|ya (?:lo )?sabes?
    """),
    "closes": any_of("finalmente|por ultimo|para (?:finalizar|terminar)|concluyo|finalizo|remato"),
    "addresses": any_of("""
        tu|tus|te|ti|usted(?:es)?|nos|nuestr[oa]s?|\\w{3,}[ae]mos|comparte\\w*|opinas?|crees|ojala
    """),
    "looks_ahead": any_of("se espera|\\w{2,}[aei]r(?:a|an|ia|ian)|debe\\w*|quiza|tal vez|parece"),
    "dated": any_of("hoy|ayer|lunes|martes|miercoles|jueves|viernes|sabado|domingo|pasad[oa]"),
}


class Layout:
    """The sentences that follow the headline."""

    def __init__(self, text: str, headline: str, sentences: Sequence[Sentence]) -> None:
        self._text = text
        self._headline = set(_CONTENT_WORD.findall(fold(headline)))
        self._sentences = sentences
        self._described: dict[tuple[int, int], Features] = {}
        self._marked: dict[int, tuple[set[str], list[str]]] = {}

    def candidates(self, label: PartLabel, earliest: int) -> dict[int, Features]:
        """Each sentence that could open the part, not before `earliest`.

        The number of sentences stands for "the article has no such part".
        """
        count = len(self._sentences)
        if label is PartLabel.LEAD:
            places = [i for i in self._openings[:4] if earliest <= i < count]
            return {i: self._lead_at(i) for i in places}
        if label is PartLabel.BODY:
            places = list(range(earliest + 1, min(earliest + _REACH, count) + 1))
            return {i: self._body_at(earliest, i) for i in places}
        places = list(range(max(earliest + 1, count - _REACH), count))
        return {count: {}} | {i: self._conclusion_at(i) for i in places}

    @cached_property
    def _openings(self) -> list[int]:
        """Sentences that open a paragraph, and the end."""
        numbers = [None, *(sentence.paragraph for sentence in self._sentences), None]
        return [i for i in range(len(numbers) - 1) if numbers[i] != numbers[i + 1]]

    def _paragraph_end(self, first: int) -> int:
        return next(i for i in self._openings if i > first)

    def _lead_at(self, first: int) -> Features:
        features = _named("lead", self._describe(first, self._paragraph_end(first)))
        if first:
            features |= _named("subtitle", self._describe(0, first))
            features[f"subtitle_lines={self._openings.index(first)}"] = 1
            features["subtitle_share"] = self._sentences[first].start / len(self._text)
        return features

    def _body_at(self, lead: int, first: int) -> Features:
        lines = sum(lead < i <= first for i in self._openings[: 2 * _REACH])
        features = _named("lead", self._describe(lead, first))
        if first in self._openings[: 2 * _REACH]:
            features[f"lead_lines={min(lines, 3)}"] = 1
        features["no_body"] = first == len(self._sentences)
        if first < len(self._sentences):
            features |= _named("body", self._describe(first, first + 1))
        return features

    def _conclusion_at(self, first: int) -> Features:
        count = len(self._sentences)
        lines = sum(first <= i < count for i in self._openings[-_REACH - 1 :])
        features = _named("conclusion", self._describe(first, count))
        features |= _named("opening", self._describe(first, first + 1))
        features["conclusion"] = 1
        if first in self._openings[-_REACH - 1 :]:
            features[f"conclusion_lines={min(lines, 3)}"] = 1
        return features

    def _describe(self, first: int, last: int) -> Features:
        """What a run of sentences looks like."""
        last = min(last, first + 2 * _REACH)
        if (first, last) not in self._described:
            text = self._text[self._sentences[first].start : self._sentences[last - 1].end]
            echoes, cues = zip(*map(self._marks, range(first, last)), strict=True)
            size = math.log(len(text) / 250)
            shared = set().union(*echoes)
            self._described[first, last] = {
                "size": size,
                "size_squared": size * size,
                "one_sentence": last - first == 1,
                "full_stop": text.rstrip('"”»').endswith("."),
                "exclaims": "!" in text or "?" in text,
                "quotes": any(mark in text for mark in '"“«'),
                "opens_quote": text[0] in '"“«',
                "colon": text.endswith(":"),
                "dateline": bool(_DATELINE.match(text)),
                "brackets": "(" in text,
                "commas": math.log1p(text.count(",")),
                "echoes_headline": len(shared) / (len(self._headline) + 1),
                "carries_on": bool(_CARRIES_ON.match(fold(text))),
                **dict.fromkeys(chain(*cues), True),
            }
        return self._described[first, last]

    def _marks(self, index: int) -> tuple[set[str], list[str]]:
        """The headline's words and the cues in one sentence, which many runs share."""
        if index not in self._marked:
            folded = fold(self._sentences[index].of(self._text))
            echoes = self._headline.intersection(_CONTENT_WORD.findall(folded))
            self._marked[index] = echoes, [name for name, c in _CUES.items() if c.search(folded)]
        return self._marked[index]


def _named(prefix: str, features: Features) -> Features:
    return {f"{prefix}.{name}": value for name, value in features.items() if value}
