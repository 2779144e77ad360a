"""What to do next with an article: the questions it leaves open and the sentences to verify."""

import re
from bisect import bisect_right
from collections import defaultdict

from contrasta.document import (
    Claim,
    Document,
    PartLabel,
    Passage,
    Question,
    Relation,
    Ruling,
    Sentence,
    Span,
    Wording,
)
from contrasta.structure.turns import attributed, turns_of

_OPENING = (PartLabel.HEADLINE, PartLabel.SUBTITLE, PartLabel.LEAD)
_SENTENCES_TO_CHECK = 3
_DOUBT = {Wording.RELIABLE: 0.0, Wording.PARTIAL: 0.5, Wording.UNRELIABLE: 1.0}
_FIGURE = re.compile(r"\d|\b(?:mil|mill[oó]n|millones|por ciento|doble|mitad)\b")


def unanswered(document: Document) -> tuple[Question, ...]:
    """The questions that neither the lead nor the titles above it answer."""
    answered = {span.label for span in document.spans if span.part in _OPENING}
    return tuple(question for question in Question if question not in answered)


def claims_in(document: Document) -> tuple[Claim, ...]:
    """For a model with no claim finder: sentences with spans, by prominence, doubt and figures."""
    starts = [sentence.start for sentence in document.sentences]
    spans: dict[Sentence, list[Span]] = defaultdict(list)
    for span in document.spans:
        spans[document.sentences[bisect_right(starts, span.start) - 1]].append(span)
    claims = (
        Claim(sentence.start, sentence.end, _worth(sentence.of(document.text), found))
        for sentence, found in spans.items()
    )
    return attributed(
        (claim for claim in claims if claim.score), turns_of(document) if spans else ()
    )


def worth_checking(document: Document) -> tuple[Passage, ...]:
    """The few claims to verify first. One that repeats a hoax leads."""
    hoaxes = [
        match
        for match in document.matches
        if match.relation is Relation.REPEATS and match.fact_check.veracity is Ruling.FALSE
    ]
    ranked = sorted(document.claims, key=lambda c: (not any(map(c.overlaps, hoaxes)), -c.score))
    return tuple(Passage(claim.start, claim.end) for claim in ranked[:_SENTENCES_TO_CHECK])


def _worth(sentence: str, spans: list[Span]) -> float:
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
