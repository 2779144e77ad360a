"""Kinds of words and signs that a reader can be shown as reasons. None names a topic."""

import re
from typing import NamedTuple

from contrasta.structure.lexicon import ATTRIBUTION
from contrasta.text.folding import any_of, fold
from contrasta.veracity.tokens import NUMBER, SHOUT


class Cue(NamedTuple):
    pattern: re.Pattern[str]
    """Matches a whole symbol, folded."""
    direction: int
    """1 if more of it may only count towards fake, -1 if only towards true."""


CUES = {
    "capitals": Cue(re.compile(SHOUT + ".*"), 1),
    "exclamations": Cue(re.compile(r"!+|\?\?|\.\.\.|<emoji>"), 1),
    "alarm": Cue(
        any_of("""
            compart(?:e|elo|ela|an|anlo|id|idlo|irlo)|difund(?:e|elo|an|id|ir)|reenvi\\w+|pasalo
            pasenlo|urgente|atencion|ojo|despiert[ae]n?|despertad|borren|censur(?:en|ad[oa]|an)
        """),
        1,
    ),
    "hype": Cue(
        any_of("""
            increible\\w*|impactante\\w*|sorprendente\\w*|milagros[oa]s?|escalofriante\\w*|asombros\\w+
            terrible\\w*|horrible\\w*|verguenza|vergonzos\\w+|indignante|escandalos\\w+|poderos[oa]s?
            maravillos[oa]s?|\\w{3,}isim[oa]s?|totalmente|completamente|absolutamente|jamas|realmente
            simplemente|obviamente|definitivamente|supuest(?:[oa]s?|amente)|verdader(?:[oa]s?|amente)
        """),
        1,
    ),
    "conspiracy": Cue(
        any_of("""
            ocult(?:an|ar|ando|aron|[oa]s?)|secret[oa]s?|secretamente|farsa|engan(?:o|an|ar|ando|ados)
            mienten|mentiras?|elites?|globalistas?|plandemia|complot|borregos|genocid\\w+|veneno\\w*
            manipul\\w+|dictadura|corrupt[oa]s?|traidor\\w*|verdad|titeres?|callan|destapa\\w*
        """),
        1,
    ),
    "address": Cue(any_of("tu|tus|te|ti|usted(?:es)?|os|vosotros|vuestr[oa]s?|amig[oa]s|gente"), 1),
    "attribution": Cue(ATTRIBUTION, -1),
    "dates": Cue(
        any_of("""
            lunes|martes|miercoles|jueves|viernes|sabado|domingo|ayer|anoche|enero|febrero|marzo
            abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre
        """),
        -1,
    ),
    "figures": Cue(re.compile(NUMBER), -1),
}

_ANY_CUE = re.compile("|".join(f"({cue.pattern.pattern})" for cue in CUES.values()))


def cue_of(symbol: str) -> int:
    """The symbol's place in `CUES`, or `len(CUES)` if it is no cue."""
    match = _ANY_CUE.fullmatch(fold(symbol))
    return match.lastindex - 1 if match and match.lastindex else len(CUES)
