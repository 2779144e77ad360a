"""Where a span may start and end."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from contrasta.document import Span

_FIGURE = re.compile(r"\d+(?:[.,:'’/]\d+)+(?: ?%)?|\d+ ?%")
_ADDRESS = re.compile(
    r"(?<![\w.-])(?:\w+://\S*[\w/]|[\w-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}\b(?:/\S*[\w/])?)"
)
_LAST_WORD = re.compile(r"\w+$")
_LOOSE = " \t\n,;:"
_UNFINISHED = frozenset(
    """a al ante con de del desde durante en entre hacia hasta mediante para por según sin tras
    el la lo los las un unos unas su sus mi mis tu tus se le les y e o u ni que pero porque aunque
    como cuando donde cuyo cuya""".split()  # noqa: SIM905
)
"""Words that need another after them."""


def tidied(sentence: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Spans with their figures and web addresses whole, and no word left dangling."""
    kept = list(_trimmed(sentence, spans))
    addresses = [match.span() for match in _ADDRESS.finditer(sentence)] if kept else []
    limits = [*(span.start for span in kept[1:]), len(sentence)]
    for span, limit in zip(kept, limits, strict=False):
        ends = (last for first, last in addresses if first < span.end < last <= limit)
        yield replace(span, end=end) if (end := next(ends, None)) else span


def _trimmed(sentence: str, spans: Iterable[Span]) -> Iterator[Span]:
    """A span of dangling words alone goes."""
    figures = [match.span() for match in _FIGURE.finditer(sentence)]
    taken = 0
    for span in spans:
        start = next((first for first, last in figures if first < span.start < last), span.start)
        end = next((last for first, last in figures if first < span.end < last), span.end)
        start = max(start, taken)
        words = sentence[start:end].lstrip(_LOOSE)
        start, words = end - len(words), _finished(words)
        if any(map(str.isalnum, words)):
            taken = start + len(words)
            yield replace(span, start=start, end=taken)


def _finished(words: str) -> str:
    """A capital makes a name of such a word, as in "vitamina A", unless it opens or is shouted."""
    words = words.rstrip(_LOOSE)
    while last := _LAST_WORD.search(words, max(0, len(words) - 12)):
        word = last[0]
        is_plain = word.islower() or not last.start() or (words.isupper() and len(word) > 1)
        if not (is_plain and word.lower() in _UNFINISHED):
            break
        words = words[: last.start()].rstrip(_LOOSE)
    return words
