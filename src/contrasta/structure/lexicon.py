"""Spanish words that mark attribution, debunking and vagueness. Patterns match folded text."""

import re
import unicodedata

_PLAIN = {code: unicodedata.normalize("NFD", chr(code))[0].lower() for code in range(0x250)}


def fold(text: str) -> str:
    """Latin letters in lower case and without accents. Offsets stay the same."""
    return text.translate(_PLAIN)


def any_of(alternatives: str) -> re.Pattern[str]:
    """A pattern for whole words or phrases, separated by `|` or line ends."""
    choices = "|".join(line.strip() for line in alternatives.strip().splitlines())
    return re.compile(rf"\b(?:{choices})\b".replace(" ", r"\s+"))


ATTRIBUTION = any_of("""
    segun|de acuerdo con|dij(?:o|eron)|dicho|dice|sostuvo|sostiene|advirtio|advierte|anadio|anade
    (?:afirm|asegur|declar|explic|inform|senal|indic|anunci|confirm|detall)(?:o|a|an|aron|ado)
    (?:agreg|apunt|coment|destac|precis|subray|report|manifest|expres|aclar)(?:o|aron|ado)
""")

DEBUNKING = any_of("""
    bulos?|patranas?|fake news|noticias? falsas?|desinformacion|montaje|infundi?[oa]\\w*
    (?:es|son|era|resulto(?: ser)?) (?:\\w+mente )?(?:fals[oa]s?|mentira|enganos[oa]|un invento)
    falsamente|erroneamente|se trata de una? (?:falsedad|mentira|engano)|nada mas lejos
    no (?:es|son|era) (?:ciert[oa]s?|verdad|real(?:es)?)|sin (?:aportar )?(?:pruebas|fundamento)
    no (?:hay|existen?) (?:ninguna )?(?:pruebas?|evidencias?|constancia)
    carece de (?:base|fundamento)
""")

ENDORSEMENT = any_of("""
    como bien \\w+|(?:tiene|tenia|lleva)n? (?:toda la )?razon|con (?:toda (?:la )?)?razon
    acertadamente|con acierto|no le falta(?:ba)? razon|y (?:asi es|asi fue|es verdad|es cierto)
    (?:estoy|estamos) de acuerdo|sabias palabras
""")

EMOJI = re.compile("[\u203c\u2049\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
LINK = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+")
