"""Whether a text can be assessed: it must be prose, in the model's language."""

import io
import lzma
import re
from functools import cache
from typing import Any

import numpy as np

from contrasta.document import Message
from contrasta.text.folding import LINK

_SAMPLE_LENGTH = 600
_MIN_WORDS = 3
_MIN_PROSE_SHARE = 0.3
_SHORT_TEXT_WORDS = 20
_LIKELY_RIVALS = {"en": 0.45, "pt": 0.6, "ca": 0.4, "fr": 0.4, "it": 0.2, "de": 0.4, "es": 0.4}
_UNLIKELY_RIVAL = 0.04
"""Each language's prior odds against the model's. A few words fit many languages by chance."""

_WORD = re.compile(r"(?<![#@\w])[^\W\d_]+")
_ONLY_SPANISH = frozenset(("el", "los", "las", "y", "sus", "fue", "más", "muy", "hay", "según"))
_SPANISH = _ONLY_SPANISH | {"la", "con", "del", "en", "un", "una", "su", "al", "es", "lo", "por"}
_NOT_SPANISH = frozenset(
    ("the", "of", "is", "et", "est", "il", "em", "um", "do", "não", "i", "els", "amb", "per", "di")
)
_PORTUGUESE = re.compile(
    r"[ãõçêôâà]|[ln]h|ss|[aeu]m\b|ou\b|\b(?:[dn]?[oa]s|d[oa]|o|na|[eé]|mais)\b"
)


def obstacle(text: str, language: str) -> Message | None:
    """Why a model for `language` cannot assess this text, if it cannot."""
    sample = _sample(text)
    if "/" in sample:
        sample = LINK.sub(" ", sample)
    words = _WORD.findall(sample)
    letters = sum(map(len, words))
    # Some scripts have no spaces, so that a sentence is one long word.
    too_few = len(words) < _MIN_WORDS and max(map(len, words), default=0) < 20
    mostly_signs = letters < _MIN_PROSE_SHARE * (len(sample) - sample.count(" "))
    if too_few or (mostly_signs and len(words) < _SHORT_TEXT_WORDS):
        return Message("no_prose")
    if language == "es" and _plainly_spanish(words):
        return None
    prose = " ".join(_without_names(words)).lower()
    ranking = dict(_identifier().rank(prose))
    odds = {code: p * _LIKELY_RIVALS.get(code, _UNLIKELY_RIVAL) for code, p in ranking.items()}
    # A language that the identifier does not know has to be taken on trust.
    odds[language] = ranking.get(language, 1.0)
    if language == "es" and not _PORTUGUESE.search(prose):
        odds["pt"] /= 4
    if len(prose.split()) < _MIN_WORDS:
        odds[language] *= 3
    found = max(odds, key=odds.__getitem__)
    if found == language:
        return None
    return Message("other_language", {"found": found, "expected": language})


def identify(text: str) -> str:
    """The code of a text's language, with the odds on Spanish, or "" if it holds no prose."""
    found = obstacle(text, "es")
    return str(found.values.get("found", "")) if found else "es"


def _sample(text: str) -> str:
    """A short text whole. Of a long one, three stretches, since one may be a quotation."""
    if len(text) <= _SAMPLE_LENGTH:
        return text
    size = _SAMPLE_LENGTH // 3
    starts = (0, len(text) // 3, 2 * len(text) // 3)
    return " ".join(text[start : start + size] for start in starts)


def _without_names(words: list[str]) -> list[str]:
    """Names say nothing about the language, unless nearly every word is written like one."""
    common = [word for word in words[1:] if not word[0].isupper()]
    if len(common) < len(words) / 8:
        return words
    opens_with_name = len(words) > 1 and words[0][0].isupper() and words[1][0].isupper()
    return common if opens_with_name else [words[0], *common]


def _plainly_spanish(words: list[str]) -> bool:
    """Settles most texts without the identifier, which takes half a second to load."""
    words = [words[0].lower(), *words[1:]]
    telling = sum(map(_SPANISH.__contains__, words))
    return (
        telling >= max(2, len(words) / 12)
        and not _ONLY_SPANISH.isdisjoint(words)
        and 4 * sum(map(_NOT_SPANISH.__contains__, words)) < telling
    )


@cache
def _identifier() -> Any:
    """Its own loader unpacks 68 MB into the temporary folder, which may be small or full."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    with np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes()))) as saved:
        return LanguageIdentifier(
            saved["ptc"],
            saved["pc"],
            saved["classes"].tolist(),
            saved["nextmove"].data,
            saved["out_feat"].tolist(),
            norm_probs=True,
            tk_row=saved["nextmove_row"].tolist(),
        )
