"""Whether an article stands behind a claim that it contains, or only reports or denies it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from contrasta.document import Passage, Quote, Stance
from contrasta.evidence.alignment import Alignment
from contrasta.evidence.reading import Reading
from contrasta.structure.lexicon import ATTRIBUTION, DEBUNKING
from contrasta.text.folding import any_of

_BEFORE, _AFTER = 1, 2
"""Sentences around a passage in which a denial is taken to be about it."""
_MESSAGE_LENGTH = 600
_SAME_SUBJECT = 0.25

_MORE_DEBUNKING = any_of(r"""
    fals[oa]s?|falsedad|fakes?|hoax|desm(?:ien|int|ent)\w+|nieg(?:a|an)|neg(?:o|aron|ado)|refut\w+
    descart(?:a|an|o|aron|ado)|enganos[oa]s?|mitos?|satir\w+|humoristic\w+|parodia|inocentada|timo
    (?:imagen|foto|video|audio|portada|captura)\w* (?:\w+ ){0,3}(?:manipul|truc|edit|alter)ad\w+
    (?:gener|cre|hech)\w+ (?:con|por|mediante) (?:una |la )?(?:ia|inteligencia artificial)
    (?:fuera|sacad[oa]s?) de contexto|descontextualiz\w+|no (?:es|fue) (?:asi|correcto|autentic[oa])
    (?:no|nunca|jamas) (?:ha |han )?(?:ocurri|sucedi|existi)\w+|nada de (?:eso|esto)|sin base
    verificador\w*|fact-?check\w*|no te (?:lo creas|dejes enganar)|fotomontaje
    (?:no|ni) tienen? (?:ningun[ao]? )?(?:base|fundamento|sustento)|se lo invent\w+
    (?:es|era|son) (?:\w+ )?inventad[oa]s?|ningun estudio|no existe (?:tal|ningun[ao]?)
    (?<=¡)mentira|mentira(?=[.!])|se equivocan?|(?:la|una|esta) estafa|phishing
    (?:no|ni) (?:contempla|recoge|figura|consta|menciona)n?|no dice nada (?:parecido|de eso)
    (?:es|son|era) (?:una? |pur[oa] )?(?:cuento|truch[oa]|tonteria|bola|trola|camelo|embuste)
    ignor[ae]n?l[oa]|no (?:l[oa] )?(?:reenvie|comparta|difunda)[sn]|leyenda urbana
    (?:dej[ae][nd]?|par[ae][nd]?|basta) de (?:compartir|difundir|reenviar|decir)|sali\w+ al paso
    l[oa] (?:contradicen?|rechazan?|desmontan?)|pues no(?=[.!,])
    (?:dar|dan|dio|dieron) por muert[oa]
    (?:es|son|era) (?:incorrect|errone)[oa]s?|por error|rectific\w+|verdad o (?:mentira|bulo)
    no (?:hay|existen?) (?:ningun )?(?:registro|rastro|indicio)s?|falta de pruebas
    nada (?:indica|prueba|demuestra|sugiere)|una invencion|(?:absurdo|error) (?:pensar|creer|decir)
""")
_DEBUNKING = re.compile(f"{DEBUNKING.pattern}|{_MORE_DEBUNKING.pattern}")
_OPENS_WITH_NO = re.compile(r"(?:@\w+|\W)*+no[,.] ")
_POST = "mensaje|cadena|publicacion|post|posteo|tuit|audio"
_HEARSAY = any_of(rf"""
    supuest\w+|presuntamente|rumor(?:es)?|que circulan?|viral(?:es|iz\w+)|que sabemos|atribuid[oa]
    circula(?:n|do|ndo|ba|ron)? (?:\w+ ){{0,3}}(?:redes|whatsapp|facebook|telegram|internet|que)
    (?:{_POST})e?s? (?:\w+ ){{0,5}}(?:afirma|asegura|sostiene|senala)(?:ba)?n?
    (?:articulo|noticia|texto|video|contenido)s? que (?:afirma|asegura|dice)n?
    (?:teoria|idea|creencia|afirmacion|version|acusacion|denuncia|sospecha|hipotesis) de que
    (?:{_POST})e?s? que (?:dice|avisa|alerta|advierte)n?
    eso (?:dice|afirma|asegura)n? (?:una?|el|la) (?:{_POST})
    segun (?:una?|el|la|est[ea]) (?:{_POST})
    (?:hay quien|quienes|algunos|muchos) (?:\w+ )?(?:cree|dice|afirma|asegura|sostiene)n?
    (?:conspiranoic|negacionist|antivacun)[oa]s (?:cree|dice|afirma|asegura|sostiene|repite)n
""")
_THE_MESSAGE = any_of("""
    (?:el|la|est[ea]|es[ea]|dich[oa]|tal) (?:mensaje|cadena|audio|video|foto|imagen|afirmacion)
    (?:el|la|est[ea]|es[ea]|dich[oa]|tal) (?:publicacion|noticia|historia|contenido|rumor|texto)
    se trata de|todo (?:es|era|fue)|nada de (?:eso|esto)
""")
_CITING = re.compile(rf"{ATTRIBUTION.pattern}|\b(?:reza|se lee|leer|escrib|tuite|mensaje|cadena)")
_RHETORICAL = any_of(
    "sabi(?:as?|an|ais)|sabes(?! si)|te has enterado|por que|viste|vieron|creer que"
)
_SUPPOSITION = any_of(r"""
    si (?:es|fuera|fuese|sera) (?:cierto|verdad)|no creo que|(?:invent|insinu)\w+ que
    (?:cre(?:yo|yeron|ido|ian?|iamos)|pens(?:o|aron|ado|aban?|abamos)) que
