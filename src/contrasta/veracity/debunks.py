"""A debunk borrows the words of its hoax, so style judges it by the words that are its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from contrasta.document import Document, Message, Passage, Reason, Verdict, VerdictLabel
from contrasta.model.rebuttal import rebuts
from contrasta.phases import Judge
from contrasta.structure.quotes import quoted_passages
from contrasta.text.folding import blanked
from contrasta.text.sentences import sentences_of
from contrasta.veracity.scale import abstaining, shift

_CLAUSE = re.compile(r"(?<![^\n])\W{0,3}\w+,\s(?![^:]*\bn[oi]\b)|\S.*?(?::\s|$)", re.DOTALL)
"""An opening word such as "No," stands alone, unless the clause goes on to negate something."""
_EDGE = 300
"""A debunk says that it is one within so many characters of its start or of its end."""
_DEBUNK = 0.5
"""The lowest probability that rebutting something can bring a text down to."""


@dataclass(frozen=True, slots=True)
class DebunkJudge:
    """A text that rebuts is as suspect as the rest of it, so a denial in front clears no hoax."""

    style: Judge

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        verdicts = self.style(documents)
        suspects = (i for i, v in enumerate(verdicts) if v.label is VerdictLabel.LIKELY_FAKE)
        debunks = {i: found for i in suspects if (found := _as_debunk(documents[i]))}
        rests = self.style([remainder for _, remainder in debunks.values()])
        for (i, (rebuttals, _)), rest in zip(debunks.items(), rests, strict=True):
            if rest.label is not VerdictLabel.LIKELY_FAKE:
                before = verdicts[i].p_fake or 0.0
                after = min(before, max(rest.p_fake or 0.0, _DEBUNK))
                why = Reason(Message("style_rebuts"), shift(before, after), tuple(rebuttals[:2]))
                verdicts[i] = abstaining(after, why, verdicts[i].reasons)
        return verdicts


def _as_debunk(document: Document) -> tuple[list[Passage], Document] | None:
    """The clauses in which the author, and not someone quoted, rebuts something, and the rest."""
    text = document.text
    if len(text) > 2 * _EDGE and not any(map(_has_rebuttal, (text[:_EDGE], text[-_EDGE:]))):
        return None
    sentences = document.sentences or sentences_of(text)
    narration = blanked(text, list(quoted_passages(text, sentences)))
    clauses = (clause for sentence in sentences for clause in _clauses(text, sentence))
    rebuttals = [clause for clause in clauses if rebuts(clause.of(narration))]
    return (rebuttals, _reduced(document, blanked(narration, rebuttals))) if rebuttals else None


def _has_rebuttal(text: str) -> bool:
    return any(rebuts(c.of(text)) for s in sentences_of(text) for c in _clauses(text, s))


def _reduced(document: Document, text: str) -> Document:
    """The document with that text, in which some of its own is blank."""
    left = [i for i, s in enumerate(document.sentences) if any(map(str.isalpha, s.of(text)))]
    return replace(
        document,
        text=text,
        sentences=tuple(document.sentences[i] for i in left),
        vectors=tuple(document.vectors[i] for i in left if document.vectors),
        parts=(),
    )


def _clauses(text: str, sentence: Passage) -> Iterator[Passage]:
    return (Passage(*m.span()) for m in _CLAUSE.finditer(text, sentence.start, sentence.end))
