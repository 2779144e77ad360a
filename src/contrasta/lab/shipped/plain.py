"""Unlabelled sentences for the teacher to label."""

import random
import re
from collections.abc import Iterable

from contrasta.lab.overlap import count_shared, fingerprints
from contrasta.text.sentences import sentences_of

_MASK = re.compile(r"(\b(?:en|de|del|desde|año|años) )?\*NUMBER\*")
_MIN_WORDS = 3


def plain_sentences(texts: Iterable[str], held_out: Iterable[str] = ()) -> list[str]:
    """The distinct sentences of `texts`, but for any that are among the `held_out` ones."""
    rng = random.Random(0)

    def figure(mask: re.Match[str]) -> str:
        """FakeDeS masks its numbers, and the student must learn from text that has digits."""
        is_year = mask[1] and rng.random() < 0.6
        return (
            f"{mask[1] or ''}{rng.randint(1985, 2024) if is_year else int(2 * 250 ** rng.random())}"
        )

    unmasked = (_MASK.sub(figure, text) for text in texts)
    distinct = dict.fromkeys(s.of(text) for text in unmasked for s in sentences_of(text))
    reserved = fingerprints(held_out)
    return [s for s in distinct if len(s.split()) >= _MIN_WORDS and not count_shared([s], reserved)]
