"""A document's annotation as one label per token, for taggers to learn and for scores to count."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from contrasta.document import Document, PartLabel
from contrasta.model.tagging import word_bounds

NONE = "NONE"


def token_starts(text: str) -> list[int]:
    """Where each word or punctuation mark starts."""
    return [start for start, _ in word_bounds(text).tolist()]


def parts_at(document: Document, starts: Sequence[int]) -> list[str]:
    """Each token's part. What lies between two parts goes with the first."""
    bounds = pairwise([*(part.start for part in document.parts), len(document.text)])
    onward = ((*bound, part.label) for bound, part in zip(bounds, document.parts, strict=True))
    return _labels_at(starts, onward, PartLabel.BODY.value)


def spans_at(document: Document, starts: Sequence[int], field: str = "label") -> list[str]:
    """The question, or another field, of the innermost span around each token."""
    return _labels_at(starts, ((s.start, s.end, getattr(s, field)) for s in document.spans), NONE)


def _labels_at(
    starts: Sequence[int], stretches: Iterable[tuple[int, int, str]], outside: str
) -> list[str]:
    labels = [outside] * len(starts)
    for start, end, label in stretches:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        labels[first:last] = [str(label)] * (last - first)
    return labels
