"""The FLARES corpus: sentences with 5W1H spans and their wording, and its span metric."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from contrasta.document import Question, Span, Wording
from contrasta.errors import InputError
from contrasta.readers.source import open_source

_WORDINGS = {
    "confiable": Wording.RELIABLE,
    "semiconfiable": Wording.PARTIAL,
    "no confiable": Wording.UNRELIABLE,
}


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    text: str
    spans: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Split:
    """`train` fits weights, `dev` makes choices and `test` is only ever reported."""

    train: list[TaggedSentence]
    dev: list[TaggedSentence]
    test: list[TaggedSentence]


def read_flares(path: Path) -> list[TaggedSentence]:
    """Read a FLARES file of either subtask: a row per sentence, or a row per span."""
    spans: dict[str, set[Span]] = {}
    with open_source(path) as source:
        lines = list(source.lines())
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            spans.setdefault(row["Text"], set()).update(
                Span(
                    tag["Tag_Start"],
                    tag["Tag_End"],
                    Question(tag["5W1H_Label"]),
                    wording=_WORDINGS[tag["Reliability_Label"]],
                )
                for tag in row.get("Tags", [row])
            )
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}, line {number}: not a FLARES row ({error})") from error
    return [TaggedSentence(text, _without_overlaps(found)) for text, found in spans.items()]


def _without_overlaps(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Rows that repeat a sentence may tag it differently; the earliest, longest span stays."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label, span.wording)):
        if not kept or not kept[-1].overlaps(span):
            kept.append(span)
    return tuple(kept)


def split(sentences: Iterable[TaggedSentence]) -> Split:
    """Split 78/7/15 by a hash of the text, so a sentence never changes side."""
    parts = Split([], [], [])
    for sentence in sentences:
        bucket = int(hashlib.sha256(sentence.text.encode()).hexdigest(), 16) % 100
        (parts.test if bucket < 15 else parts.dev if bucket < 22 else parts.train).append(sentence)
    return parts


def span_credit(gold: Sequence[Span], predicted: Sequence[Span]) -> float:
    """One sentence's spans matched one to one: 1 for each exact match, 0.5 for each overlap."""
    exact = {(span.start, span.end, span.label) for span in gold}
    exact &= {(span.start, span.end, span.label) for span in predicted}
    left = [span for span in gold if (span.start, span.end, span.label) not in exact]
    credit = float(len(exact))
    for span in predicted:
        if (span.start, span.end, span.label) in exact:
            continue
        partner = next((g for g in left if g.label == span.label and g.overlaps(span)), None)
        if partner is not None:
            left.remove(partner)
            credit += 0.5
    return credit
