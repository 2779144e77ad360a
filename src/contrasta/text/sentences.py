"""Paragraphs and sentences of Spanish text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from contrasta.document import Document, Sentence
from contrasta.text.folding import any_of, fold
from contrasta.text.wrapping import unwrap

MAX_SENTENCE_LENGTH = 700
"""Longer runs without a full stop are cut at a clause, so that every later phase stays linear."""

_LINE = re.compile(r"[^\n\u2028\u2029]+")
_CANDIDATE = re.compile(
    r"""
    (?<![.!?…]) (?P<stop>[.!?…]++) ["”»’')\]*_]*+ \s++ (?=\S)
    | (?<=[a-záéíóúñ]{3}) \. (?=[¿¡]|[A-ZÁÉÍÓÚ][a-záéíóúñ]{1,20}[ ,])  # the space was left out
    | (?<=\w) \s++ (?=[¿¡][A-ZÁÉÍÓÚ][a-záéíóúñ])                       # the stop was left out
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"\w*$")
_NEXT_WORD = re.compile(r"[^\w¿¡]{0,8}([¿¡]|\w{0,20})")

# A title is always followed by a name. Other abbreviations can also close a sentence.
_TITLES = any_of("""
    sr|sra|srta|sres|sras|dr|dra|dres|dras|dna|lic|licda|ing|arq|prof|profa|mtro|mtra|gral|cnel|tte
    pdte|pdta|excm[oa]|ilm[oa]|mons|pbro|fr|st[oa]?|av|avda|mr|mrs|ms|vs|ej|cf|fdo|ee|ff|cc|rr|jj
""")
_ABBREVIATIONS = any_of("""
    [a-z]|uu|aa|oo|hh|etc|arts?|pags?|pp|num|nro|vol|tel|telf|aprox|dpto|depto|edo|cia|ltda|inc|jr
    uds?|vds?|hnos|hrs?|hs|admon|fig|ed|ene|feb|abr|jun|jul|ago|sept?|oct|nov|dic|co|corp|apdo
""")
_NUMBERED = re.compile(r"N[Oo]|[Cc]ap|[Rr]ef|[Ee]xp|máx|mín|[Kk]m")
_OPENERS = any_of("""
    el|la|los|las|lo|un|una|en|por|para|pero|sin|con|segun|este|esta|esto|estos|estas|ese|esa|eso
    se|su|sus|no|si|al|ademas|tambien|asi|alli|ahora|aunque|cuando|desde|tras|es|hay|luego|despues
""")


def split_sentences(document: Document) -> Document:
    titles = len(document.text) - len(document.article.text)
    return replace(document, sentences=sentences_of(document.text, titles))


def sentences_of(text: str, titles: int = 0) -> tuple[Sentence, ...]:
    """The sentences of a text, whose first `titles` characters are lines known not to wrap."""
    flowing = text[:titles] + unwrap(text[titles:])
    lines = (line for line in _LINE.finditer(flowing) if not line.group().isspace())
    return tuple(
        Sentence(line.start() + start, line.start() + end, number)
        for number, line in enumerate(lines)
        for start, end in _split_paragraph(line.group())
    )


def _split_paragraph(text: str) -> Iterator[tuple[int, int]]:
    cuts = (match.end() for match in _CANDIDATE.finditer(text) if _ends_sentence(text, match))
    for start, end in pairwise([0, *cuts, len(text)]):
        while start < end:
            stop = end if end - start <= MAX_SENTENCE_LENGTH else _clause_end(text, start)
            piece = text[start:stop]
            if not piece.isspace():
                yield stop - len(piece.lstrip()), start + len(piece.rstrip())
            start = stop


def _clause_end(text: str, start: int) -> int:
    earliest, latest = start + MAX_SENTENCE_LENGTH // 3, start + MAX_SENTENCE_LENGTH
    found = (text.rfind(mark, earliest, latest) for mark in ("; ", ", ", " "))
    return next((position + 1 for position in found if position >= 0), latest)


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    if match["stop"] is None:
        return True
    following = "".join(_NEXT_WORD.findall(text, match.end(), match.end() + 30)[:1])
    if following in ("¿", "¡"):
        return True
    if match.group().rstrip() != ".":
        return not following[:1].islower()
    window = max(0, match.start() - 12)
    typed = _LAST_WORD.findall(text, window, match.start())[0]
    word = fold(typed)
    opens_paragraph = len(word) == match.start()
    if _TITLES.fullmatch(word) or (opens_paragraph and (word.isdigit() or len(word) == 1)):
        return False
    if _ABBREVIATIONS.fullmatch(word):
        return following[:1].isupper() and bool(_OPENERS.fullmatch(fold(following)))
    return not (_NUMBERED.fullmatch(typed) and following[:1].isdigit())
