"""Fact-checkers' headlines, which often stand in for a claim but seldom state one."""

import re

from contrasta.document import FactCheck, Ruling
from contrasta.evidence.negation import NEGATOR, without_idioms
from contrasta.structure.lexicon import DEBUNKING, any_of, fold

_NO = re.compile(r"\W*no\s?[,.:;]\s*")
_DENIAL = re.compile(
    r"\W*(?:(?:no es (?:cierto|verdad)|es (?:falso|mentira|un bulo)|no hay (?:ninguna )?"
    r"(?:pruebas?|evidencias?)(?: \w+)? de) que|el bulo (?:que (?:dice|afirma|asegura) que|de que"
    r"|del?|sobre|que)\b|(?:falso|bulo):)\s*"
)
_QUOTED_OR_BREAK = re.compile(
    r'«[^»]*»|“[^”]*”|"[^"]*"|(?P<break>[:;] |(?<=[\w»”"]{4})\. |, se trata)'
)
_CALLED_FALSE = re.compile(r"\b(?:es|son) (?:una? )?(?:fals[oa]s?|bulo|montaje|timo)\W*$")
_EXPLAINER = any_of("""
    que|como|por que|quien|cuidado|ojo|maldita|lo que sabemos|preguntas|claves|consejos
    (?:\\w+ ){0,3}(?:bulos|desinformaciones|mentiras|falsedades|teorias|timos)
""")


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
    if denial:
        return headline[start:end]
    if cut := NEGATOR.search(folded, start, end) or _CALLED_FALSE.search(folded, start, end):
        rest = re.sub(r"\bni\b", "y", headline[cut.end() : end])
        return f"{headline[start : cut.start()]}{rest.lstrip()}".strip()
    return None


def claim_under_review(fact_check: FactCheck) -> str:
    """What `veracity` rules on: the claim or, if that is a denial, the hoax that it denies."""
    is_true = fact_check.veracity is Ruling.TRUE
    return fact_check.claim if is_true else denied_claim(fact_check.claim) or fact_check.claim


def is_commentary(headline: str) -> bool:
    """Whether a headline explains, warns, corrects or rounds up, and so states no hoax."""
    folded = fold(headline).lstrip("¿¡")
    asks = headline.startswith("¿")
    return asks or bool(_EXPLAINER.match(folded) or _NO.match(folded) or DEBUNKING.search(folded))
