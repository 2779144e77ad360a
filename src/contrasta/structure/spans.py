"""Phase 2: the answers to the six questions, each with its wording."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from contrasta.document import Document, PartLabel, Span, Wording
from contrasta.model.encoder import Encoder, Tagged
from contrasta.model.tagging import TAG_COUNT, best_tags, tagged_runs
from contrasta.structure.edges import tidied

_WORDINGS = tuple(Wording)
_OPENING_COSTS = np.arange(TAG_COUNT, dtype=np.float32) % 2
"""A point off each tag that opens a span, as the encoder alone cuts spans into too many pieces."""


class SpanExtractor:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        texts = [s.of(document.text) for document in documents for s in document.sentences]
        readings = self._encoder.read(texts)
        found, unplaced = spans_in(readings), iter(readings)
        extracted = []
        for document in documents:
            own = list(islice(unplaced, len(document.sentences)))
            vectors, gists = tuple(r.vector for r in own), tuple(r.gist for r in own)
            spans = tuple(_placed(document, found))
            extracted.append(replace(document, spans=spans, vectors=vectors, gists=gists))
        return extracted

    def wording_of(self, text: str, spans: Sequence[Span]) -> list[Wording]:
        """The wording of spans that are already marked in one sentence."""
        return wording_in(self._encoder.read([text])[0], spans)


def spans_in(readings: Sequence[Tagged]) -> Iterator[list[Span]]:
    """The spans of each sentence, with offsets that count from its start."""
    decoded = best_tags([reading.scores[:, :TAG_COUNT] - _OPENING_COSTS for reading in readings])
    for reading, tags in zip(readings, decoded, strict=True):
        words = reading.words.tolist()
        yield [
            Span(words[first][0], words[last - 1][1], label, wording=_wording(reading, first, last))
            for label, first, last in tagged_runs(tags)
        ]


def wording_in(reading: Tagged, spans: Sequence[Span]) -> list[Wording]:
    starts, ends = reading.words.T
    return [
        _wording(reading, int(ends.searchsorted(s.start, "right")), int(starts.searchsorted(s.end)))
        for s in spans
    ]


def _wording(reading: Tagged, first: int, last: int) -> Wording:
    return _WORDINGS[int(reading.scores[first:last, TAG_COUNT:].sum(axis=0).argmax())]


def _placed(document: Document, found: Iterator[list[Span]]) -> Iterator[Span]:
    """Take the spans of this document's sentences from `found`, and place them in its text."""
    starts = [part.start for part in document.parts]
    for sentence, spans in zip(document.sentences, found, strict=False):
        index = bisect_right(starts, sentence.start)
        part = document.parts[index - 1].label if index else PartLabel.BODY
        for span in tidied(sentence.of(document.text), spans):
            start, end = sentence.start + span.start, sentence.start + span.end
            yield Span(start, end, span.label, part, span.wording)
