"""A debunk borrows the words of its hoax, so style judges it by the words that are its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from contrasta.document import Document, Message, Passage, Reason, Verdict, VerdictLabel
from contrasta.model.rebuttal import rebuts
from contrasta.phases import Judge
from contrasta.structure.quotes import find_quotes
from contrasta.text.folding import blanked
from contrasta.text.sentences import sentences_of
from contrasta.veracity.scale import abstaining, shift

_CLAUSE = re.compile(r"(?<![^\n])\W{0,3}\w+,\s(?![^:]*\bn[oi]\b)|\S.*?(?::\s|$)", re.DOTALL)
"""An opening word such as "No," stands alone, unless the clause goes on to negate something."""
_DEBUNK = 0.5
"""The lowest probability that rebutting something can bring a text down to."""


@dataclass(frozen=True, slots=True)
class DebunkJudge:
    """A text that rebuts is as suspect as the rest of it, so a denial in front clears no hoax."""

    style: Judge

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        verdicts = self.style(documents)
        debunks = {
            i: rebuttals
            for i, verdict in enumerate(verdicts)
            if verdict.label is VerdictLabel.LIKELY_FAKE
            and (rebuttals := _rebuttals_in(documents[i]))
        }
        rests = self.style([_remainder(documents[i], found) for i, found in debunks.items()])
        for (i, rebuttals), rest in zip(debunks.items(), rests, strict=True):
            if rest.label is not VerdictLabel.LIKELY_FAKE:
                before = verdicts[i].p_fake or 0.0
                after = min(before, max(rest.p_fake or 0.0, _DEBUNK))
                why = Reason(Message("style_rebuts"), shift(before, after), tuple(rebuttals[:2]))
                verdicts[i] = abstaining(after, why, verdicts[i].reasons)
        return verdicts


def _rebuttals_in(document: Document) -> list[Passage]:
    """The clauses in which the author, and not someone quoted, rebuts something."""
    sentences = document.sentences or sentences_of(document.text)
    narration = blanked(document.text, find_quotes(document.text, sentences))
    clauses = (clause for sentence in sentences for clause in _clauses(document.text, sentence))
    return [clause for clause in clauses if rebuts(clause.of(narration))]


def _remainder(document: Document, rebuttals: list[Passage]) -> Document:
    """The document without them and without what it quotes."""
    sentences = document.sentences or sentences_of(document.text)
    text = blanked(document.text, [*rebuttals, *find_quotes(document.text, sentences)])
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
