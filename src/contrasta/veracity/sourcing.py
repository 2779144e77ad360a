"""Gaps in a text's sourcing, for an editor to ask about. They have no part in the verdict."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from contrasta.document import Advice, Document, Message, Passage, Question, Span, Wording
from contrasta.structure.lexicon import ATTRIBUTION
from contrasta.text.folding import LINK, any_of, fold

_MOST_CITED = 3
_SOME = "(?:un|un[ao]s?|vari[ao]s|numeros[ao]s|algun[ao]s|divers[ao]s|segun)"
_DOCUMENTS = {
    "study": any_of(rf"""
        {_SOME} (?:\w+ )?(?:estudios?|informes?|investigacion(?:es)?|encuestas?|experimentos?)
        los estudios|(?:cientificamente|esta) (?:probado|demostrado|comprobado)
    """),
    "rule": any_of("""
        (?:una?|nuev[oa]) (?:nuev[oa] |real )?(?:decreto|ley|normativa|resolucion|ordenanza)
    """),
}
_SOURCES = any_of("""
    fuentes?|expert[oa]s?|especialistas?|cientific[oa]s?|investigador(?:a|es|as)?|medic[oa]s?
    doctor(?:a|es)?|enfermer[oa]s?|testigos?|analistas?|funcionari[oa]s?|informantes?|policias?
    amig[oa]s?|prim[oa]|cunad[oa]|vecin[oa]|conocid[oa]|familiar|contacto
""")
_TELLING = re.compile(
    rf"{ATTRIBUTION.pattern}|\b(?:dicen|advierten|alertan?|revel\w+|recomiendan?|descubr\w+|demuestran?)\b"
    r"|\b(?:me|nos) (?:l[oa] )?(?:\w+ (?:de )?)?(?:pas|cont|cuent|mand|envi|avis|coment)\w+"
)
_NAME = re.compile(r"(?<=[\w,] )[«\"“(]?[A-ZÁÉÍÓÚÑ]\w")
_NUMBER_OF_RULE = re.compile(r"\d+/\d+|\b(?:ley|decreto|resolucion) \d")
_NAMING_REACH = 80


def advice_for(document: Document) -> tuple[Advice, ...]:
    found: dict[str, list[Passage]] = defaultdict(list)
    for kind, passage in (*_gaps(document), *_stray_quotes(document)):
        found[kind].append(passage)
    return tuple(
        Advice(Message(f"advice_{kind}"), tuple(passages[:_MOST_CITED]))
        for kind, passages in found.items()
    )


def _gaps(document: Document) -> Iterator[tuple[str, Passage]]:
    text, folded = document.text, fold(document.text)
    has_link = bool(LINK.search(text))
    for sentence in document.sentences:
        start, end = sentence.start, sentence.end
        for kind, pattern in () if has_link else _DOCUMENTS.items():
            match = pattern.search(folded, start, end)
            if match and not (
                _names(text, match.start(), end) or _NUMBER_OF_RULE.search(folded, start, end)
            ):
                yield kind, _onwards(text, match.start(), end)
        source = _SOURCES.search(folded, start, end)
        if source and _TELLING.search(folded, start, end):
            spans = _spans_in(document, sentence)
            who = next((s for s in spans if s.start <= source.start() < s.end), None)
            is_vague = who is None or who.wording is not Wording.RELIABLE
            if is_vague and not _names(text, source.start(), end):
                yield "source", _onwards(text, who.start if who else source.start(), end)


def _stray_quotes(document: Document) -> Iterator[tuple[str, Passage]]:
    """Quotations in a text that links nowhere and never says where or when anything was said."""
    if not document.quotes or LINK.search(document.text):
        return
    placing = (s for s in document.spans if s.label in (Question.WHEN, Question.WHERE))
    if all(any(map(span.overlaps, document.quotes)) for span in placing):
        yield from (("quote", Passage(quote.start, quote.end)) for quote in document.quotes)


def _names(text: str, start: int, end: int) -> bool:
    """Whether a proper name follows closely. In capitals, none can be told."""
    after = text[start : min(end, start + _NAMING_REACH)].partition(":")[0]
    return not after.isupper() and bool(_NAME.search(after))


def _onwards(text: str, start: int, end: int) -> Passage:
    """From there to the end of the clause."""
    return Passage(start, start + len(re.split(r"[,;:]\s", text[start:end], maxsplit=1)[0]))


def _spans_in(document: Document, sentence: Passage) -> tuple[Span, ...]:
    first, last = (
        bisect_left(document.spans, at, key=lambda span: span.start)
        for at in (sentence.start, sentence.end)
    )
    return document.spans[first:last]
