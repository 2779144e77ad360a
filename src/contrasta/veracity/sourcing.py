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
_NAME = r"[«\"“(]?[A-ZÁÉÍÓÚÑ]\w"
_NAMED_NEXT = re.compile(
    rf"(?: \w{{3,}}){{0,2}},? {_NAME}|.*\b(?:del?|por|como|\w+ad[oa]s? en)(?: \w+)*,? {_NAME}"
)
_NAMED_BEFORE = re.compile(rf"\w {_NAME}+, (?:\w+ )?$")
_CLAIM_STARTS = re.compile(rf"{_TELLING.pattern}|\bque\b|:")
_RUNS_ON = re.compile(r"\w $")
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
                _is_named(text, folded, match, end) or _NUMBER_OF_RULE.search(folded, start, end)
            ):
                yield kind, _onwards(text, match.start(), end)
        source = _SOURCES.search(folded, start, end)
        if source and _TELLING.search(folded, start, end):
            spans = _spans_in(document, sentence)
            who = next((s for s in spans if s.start <= source.start() < s.end), None)
            is_vague = who is None or who.wording is not Wording.RELIABLE
            if is_vague and not _is_named(text, folded, source, end):
                yield "source", _onwards(text, who.start if who else source.start(), end)


def _stray_quotes(document: Document) -> Iterator[tuple[str, Passage]]:
    """Quotations in a text that links nowhere and never says where or when anything was said."""
    if not document.quotes or LINK.search(document.text):
        return
    placing = (s for s in document.spans if s.label in (Question.WHEN, Question.WHERE))
    if all(any(map(span.overlaps, document.quotes)) for span in placing):
        said = (quote for quote in document.quotes if not _is_mentioned(document.text, quote))
        yield from (("quote", Passage(quote.start, quote.end)) for quote in said)


def _is_named(text: str, folded: str, mention: re.Match[str], end: int) -> bool:
    """Whether a proper name goes with it, and not with what it says. Capitals hide any name."""
    start, end = mention.end(), min(end, mention.end() + _NAMING_REACH)
    claim = _CLAIM_STARTS.search(folded, start, end)
    after = text[start : claim.start() if claim else end]
    before = text[max(0, mention.start() - _NAMING_REACH) : mention.start()]
    return not after.isupper() and bool(_NAMED_NEXT.match(after) or _NAMED_BEFORE.search(before))


def _is_mentioned(text: str, quote: Passage) -> bool:
    """Whether it is a title or a phrase inside the author's own sentence, which nobody says."""
    before = text[max(0, quote.start - _NAMING_REACH) : quote.start]
    around = fold(f"{before} {text[quote.end : quote.end + _NAMING_REACH]}")
    return bool(_RUNS_ON.search(before)) and not _TELLING.search(around)


def _onwards(text: str, start: int, end: int) -> Passage:
    """From there to the end of the clause."""
    return Passage(start, start + len(re.split(r"[,;:]\s", text[start:end], maxsplit=1)[0]))


def _spans_in(document: Document, sentence: Passage) -> tuple[Span, ...]:
    first, last = (
        bisect_left(document.spans, at, key=lambda span: span.start)
        for at in (sentence.start, sentence.end)
    )
    return document.spans[first:last]
