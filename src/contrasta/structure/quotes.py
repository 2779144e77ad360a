"""Quoted speech, and where the author stands on it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from contrasta.document import Passage, Quote, Sentence, Stance
from contrasta.model.rebuttal import rebuts
from contrasta.structure.lexicon import ENDORSEMENT
from contrasta.text.folding import blanked, fold

_MIN_WORDS = 4
"""Fewer words in quotation marks are a title, a nickname or a scare quote."""

# A quotation that is never closed runs to the end of its paragraph.
_MARKED = re.compile(r'«[^«»]*»?|“[^“”"]*[”"]?|(?<!\w)"[^"”]*["”]?')
_SPEECH = re.compile(r"(?:[—–―]\s?|-(?=[¿¡A-ZÁÉÍÓÚ])|R\s?[.:]-?\s|Respuesta\s?[.:]\s)(?=\S)")


def find_quotes(text: str, sentences: Sequence[Sentence]) -> tuple[Quote, ...]:
    passages = list(quoted_passages(text, sentences))
    if not passages:
        return ()
    narration = fold(blanked(text, passages))

    quotes = []
    first = 0
    for passage, after in zip(passages, [*passages[1:], None], strict=True):
        while sentences[first].end <= passage.start:
            first += 1
        last = first
        while sentences[last].end < passage.end:
            last += 1
        # The author's comment may come in the next sentence, unless that quotes someone else.
        if last + 1 < len(sentences) and (after is None or after.start >= sentences[last + 1].end):
            last += 1
        comment = narration[sentences[first].start : sentences[last].end]
        quotes.append(Quote(passage.start, passage.end, _stance(comment)))
    return tuple(quotes)


def quoted_passages(text: str, sentences: Sequence[Sentence]) -> Iterator[Passage]:
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        paragraph = list(group)
        start, end = paragraph[0].start, paragraph[-1].end
        if speech := _SPEECH.match(text, start, end):
            yield Passage(speech.end(), end)
            continue
        for match in _MARKED.finditer(text, start, end):
            if len(match.group().split()) >= _MIN_WORDS:
                yield Passage(match.start(), match.start() + len(match.group().rstrip()))


def _stance(comment: str) -> Stance:
    if rebuts(comment):
        return Stance.DISAGREES
    return Stance.AGREES if ENDORSEMENT.search(comment) else Stance.UNKNOWN