""")
_IF = re.compile(r"(?<!que )\bsi (?:\w+ )?$", re.IGNORECASE)
_THAT = re.compile(r"\bque (?:\w+ )?$")
_BUT = re.compile(r"\W+(?:pero(?! nadie)|aunque|sin embargo|cuando en realidad)\b")
_SAID_THAT = re.compile(
    r"\b(?:dijo|ha dicho|(?:afirm|asegur|declar)(?:o|ado)|sostuvo)\b[^.;:]{0,60}?\bque\b"
)


def denial(alignment: Alignment) -> int:
    """How many shared words one side negates while the other affirms them."""
    claim, article, keys = alignment.claim, alignment.article, alignment.keys
    own, other = (
        [shared for scope in scopes if (shared := [key for key in scope if key in keys])]
        for scopes in (
            claim.negations(Passage(0, len(claim.text))),
            article.negations(Passage(alignment.passage.start, alignment.stretch.end)),
        )
    )
    return max(_unanswered(own, other), _unanswered(other, own))


def _unanswered(scopes: list[list[str]], others: list[list[str]]) -> int:
    """A negation may enclose one that both sides have: "no ha dicho que no votará"."""
    answered = {key for scope in others for key in scope}
    telling = slice(1 if len(scopes) > len(others) else None)
    return max((len(set(s)) for s in scopes if answered.isdisjoint(s[telling])), default=0)


@dataclass(frozen=True, slots=True)
class _Cues:
    """The sentences of an article that may cast doubt on one claim, by number."""

    debunking: set[int]
    hearsay: set[int]
    reach: int
    """The claim counts as debunked in any sentence before this one, however far off."""


class Author:
    """The voice of one article."""

    def __init__(self, article: Reading, quotes: Sequence[Quote]) -> None:
        self._article = article
        self._quotes = quotes
        self._cues: dict[Reading, _Cues] = {}

    def keeps_a_distance(self, alignment: Alignment) -> bool:
        """Whether the author debunks the claim, asks about it, or gives it as someone else's."""
        quote = self._quote_around(alignment.stretch)
        if quote and quote.stance is Stance.AGREES:
            return False
        if alignment.claim not in self._cues:
            self._cues[alignment.claim] = self._find_cues(alignment.claim)
        cues, numbers = self._cues[alignment.claim], alignment.sentences
        return (
            numbers.start < cues.reach
            or not cues.debunking.isdisjoint(range(numbers.start - _BEFORE, numbers.stop + _AFTER))
            or not cues.hearsay.isdisjoint(range(numbers.start - _BEFORE, numbers.stop))
            or bool(_OPENS_WITH_NO.match(self._article.folded, alignment.passage.start))
            or bool(quote and _is_attributed(alignment, quote))
            or _is_reported(alignment)
            or _is_question(alignment)
        )

    def _quote_around(self, stretch: Passage) -> Quote | None:
        after = bisect_right(self._quotes, stretch.start, key=lambda quote: quote.start)
        quote = self._quotes[after - 1] if after else None
        return quote if quote and stretch.end <= quote.end else None

    def _find_cues(self, claim: Reading) -> _Cues:
        """A debunking word reaches far from a sentence on the same subject, or that refers back."""
        article = self._article
        debunking, hearsay = (self._sentences_with(cue, claim) for cue in (_DEBUNKING, _HEARSAY))
        reach = 0
        for number in debunking:
            sentence = article.sentences[number]
            weights = {word.key: word.weight for word in article.words_in(sentence)}
            shared = sum(weights[key] for key in weights if key in claim.places)
            if len(article.text) <= _MESSAGE_LENGTH or shared >= _SAME_SUBJECT * claim.weight:
                return _Cues(debunking, hearsay, len(article.sentences))
            if _THE_MESSAGE.search(article.folded, sentence.start, sentence.end):
                reach = max(reach, number)
        return _Cues(debunking, hearsay, reach)

    def _sentences_with(self, cue: re.Pattern[str], claim: Reading) -> set[int]:
        """Where a cue occurs, unless it is one of the claim's own words."""
        own = set(cue.findall(claim.folded))
        return {number for found, number in self._article.find(cue) if found not in own}


def _is_attributed(alignment: Alignment, quote: Quote) -> bool:
    folded, passage = alignment.article.folded, alignment.passage
    narration = f"{folded[passage.start : quote.start]} {folded[quote.end : passage.end]}"
    return quote.stance is Stance.DISAGREES or bool(_CITING.search(narration))


def _is_reported(alignment: Alignment) -> bool:
    article = alignment.article
    start, end = alignment.passage.start, alignment.stretch.start
    # Only its accent tells "sí" from "si".
    is_conditional = _IF.search(article.text, start, end) and not _IF.search(
        alignment.claim.text, 0, alignment.claim.words[0].start
    )
    if is_conditional or _SUPPOSITION.search(article.folded, start, end):
        return True
    # "Dicen que..., pero..."
    if _THAT.search(article.folded, start, end) and _BUT.match(
        article.folded, alignment.stretch.end
    ):
        return True
    # News reports what a named person said. A hoax credits its claim to "the experts".
    said = _SAID_THAT.search(article.folded, start, end)
    speaker = article.places_in(Passage(start, said.start())) if said else ()
    return any(article.is_inner_name(place) for place in speaker)


def _is_question(alignment: Alignment) -> bool:
    folded, stretch = alignment.article.folded, alignment.stretch
    if "?" in alignment.claim.text:
        return False
    before = folded[alignment.passage.start : stretch.end].rpartition("?")[2]
    asks = "¿" in before or folded.startswith("?", stretch.end)
    return asks and not _RHETORICAL.search(before)
