"""The little grammar that matching needs, read from the function words between content words."""

import re

from contrasta.evidence.reading import Reading
from contrasta.text.folding import any_of

_PAUSE = re.compile(r"[,.;:!?()\n]")
_ARTICLE = re.compile(r"\b(?:el|la|los|las|una?|unos|unas|sus?)\b|(?<=\bde)l\b|(?<=\ba)l\b")
_AUXILIARY = re.compile(r"\b(?:han?|habian?|haya|se|van? a|no|es|son|fue(?:ron)?|estan?|seran?) $")
_VERB_ENDING = re.compile(r"(?:ó|rán?|aron|eron)$")
_OBJECT = re.compile(r" (?:el|la|los|las|una?|al?|sus?)\b")
_LEAD_IN = 40


def _lead_in(alternatives: str) -> re.Pattern[str]:
    """A pattern for what comes just before a word, perhaps with an article between."""
    return re.compile(rf"{any_of(alternatives).pattern}(?:\s+(?:el|la|los|las|una?|sus?))?\s+$")


# Before the words of a claim, these make it a wish, a plan, a near miss or someone else's.
_REFRAMING = _lead_in(r"""
    (?:madre|padre|hij[oa]|herman[oa]|espos[oa]|mujer|marido|novi[oa]|abuel[oa]|asesora?)s? del?
    (?:pid(?:en?|io|ieron)|exig(?:en?|io)|propon(?:en?)|propuso|ojala)(?: que| al?)?
    (?:estudi|plante|rechaz|retir)(?:an?|o|aron|ado)|debat(?:en?|io|iran?)|impid(?:en?|io) que
    podrian?|casi|(?:dejar\w*|dejo|dejado) de
""")
_HELPING_VERB = _lead_in(r"pueden?|logr\w+|previsto|acab\w+ de|(?:vuelv|volv|emp[ie]+z)\w+ a")
_OPPOSITES = [
    (_lead_in(one), _lead_in(other))
    for one, other in (
        ("fuera del?", "en|dentro del?"),
        ("desde|a partir del?", "hasta"),
        ("antes del?", "despues del?|tras"),
        ("contra(?: del?)?", "favor del?"),
        ("mas(?: de)?", "menos(?: de)?"),
        ("tod[oa]s", r"(?:algun|vari|poc|much)[oa]s|dos|tres|\d+|(?:parte|lote|mitad) de"),
        ("al?", r"\w+[ai]d[oa]s? por"),
        (r"\d+", "una?"),
        (r"(?:sub|baj|aument)\w+ (?:al?|hasta)", r"(?:sub|baj|aument)\w+"),
    )
]


def link(reading: Reading, place: int, step: int) -> str:
    """The function words and punctuation between a word and its neighbour."""
    if not 0 <= place + step < len(reading.words):
        return "."
    one, other = sorted((reading.words[place], reading.words[place + step]))
    return reading.folded[one.end : other.start]


def particles(reading: Reading, place: int, step: int) -> list[str]:
    """A link without its articles, which change with the noun."""
    return _ARTICLE.sub(" ", link(reading, place, step)).split()


def adjoins(reading: Reading, place: int, step: int) -> bool:
    return not _PAUSE.search(link(reading, place, step))


def run(reading: Reading, place: int, step: int, among: set[int]) -> list[int]:
    """The places next to one, in one direction, that are among some and in the same clause."""
    places = []
    while place + step in among and adjoins(reading, place, step):
        place += step
        places.append(place)
    return places


def is_verb(reading: Reading, place: int) -> bool:
    """A guess from the word's ending and its neighbours. It takes in what follows "es" too."""
    return bool(
        _follows(_AUXILIARY, reading, place)
        or _VERB_ENDING.search(reading.spelling(place))
        or _OBJECT.match(reading.folded, reading.words[place].end)
    )


def is_infinitive(reading: Reading, place: int) -> bool:
    return reading.spelling(place).endswith(("ar", "er", "ir")) and not reading.is_name(place)


def is_subordinate(reading: Reading, infinitive: int) -> bool:
    """True of "amenaza con cerrar", and not of "acaba de cerrar" or "decidió en secreto cerrar"."""
    return (
        particles(reading, infinitive, -1) in ([], ["a"], ["con"], ["de"])
        and not _follows(_HELPING_VERB, reading, infinitive)
        and {"en", "para", "por"}.isdisjoint(particles(reading, infinitive - 1, -1))
    )


def is_reframed(reading: Reading, place: int) -> bool:
    return _follows(_REFRAMING, reading, place) and not reading.words[place].is_number


def are_opposed(claim: Reading, own: int, article: Reading, place: int) -> bool:
    """Whether one word comes in opposite ways: "en farmacias" and "fuera de farmacias"."""
    return any(
        _follows(one, claim, own)
        and _follows(other, article, place)
        and not (_follows(other, claim, own) or _follows(one, article, place))
        for pair in _OPPOSITES
        for one, other in (pair, pair[::-1])
    )


def _follows(pattern: re.Pattern[str], reading: Reading, place: int) -> bool:
    start = reading.words[place].start
    return bool(pattern.search(reading.folded, max(0, start - _LEAD_IN), start))
