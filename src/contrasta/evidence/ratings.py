"""Publishers' ratings, which are free text, on one scale."""

import re
from functools import lru_cache

from contrasta.document import Ruling
from contrasta.text.folding import any_of, fold

_PHRASES = {
    Ruling.FALSE: any_of("""
        (?:mayormente |mayoritariamente |casi )?fals[oa]s?|falsedad|bulos?|mentiras?|fake(?: news)?
        no (?:es )?(?:ciert[oa]|verdad|verdader[oa]|real|correct[oa])|incorrect[oa]|errone[oa]
        (?:foto)?montaje|inventad[oa]|fabricad[oa]|alterad[oa]|timo|estafa|fraude|phishing|engano
        (?:generad|cread|hech)[oa] (?:con|por) (?:ia|inteligencia artificial)
        desinformacion|deepfake|ridiculo|fals|(?:mostly |very )?false|pants on fire|hoax|untrue
        satira|satiric[oa]|parodia|contexto falso|falso contexto|(?:ai|ia) generated|false context
        generated (?:by|with) ai|(?:generad[oa]|generat|xerad[oa]|gerad[oa]) (?:\\w+ )?ia
        (?:no|non|nao) (?:es|e) (?:cert[oa]?|veritat|verdade)|mentida|muntatge|montaxe|montagem
        engany|enredada|falsedat|falsidade|boato|golpe|errado|pimenta na lingua
        not true|incorrect|fabricated|altered|scam|satire|total lie|refuted
    """),
    Ruling.TRUE: any_of("""
        verdader[oa]s?|verdad|ciert[oa]|real|correct[oa]|veraz|autentic[oa]|cert|true|correct
        accurate|supported|certa|certo|veritat|vertader|verdadeir[oa]|verdade|fato
    """),
    Ruling.MIXED: any_of("""
        enganos[oa]s?|enganyos|cuestionable|discutible|exagerad[oa]|imprecis[oa]|inexact[oa]|mixt[oa]
        insostenible|apresurad[oa]|distorsionad[oa]|manipulad[oa]|descontextualizad[oa]|dudos[oa]
        (?:(?:le )?falta(?: de)?|fuera de|sin|sacad[oa] de|necesita|requiere) contexto|incomplet[oa]
        (?:verdad|verdader[oa]|ciert[oa]|fals[oa]) (?:a medias|en parte|con matices)|media verdad
        (?:parcialmente|medio|en parte) (?:verdader[oa]|ciert[oa]|fals[oa]|verdad)
        (?:mayormente|mayoritariamente|casi) (?:verdader[oa]|ciert[oa]|verdad)|aproximad[oa]
        (?:half|partly|partially) (?:true|false)|(?:mostly|almost) true|misleading|mixed|mixture
        enganyosa|enganador(?:a)?|impreci?s|exagerat|distorcid[oa]|descontextualitzat|insustentavel
        (?:(?:li )?(?:falta|manca)(?: de)?|fora de|sense|sem|sen) contexto?|contraditorio
        (?:cert|veritat|fals) a mitges|mitja veritat|(?:meia|media) verdade|verdade a medias
        parcialment (?:cert|fals)|parcialmente verdadeir[oa]|nao e bem assim|subestimado
        conflicting|exaggerated|inaccurate|distorted|manipulated|(?:missing|lacks|out of) context
    """),
    Ruling.UNRATED: any_of("""
        inchequeable|inverificable|no verificable|indemostrable|sin (?:calificar|calificacion)
        (?:sin|no hay) (?:pruebas|evidencias?|registro)|explicativo|contexto|que sabemos
        (?:sense|sen|sem) (?:proves|probas|provas|evidencies|evidencias)|impossivel provar
        unproven|unverifiable|no evidence|unrated
    """),
}
_LEAD_IN = re.compile(
    r"^(?:(?:esto|es|e|una?|muy|totalmente|completamente|rotundamente|contenido|noticia|informacion"
    r"|afirmacion|cita|imagen|foto|video|audio|calificacion|veredicto) )+"
)
_RESERVATION = any_of("pero|aunque|con matices|a medias|en parte|but|mas|porem|amb matisos")
_HOW_IT_IS_FALSE = any_of("""
    (?:sacad[oa]|fuera|fora|tret) de contexto?|descontextuali\\w+|manipula\\w+|out of context
""")
_CLAUSE_END = re.compile(r"[.,:;!(…/|]| [-–—] ")
_NOT_WORD = re.compile(r"[^a-z?]+")
_FRACTION = re.compile(r"(\d{1,3}(?:[.,]\d)?) ?(?:/|de|sobre|of|out of) ?(\d{1,3})")
_LONGEST = 300
_SCALE_END = 0.2


def ruling_of(rating: str) -> Ruling:
    """The ruling that a rating states, in known words or as a fraction such as "1/5"."""
    return ruling_in_words(rating) or _ruling_of_fraction(rating)


@lru_cache(maxsize=1024)
def ruling_in_words(rating: str) -> Ruling | None:
    """The ruling that a rating's words state, if they are known ones.

    The rating must open with a known phrase: "Falso. La foto es de 2019" is false, but a sentence
    that only holds the word "falso" is not read.
    """
    text = fold(rating[:_LONGEST]).strip()
    clauses = (_NOT_WORD.sub(" ", clause).strip() for clause in _CLAUSE_END.split(text))
    first, second, *_ = *filter(None, (_LEAD_IN.sub("", f"{c} ").strip() for c in clauses)), "", ""
    phrase = _RESERVATION.split(first)[0].strip()
    ruling, other = _look_up(first) or _look_up(phrase), _look_up(second)
    if ruling is None:
        return None
    if ruling is Ruling.FALSE and _HOW_IT_IS_FALSE.fullmatch(second):
        other = None
    qualified = phrase != first or _RESERVATION.match(second) or other not in (None, ruling)
    return Ruling.MIXED if qualified and ruling is not Ruling.UNRATED else ruling


def _ruling_of_fraction(rating: str) -> Ruling:
    if not (fraction := _FRACTION.fullmatch(fold(rating[:_LONGEST]).strip())):
        return Ruling.UNRATED
    value, best = float(fraction[1].replace(",", ".")), int(fraction[2])
    return ruling_on_scale(value, min(value, 1), best)


def ruling_on_scale(value: float, worst: float, best: float) -> Ruling:
    """Only the ends of a scale are true and false. The best value may be the lowest."""
    if best == worst or not 0 <= (place := (value - worst) / (best - worst)) <= 1:
        return Ruling.UNRATED
    if place <= _SCALE_END:
        return Ruling.FALSE
    return Ruling.TRUE if place >= 1 - _SCALE_END else Ruling.MIXED


def _look_up(phrase: str) -> Ruling | None:
    return next((ruling for ruling, known in _PHRASES.items() if known.fullmatch(phrase)), None)
