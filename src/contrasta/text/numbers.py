"""Numbers as Spanish writes them, in figures or in words, brought to one spelling."""

import re

_UNITS = """
    cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince
    dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro
    veinticinco veintiseis veintisiete veintiocho veintinueve
"""
_TENS = "treinta cuarenta cincuenta sesenta setenta ochenta noventa"
_HUNDREDS = "dosc tresc cuatroc quin seisc setec ochoc novec"
_VALUES = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 3)},
    **{f"{s}ient{a}s": 100 * n for n, s in enumerate(_HUNDREDS.split(), 2) for a in "oa"},
    "cien": 100,
    "ciento": 100,
}
_SCALES = {"mil": 10**3, "millon": 10**6, "millones": 10**6}
NUMBER_WORDS = frozenset(_VALUES.keys() | _SCALES.keys())

FIGURE = (
    r"(?!0\D)\d{1,3}(?:[.,\xa0\u202f ]\d{3}){1,5}(?!\d)(?:[.,]\d{1,2})?|\d{1,18}(?:[.,']\d{1,9})?"
)
_GROUP_MARK = re.compile(r"(?<!^0)[.,\s](?=\d{3}(?!\d))")


def continues(last: str, gap: str, word: str) -> bool:
    """Whether `word` is more of the number that ends in `last`, as in "treinta y dos mil"."""
    if word in _SCALES:
        return gap.isspace()
    if word not in _VALUES:
        return False
    if gap.split() == ["y"]:
        return 30 <= _VALUES.get(last, 0) < 100
    return gap.isspace() and (last in _SCALES or _VALUES.get(last, 0) >= 100)


def spell(words: list[str]) -> str:
    """The figure for a run of folded words: "1.500", and "mil" "quinientos", give "1500"."""
    total = 0.0
    for word in words:
        if scale := _SCALES.get(word):
            total += (total % scale or 1) * scale - total % scale
        elif word in _VALUES:
            total += _VALUES[word]
        else:
            total += float(re.sub("[,']", ".", _GROUP_MARK.sub("", word)))
    return f"{total:.15g}"
