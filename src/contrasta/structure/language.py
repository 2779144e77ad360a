"""Whether a text can be assessed: it must be prose, in the model's language."""

import re

import pycld2

from contrasta.document import Message
from contrasta.structure.lexicon import LINK

_SAMPLE_LENGTH = 600
_MIN_WORDS = 3
_MIN_PROSE_SHARE = 0.3
_MIN_LANGUAGE_PERCENT = 30
_SHORT_TEXT_WORDS = 25

_WORD = re.compile(r"(?<![#@\w])[^\W\d_]+")
# Words and signs that neither English, Portuguese, French nor Italian use.
_ONLY_SPANISH = re.compile(
    r"[¿¡ñ]|ción\b|\b(?:el|los|las|y|con|del|por|sus|tras|pero|muy|más|hay|sin|según|fue)\b"
)
_NOT_SPANISH = re.compile(r"[ãõçàèòêô]|\b(?:the|of|is|em|um|uma|com|não|amb|els|per|di|che)\b")


def obstacle(text: str, language: str) -> Message | None:
    """Why a model for `language` cannot assess this text, if it cannot."""
    sample = LINK.sub(" ", _sample(text))
    words = _WORD.findall(sample)
    # Names say nothing about the language, unless every word is written like one.
    common = [word for word in words if word[0].islower()]
    if len(common) < len(words) / 5:
        common = words
    found, share = _identify(" ".join(common).lower(), language)
    if found and share < _MIN_LANGUAGE_PERCENT and not _plainly_spanish(sample, words, language):
        return Message("other_language", {"found": found, "expected": language})
    letters = sum(map(len, words))
    too_few = len(words) < _MIN_WORDS and not (share and letters > 20)  # some scripts lack spaces
    if too_few or letters < _MIN_PROSE_SHARE * len("".join(sample.split())):
        return Message("no_prose")
    return None


def _sample(text: str) -> str:
    """A short text whole. Of a long one, three stretches, since one may be a quotation."""
    if len(text) <= _SAMPLE_LENGTH:
        return text
    size = _SAMPLE_LENGTH // 3
    starts = (0, len(text) // 3, 2 * len(text) // 3)
    return " ".join(text[start : start + size] for start in starts)


def _identify(words: str, language: str) -> tuple[str, int]:
    """The main language (empty if in doubt), and the percentage that is in `language`."""
    reliable, _, languages = pycld2.detect(words, isPlainText=True)
    share = sum(percent for _, code, percent, _ in languages if code == language)
    return languages[0][1] if reliable else "", share


def _plainly_spanish(sample: str, words: list[str], language: str) -> bool:
    """The identifier takes some short Spanish texts for Galician, Portuguese or English."""
    if language != "es" or len(words) > _SHORT_TEXT_WORDS:
        return False
    lowered = sample.lower()
    return len(_ONLY_SPANISH.findall(lowered)) > len(_NOT_SPANISH.findall(lowered))
