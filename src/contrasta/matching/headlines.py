"""Fact-checkers' headlines, which often stand in for a claim but seldom state one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.matching.negation import NEGATOR, without_idioms
from contrasta.structure.lexicon import DEBUNKING
from contrasta.text.folding import any_of, fold

_NO = re.compile(r"\W*no\s?[,.:;]\s*")
_DENIAL = re.compile(
    r"\W*(?:(?:no es (?:cierto|verdad)|es (?:falso|mentira|un bulo)|no hay (?:ninguna )?"
    r"(?:pruebas?|evidencias?)(?: \w+)? de) que|el bulo (?:que (?:dice|afirma|asegura) que|de que"
    r"|del?|sobre|que)\b|(?:falso|bulo):)\s*"
)
_QUOTED = r"""«[^»]*»|“[^”]*”|"[^"]*"|‘[^’]*’|\B'[^']*'\B"""
_QUOTED_OR_BREAK = re.compile(rf'{_QUOTED}|(?P<break>[:;] |(?<=[\w»”"]{{4}})\. |, se trata)')
# The negation of the main verb is not that of "por no llevar" or "menores no acompañados".
_QUOTED_OR_NEGATOR = re.compile(
    rf"{_QUOTED}|(?<!que )(?P<main>{NEGATOR.pattern})(?! \w+(?:[aei]r|[ai]dos|adas)\b)"
)
_QUOTED_OR_WORD = re.compile(
    rf"{_QUOTED}|(?P<another_denial>,? (?:y (?:no|tampoco)|ni tampoco|sino) .*)|\b\w+\b"
)
_FIRST_OF_TWO = re.compile(r" ni\b(?=.{1,80} ni )")
_AFFIRMED = {
    "ni": "y",
    "ningun": "un",
    "ninguna": "una",
    "ninguno": "uno",
    "nadie": "alguien",
    "nada": "algo",
    "nunca": "",
    "jamas": "",
}
_CALLED_FALSE = re.compile(r"\b(?:es|son) (?:una? )?(?:fals[oa]s?|bulo|montaje|timo)\W*$")
_EXPLAINER = any_of("""
    que|como|por que|quien|cuidado|ojo|maldita|lo que sabemos|preguntas|claves|consejos
    (?:\\w+ ){0,3}(?:bulos|desinformaciones|mentiras|falsedades|teorias|timos)
    (?:el|la|los|las) (?:\\w+ )?(?:fals|enganos)[oa]s?
""")
_WARNING = re.compile(rf"{DEBUNKING.pattern}|\b(?:timos?|phishing|desinforma\w+|se viraliza)\b")
_ENDS_IN_A_RULING = re.compile(r"[:;] (?:es |se trata de )?(?:un |el )?(?:bulo|falso|montaje)\b")


def denied_claim(headline: str) -> str | None:
    """The hoax in a headline that opens by denying it.

    "No, el puente no se ha hundido: es un montaje" gives "el puente se ha hundido".
    """
    folded = without_idioms(fold(headline))
    no = _NO.match(folded)
    denial = _DENIAL.match(folded, no.end() if no else 0)
    if not (opening := denial or no):
        return None
    start = opening.end()
    breaks = (mark for mark in _QUOTED_OR_BREAK.finditer(folded, start) if mark["break"])
    end = next((mark.start() for mark in breaks), len(headline))
    return headline[start:end] if denial else _affirmed(headline[start:end], folded[start:end])


def _affirmed(clause: str, folded: str) -> str | None:
    """A clause without its negation, or without the "es falso" that ends it."""
    main = next((mark for mark in _QUOTED_OR_NEGATOR.finditer(folded) if mark["main"]), None)
    cut = main or NEGATOR.search(folded) or _CALLED_FALSE.search(folded)
    if not cut:
        return None
    opposite = "" if cut[0] == "ni" else _AFFIRMED.get(cut[0], "")
    rest = _QUOTED_OR_WORD.sub(_affirm, _FIRST_OF_TWO.sub("", clause[cut.end() :], count=1))
    return " ".join(f"{clause[: cut.start()]}{opposite}{rest}".split())


def _affirm(found: re.Match[str]) -> str:
    """Spanish doubles its negations, so "no hay ningún aviso" must become "hay un aviso"."""
    if found["another_denial"]:
        return ""
    return _AFFIRMED.get(fold(found[0]), found[0])


def interpret(
    fact_checks: Iterable[FactCheck], *, headlines: bool | None = None
) -> Iterator[FactCheck]:
    """Work out the claim that each fact-check reviews, unless its framing is already known.

    `headlines` says whether the words are a publisher's headlines, where the caller knows.
    """
    return (check if check.framing else _interpreted(check) for check in fact_checks)


def _interpreted(fact_check: FactCheck) -> FactCheck:
    if fact_check.veracity is Ruling.TRUE:
        return replace(fact_check, framing=Framing.CLAIM)
    if hoax := denied_claim(fact_check.claim):
        unrated = not fact_check.rating and fact_check.veracity is Ruling.UNRATED
        veracity = Ruling.FALSE if unrated else fact_check.veracity
        return replace(fact_check, framing=Framing.CORRECTION, hoax=hoax, veracity=veracity)
    folded = fold(fact_check.claim)
    corrects = _NO.match(folded) or _ENDS_IN_A_RULING.search(folded)
    if corrects or (not fact_check.rating and is_commentary(fact_check.claim)):
        return replace(fact_check, framing=Framing.COMMENTARY)
    return replace(fact_check, framing=Framing.CLAIM)


def is_commentary(headline: str) -> bool:
    """Whether a headline speaks as a fact-checker does, and not as a hoax."""
    folded = fold(headline).lstrip("¡")
    return folded.startswith(("¿", "si, ")) or bool(
        _EXPLAINER.match(folded) or _NO.match(folded) or _WARNING.search(folded)
    )
