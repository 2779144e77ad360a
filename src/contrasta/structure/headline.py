"""Whether the first line of a plain text is a headline. A message has none, and gets none."""

from collections.abc import Sequence

from contrasta.document import Sentence
from contrasta.text.folding import EMOJI, LINK, any_of, fold

_HEADLINE_WORDS = range(3, 31)
_MIN_ARTICLE_WORDS = 15
_SALUTATION = any_of("""
    hola|buen[oa]s (?:dias|tardes|noches)|buen dia|querid[oa]s?|estimad[oa]s?|saludos|oye|oigan
    reenviado|reenvio|por favor|chic[oa]s|amig[oa]s|familia,|gente,|me (?:acaban? de|lo|han?)|os|les
""")


def opens_with_headline(text: str, sentences: Sequence[Sentence]) -> bool:
    first = [sentence for sentence in sentences[:3] if sentence.paragraph == 0]
    if len(first) in (len(sentences), 3):
        return False
    line = text[first[0].start : first[-1].end]
    rest = text[first[-1].end :].split(maxsplit=_MIN_ARTICLE_WORDS)
    return (
        len(line.split()) in _HEADLINE_WORDS
        and len(rest) >= min(_MIN_ARTICLE_WORDS, len(line.split()) + 1)
        and not line.endswith((".", ",", ":", ";", "…", "!!", "*"))
        and not line[0].islower()
        and not (EMOJI.search(line) or LINK.search(line))
        and not _SALUTATION.match(fold(line).lstrip("¡[*"))
    )
