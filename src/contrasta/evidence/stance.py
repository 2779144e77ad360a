"""Whether an article stands behind a claim that it contains, or only reports or denies it."""

import re
from collections.abc import Sequence

from contrasta.document import Passage, Quote, Stance
from contrasta.evidence.alignment import Alignment
from contrasta.evidence.reading import Reading
from contrasta.structure.lexicon import ATTRIBUTION, DEBUNKING, any_of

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
    verificador\w*|fact-?check\w*|no te (?:lo creas|dejes enganar)|no (?:lo )?compartas|fotomontaje
    (?:no|ni) tienen? (?:ningun[ao]? )?(?:base|fundamento|sustento)|se lo invent\w+
    (?:es|era|son) (?:\w+ )?inventad[oa]s?|ningun estudio|no existe (?:tal|ningun[ao]?)
    (?<=¡)mentira|mentira(?=[.!])|se equivocan?|(?:la|una|esta) estafa|phishing
    (?:no|ni) (?:contempla|recoge|figura|consta|menciona)n?|no dice nada (?:parecido|de eso)
""")
_DEBUNKING = re.compile(f"{DEBUNKING.pattern}|{_MORE_DEBUNKING.pattern}")
_OPENS_WITH_NO = re.compile(r"(?:@\w+|\W)*+no[,.] ")
_HEARSAY = any_of(r"""
    supuest\w+|presuntamente|rumor(?:es)?|que circulan?|viral(?:es|iz\w+)|que sabemos|atribuid[oa]
    circula(?:n|do|ndo|ba|ron)? (?:\w+ ){0,3}(?:redes|whatsapp|facebook|telegram|internet|que)
    (?:mensaje|cadena|publicacion|contenido|tuit|audio) viral
    (?:mensaje|cadena|publicacion|tuit|audio)e?s? (?:\w+ ){0,5}(?:afirma|asegura|sostiene)(?:ba)?n?
    (?:articulo|noticia|texto|video|contenido)s? que (?:afirma|asegura|dice)n?
    (?:teoria|idea|creencia|afirmacion) de que
    segun (?:una?|el|la|est[ea]) (?:mensaje|cadena|publicacion|tuit|audio)
    (?:hay quien|quienes|algunos|muchos) (?:\w+ )?(?:cree|dice|afirma|asegura|sostiene)n?
""")
_THE_MESSAGE = any_of("""
    (?:el|la|est[ea]|es[ea]|dich[oa]|tal) (?:mensaje|cadena|audio|video|foto|imagen|afirmacion|rumor)
    (?:el|la|est[ea]|es[ea]|dich[oa]|tal) (?:publicacion|noticia|informacion|historia|contenido)
    se trata de|todo (?:es|era|fue)|nada de (?:eso|esto)
""")
_CITING = re.compile(rf"{ATTRIBUTION.pattern}|\b(?:reza|se lee|leer|escrib|tuite|mensaje|cadena)")
_QUESTION = re.compile(r"¿(?!\W*(?:y )?(?:sabias?|sabian|sabes|sabiais|te has enterado|por que)\b)")
_SUPPOSITION = any_of("si (?:es cierto|es verdad|fuera cierto|fuese cierto) que|no creo que")
_SAID_THAT = re.compile(
    r"\b(?:dijo|ha dicho|(?:afirm|asegur|declar)(?:o|ado)|sostuvo)\b[^.;:]{0,60}?\bque\b"
)


def denial(alignment: Alignment) -> int:
    """How many shared words one side negates while the other affirms them."""
    keys = alignment.keys
    own = alignment.claim.negations(Passage(0, len(alignment.claim.text)))
    other = alignment.article.negations(Passage(alignment.passage.start, alignment.stretch.end))
    return max(_unanswered(own, other, keys), _unanswered(other, own, keys))


def _unanswered(scopes: list[list[str]], others: list[list[str]], shared: set[str]) -> int:
    answered = {key for scope in others for key in scope}
    return max((len(shared & set(s)) for s in scopes if answered.isdisjoint(s)), default=0)


def keeps_its_distance(alignment: Alignment, quotes: Sequence[Quote]) -> bool:
    """Whether the article debunks the claim, asks about it, or gives it as someone else's."""
    stretch = alignment.stretch
    quote = next((q for q in quotes if q.start <= stretch.start and stretch.end <= q.end), None)
    if quote and quote.stance is Stance.AGREES:
        return False
    return (
        _debunks(alignment)
        or bool(quote and _is_attributed(alignment, quote))
        or _is_hearsay(alignment)
        or _is_question(alignment)
    )


def _debunks(alignment: Alignment) -> bool:
    """A debunking word counts near the claim, or further off in a sentence that refers to it."""
    article, numbers = alignment.article, alignment.sentences
    if _OPENS_WITH_NO.match(article.folded, alignment.passage.start):
        return True
    near = range(numbers.start - _BEFORE, numbers.stop + _AFTER)
    for number in _sentences_with(_DEBUNKING, article, alignment.claim):
        sentence = article.sentences[number]
        keys = {word.key: word.weight for word in article.words_in(sentence)}
        shared = sum(keys[key] for key in keys.keys() & alignment.claim.places.keys())
        if (
            number in near
            or len(article.text) <= _MESSAGE_LENGTH
            or shared >= _SAME_SUBJECT * alignment.claim.weight
            or (number > numbers.start and _THE_MESSAGE.search(sentence.of(article.folded)))
        ):
            return True
    return False


def _sentences_with(cue: re.Pattern[str], article: Reading, claim: Reading) -> list[int]:
    """Where a cue occurs, unless it is one of the claim's own words."""
    own = set(cue.findall(claim.folded))
    return [number for found, number in article.find(cue) if found not in own]


def _is_attributed(alignment: Alignment, quote: Quote) -> bool:
    folded, passage = alignment.article.folded, alignment.passage
    narration = f"{folded[passage.start : quote.start]} {folded[quote.end : passage.end]}"
    return quote.stance is Stance.DISAGREES or bool(_CITING.search(narration))


def _is_hearsay(alignment: Alignment) -> bool:
    article, numbers = alignment.article, alignment.sentences
    near = range(numbers.start - _BEFORE, numbers.stop)
    if any(number in near for number in _sentences_with(_HEARSAY, article, alignment.claim)):
        return True
    start, end = alignment.passage.start, alignment.stretch.start
    if _SUPPOSITION.search(article.folded, start, end):
        return True
    # News reports what a named person said. A hoax credits its claim to "the experts".
    said = _SAID_THAT.search(article.folded, start, end)
    speaker = article.places_in(Passage(start, said.start())) if said else ()
    return any(article.is_inner_name(place) for place in speaker)


def _is_question(alignment: Alignment) -> bool:
    folded, stretch = alignment.article.folded, alignment.stretch
    if "?" in alignment.claim.text:
        return False
    opening = _QUESTION.search(folded, alignment.passage.start, stretch.start)
    return opening is not None and "?" not in folded[opening.end() : stretch.end]
