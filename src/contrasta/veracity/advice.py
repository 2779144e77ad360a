"""What to do next with an article: the questions it leaves open and the sentences to verify."""

import re
from bisect import bisect_right
from collections import defaultdict

from contrasta.document import (
    Document,
    PartLabel,
    Passage,
    Question,
    Relation,
    Span,
    Veracity,
    Wording,
)

_OPENING = (PartLabel.HEADLINE, PartLabel.SUBTITLE, PartLabel.LEAD)
_SENTENCES_TO_CHECK = 3
_DOUBT = {Wording.RELIABLE: 0.0, Wording.PARTIAL: 0.5, Wording.UNRELIABLE: 1.0}
_FIGURE = re.compile(r"\d|\b(?:mil|mill[oó]n|millones|por ciento|doble|mitad)\b")


def unanswered(document: Document) -> tuple[Question, ...]:
    """The questions that neither the lead nor the titles above it answer."""
    answered = {span.label for span in document.spans if span.part in _OPENING}
    return tuple(question for question in Question if question not in answered)


def worth_checking(document: Document) -> tuple[Passage, ...]:
    """Sentences that assert something and are prominent, doubtfully worded or full of figures."""
    starts = [sentence.start for sentence in document.sentences]
    spans: dict[int, list[Span]] = defaultdict(list)
    for span in document.spans:
        spans[bisect_right(starts, span.start) - 1].append(span)
    repeats = {
        bisect_right(starts, match.start) - 1
        for match in document.matches
        if match.relation is Relation.REPEATS
    }
    scores = {
        index: _worth(document.sentences[index].of(document.text), found, index in repeats)
        for index, found in spans.items()
    }
    best = sorted((index for index in scores if scores[index] > 0), key=lambda i: -scores[i])
    chosen = (document.sentences[index] for index in best[:_SENTENCES_TO_CHECK])
    return tuple(Passage(sentence.start, sentence.end) for sentence in chosen)


def _worth(sentence: str, spans: list[Span], repeats: bool) -> float:
    if repeats and any(span.veracity is Veracity.FALSE for span in spans):
        return 10.0
    questions = {span.label for span in spans}
    asserts = Question.WHAT in questions or len(questions) > 1
    if not asserts or sentence.endswith("?") or len(sentence.split()) < 5:
        return 0.0
    return (
        0.25 * len(questions)
        + min(2.0, sum(_DOUBT[span.wording] for span in spans))
        + (spans[0].part in _OPENING)
        + 0.75 * bool(_FIGURE.search(sentence))
    )
