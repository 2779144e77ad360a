"""Who speaks and when: as the source gave it, or from the labels of a pasted transcript."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median

from contrasta.document import Claim, Document, Turn

_TIME = r"\d{1,2}(?::[0-5]\d){1,2}"
_WORD = r"[A-ZÁÉÍÓÚÑ][\w.'’-]{0,24}"
_PARTICLES = r"(?:(?:de|del|la|las|los|y) ){0,2}"
_ROLE = r" \([^\d()\n]{1,40}\)"
_NAME = rf"(?:(?:El|La) señora? )?{_WORD}(?: {_PARTICLES}(?:{_WORD}|\d\b)){{0,6}}(?:{_ROLE})?"
_LABEL = re.compile(
    rf"""
    (?: ^[ \t]{{0,8}} | (?<=[.!?…][ ]) (?=[\[(]\d|[A-ZÁÉÍÓÚÑ]{{3}}) )
    (?:
        (?: [\[(] (?P<bracketed>{_TIME}) [\])] | (?P<bare>{_TIME}) (?=\s) )
        [ \t]? [-–—]? \s{{0,4}}
    )?
    (?:
        (?:[-–—][ ]?)? (?P<speaker>(?-x:{_NAME}))
        (?: ,?[ ]{{1,3}} [\[(]? (?P<after>{_TIME}) [\])]? (?: : | [ ]*$ ) | : | \.[-—] )
        \s{{1,4}}
    )?
    """,
    re.VERBOSE | re.MULTILINE,
)
_DEBATE_TURNS = 3
_SPOKEN_WORDS = 6


def labels_in(text: str) -> list[Turn]:
    """The stretches that name a speaker or a time, if there are enough to make a transcript."""
    if text.count(":") + text.count(".-") + text.count(".—") < 2:
        return []
    labels = [
        Turn(*m.span(), m["speaker"] or "", m["bracketed"] or m["bare"] or m["after"] or "")
        for m in _LABEL.finditer(text)
        if m.lastindex
    ]
    if len(labels) < 2:
        return []
    # "URGENTE:" and "Fecha:" look the same, but are one word, come once or have little after them.
    counts = Counter(label.speaker for label in labels)
    sure = sum(bool(x.time) or " " in x.speaker or counts[x.speaker] > 1 for x in labels)
    words = median(len(turn.of(text).split()) for turn in _turns(labels, len(text)))
    is_talk = len(labels) >= _DEBATE_TURNS and words >= _SPOKEN_WORDS
    return labels if sure >= 2 or is_talk else []


def turns_of(document: Document) -> Sequence[Turn]:
    return document.article.turns or _turns(labels_in(document.text), len(document.text))


def is_debate(document: Document) -> bool:
    """Whether the floor changes hands, and more than once, among people and not headings."""
    turns = [turn for turn in turns_of(document) if turn.speaker]
    speakers = [speaker for speaker, _ in groupby(turn.speaker for turn in turns)]
    if len(speakers) < _DEBATE_TURNS:
        return False
    is_recorded = bool(document.article.turns) or any(turn.time for turn in turns)
    full_names = sum(" " in speaker and not speaker.isupper() for speaker in speakers)
    return is_recorded or len(set(speakers)) < len(speakers) or full_names >= 2


def attributed(claims: Iterable[Claim], turns: Sequence[Turn]) -> tuple[Claim, ...]:
    """Each claim with the speaker and the time of the turn in which it starts."""
    found = []
    for claim in claims:
        at = bisect_right(turns, claim.start, key=lambda turn: turn.start)
        turn = turns[at - 1] if at else Turn(0, 0)
        found.append(replace(claim, speaker=turn.speaker, time=turn.time))
    return tuple(found)


def _turns(labels: Sequence[Turn], length: int) -> list[Turn]:
    """A time stamp alone leaves the floor with whoever had it."""
    turns: list[Turn] = []
    for label, end in zip(labels, [*(label.start for label in labels[1:]), length], strict=False):
        speaker = label.speaker or (turns[-1].speaker if turns else "")
        turns.append(Turn(label.end, end, speaker, label.time))
    return turns
