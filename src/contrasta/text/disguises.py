"""A text without what hides its words from a search: odd letters, entities and mojibake."""

import re

from contrasta.text.folding import LINK
from contrasta.text.terms import words_of

_UNUSUAL = re.compile(r"[^\s!-%'-~¡¿«»“”‘’…–—€ºªáéíóúüñÁÉÍÓÚÜÑ]")
_FOR_LETTERS = str.maketrans("013457@$", "oieastas")
_OTHER_LETTERS = re.compile(r"(?:[^\W\d\x00-\u017f]|[🅐-🆉])+")
_STRAY_MARKS = re.compile(r"[\u0300-\u036f]+")
_MIXED_WORD = re.compile(r"(?<![\w@$])(?=[^\W\d]*+[\d@$])[\w@$]++(?!\.\w)")
# Codes such as 5G, H1N1, covid19 and 100km have too few letters, or their digits all at one end.
_DIGIT_FOR_LETTER = re.compile(
    r"(?=(?:[013457@$]{0,2}[^\W\d_]){3})(?=.*[^\W\d][013457@$]{1,2}[^\W\d]|\D{4,}[034@]$)[^2689_]+"
)
_HANDLE = re.compile(r"(?<!\w)@\w+")
_CHAT_STYLE = re.compile(r"(?<![\w*~])[*_~]{1,3}(?=\S)([^*_~]+)(?<=\S)[*_~]{1,3}(?!\w)")
_UPPER, _LOWER = "[A-ZÁÉÍÓÚÜÑ]", "[a-záéíóúüñ]"
_SPELT_OUT = re.compile(
    rf"\b(?:{_UPPER}([-.·* ]){_UPPER}(?:\1{_UPPER}){{3,}}"
    rf"|[^\W\d_]([-.·* ]){_LOWER}(?:\2{_LOWER}){{3,}})\b"
)


def unmask(text: str) -> str:
    """The words as a reader takes them, on one line and without links or handles.

    Its length may change, so unmask each passage apart to keep the offsets of a longer text.
    """
    if _UNUSUAL.search(text):
        import disarm
        import ftfy

        text = disarm.strip_format(ftfy.fix_text(text, unescape_html=True, normalization="NFKC"))
        text = _OTHER_LETTERS.sub(lambda letters: disarm.normalize_confusables(letters[0]), text)
        text = _STRAY_MARKS.sub("", text)
    text = _HANDLE.sub(" ", LINK.sub(" ", text))
    text = _CHAT_STYLE.sub(r"\1", text)
    text = _SPELT_OUT.sub(lambda letters: letters[0][::2], text)
    return " ".join(_without_digits_for_letters(text).split())


def _without_digits_for_letters(text: str) -> str:
    """Short words such as "l4" and "n0" could be codes, unless a longer word is disguised too."""
    if not any(map(_DIGIT_FOR_LETTER.fullmatch, _MIXED_WORD.findall(text))):
        return text
    return _MIXED_WORD.sub(_in_letters, text)


def _in_letters(word: re.Match[str]) -> str:
    plain = word[0].translate(_FOR_LETTERS)
    is_slight = any(map(str.isalpha, word[0])) and not words_of(plain)
    if not (is_slight or _DIGIT_FOR_LETTER.fullmatch(word[0])):
        return word[0]
    return plain.upper() if word[0].isupper() else plain
