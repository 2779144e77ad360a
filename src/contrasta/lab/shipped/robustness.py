"""How far `p_fake` moves under edits that should not matter."""

import random
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from contrasta.checker import Checker
from contrasta.document import Article

# Each name becomes the next in its list.
_SWAPS = {
    "politician": ("Peña Nieto", "López Obrador", "Rajoy", "Trump", "AMLO", "Meade", "Maduro"),
    "party": ("PRI", "Morena", "PSOE", "PAN", "Vox", "PP", "PRD"),
    "country": ("México", "Venezuela", "España", "Estados Unidos", "China", "Rusia"),
    "outlet": ("El País", "El Dizque", "El Universal", "El Ruinaversal", "BBC", "CNN", "Televisa"),
}


def _swap(names: Sequence[str]) -> Callable[[str], str]:
    following = dict(zip(names, [*names[1:], names[0]], strict=True))
    pattern = re.compile(rf"\b(?:{'|'.join(names)})\b")
    return lambda text: pattern.sub(lambda match: following[match.group()], text)


def _other_digits(text: str) -> str:
    rng = random.Random(0)
    return re.sub(r"\d+|\*NUMBER\*", lambda _: str(rng.randint(2, 2000)), text)


def _wrapped(text: str) -> str:
    paragraphs = text.splitlines()
    return "\n\n".join(textwrap.fill(p, 72, break_on_hyphens=False) for p in paragraphs)


def mean_shifts(checker: Checker, articles: Sequence[Article]) -> dict[str, float]:
    """For each kind of edit, the mean absolute change over the articles that it alters."""
    edits = {name: _swap(names) for name, names in _SWAPS.items()}
    edits |= {"digits": _other_digits, "line wrapping": _wrapped}
    before = [report.verdict.p_fake for report in checker.check_many(articles)]
    shifts = {}
    for name, edit in edits.items():
        moves = []
        for article, p_fake in zip(articles, before, strict=True):
            edited = replace(article, text=edit(article.text), headline=edit(article.headline))
            if p_fake is not None and edited != article:
                moves.append(abs((checker.check(edited).verdict.p_fake or 0.0) - p_fake))
        shifts[name] = float(np.mean(moves))
    return shifts
