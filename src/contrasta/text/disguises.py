"""A text without what hides its words from a search: odd letters, entities and mojibake."""

import re

from contrasta.text.folding import LINK

_UNUSUAL = re.compile(r"[^\s!-%'-~¡¿«»“”‘’…–—€ºªáéíóúüñÁÉÍÓÚÜÑ]")
_FOR_LETTERS = str.maketrans("013457@$", "oieastas")
_OTHER_LETTERS = re.compile(r"[^\W\d\x00-\u017f]+")
_STRAY_MARKS = re.compile(r"[\u0300-\u036f]+")
_MIXED_WORD = re.compile(r"(?<![\w@$])(?=[^\W\d]*+[\d@$])[\w@$]++(?!\.\w)")
# Codes such as 5G, H1N1, covid19 and 100km have too few letters, or their digits all at one end.
_DIGIT_FOR_LETTER = re.compile(
    r"(?=(?:[013457@$]{0,2}[^\W\d_]){3})(?=.*[^\W\d][013457@$]{1,2}[^\W\d]|\D{4,}[034@]$)[^2689_]+"
)
_HANDLE = re.compile(r"(?<!\w)@\w+")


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
    return " ".join(_MIXED_WORD.sub(_in_letters, text).split())


def _in_letters(word: re.Match[str]) -> str:
    if not _DIGIT_FOR_LETTER.fullmatch(word[0]):
        return word[0]
    plain = word[0].translate(_FOR_LETTERS)
    return plain.upper() if word[0].isupper() else plain
