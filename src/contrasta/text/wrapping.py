"""Tells the line ends of hard-wrapped text from the ends of paragraphs."""

from itertools import pairwise

_CLOSERS = tuple('.!?…:"”»')
_WIDTHS = range(30, 141)
_SLACK = 0.92
"""Wrapping by hand or in a proportional font leaves lines a little short."""


def unwrap(text: str) -> str:
    """The text with a space for each line end that only wraps a paragraph. Offsets are kept."""
    lines = text.split("\n")
    stripped = [line.strip() for line in lines]
    # The first line may be a long headline, and a line with no space a long link.
    measured = stripped[1:] if len(lines) > 3 else stripped
    width = max((len(line) for line in measured if " " in line), default=0)
    pairs = list(pairwise(stripped))
    full = [
        bool(line and after)
        and len(line) * _SLACK <= width
        and len(line) + 1 + len(after.split(maxsplit=1)[0]) > width * _SLACK
        for line, after in pairs
    ]
    unfinished = [bool(line) and not line.endswith(_CLOSERS) for line, _ in pairs]
    runs_on = [
        is_open and len(line) >= min(_WIDTHS) and after[:1].islower()
        for (line, after), is_open in zip(pairs, unfinished, strict=True)
    ]
    cut_short = sum(a and b for a, b in zip(full, unfinished, strict=True))
    wrapped = width in _WIDTHS and 2 * cut_short >= sum(full) and (cut_short > 2 or any(runs_on))
    ends = [" " if a or (wrapped and b) else "\n" for a, b in zip(runs_on, full, strict=True)]
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))
