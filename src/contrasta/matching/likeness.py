"""How alike a claim and a passage are, as the numbers that the fitted models weigh."""

import math
from collections.abc import Iterator
from difflib import SequenceMatcher

from contrasta.matching.passages import Subject, Terms
from contrasta.text.terms import Word

USUAL_COSINE = 0.5
"""The feature is the cosine less this, which also stands for one that is not known."""

_MOST_ALIGNED = 80
_SLOT = 2
_SAME_SPELLING = 0.85


def likeness(claim: Terms, subject: Subject, run: range, cosine: float | None) -> dict[str, float]:
    """None of them depends on the store, so a score means the same in a store of any size.

    A passage deep in a long text has no `cosine`, which would cost as much as judging it.
    """
    passage = subject.terms(run)
    shared = claim.weights.keys() & passage.weights.keys()
    absent = claim.weights.keys() - subject.lines_with.keys()
    weight = claim.weight_of(shared)
    coverage = _share(weight, claim.weight)
    # The claim's weight that is spelt out nearby, in misspelt, joined or foreign words too.
    nearby = subject.letters_near(run)
    spelt = weight + sum(
        claim.weights[key] * (sum(map(nearby.__contains__, grams)) / len(grams)) ** 2
        for key, grams in claim.spellings.items()
        if key not in shared
    )
    lost_numbers = claim.numbers & absent
    return {
        "unread": cosine is None,
        "cosine": 0.0 if cosine is None else cosine - USUAL_COSINE,
        # Another language, or other words altogether, leave only the meaning to go by.
        "cosine_alone": max(0.0, (cosine or 0.0) - USUAL_COSINE) * (1 - coverage) * 4,
        "coverage": coverage,
        "absent": _share(claim.weight_of(absent), claim.weight),
        "rarest_absent": max((claim.weights[key] for key in absent), default=0.0),
        "shared_weight": math.log1p(weight),
        "precision": _share(weight, passage.weight),
        "spelt": _share(spelt, claim.weight),
        "spelt_weight": math.log1p(spelt),
        "spelt_cosine": _share(spelt, math.sqrt(claim.weight * max(passage.weight, spelt))),
        "pairs": math.log1p(len(claim.pairs & passage.pairs)),
        "shared_names": math.log1p(len(claim.names & shared)),
        "lost_names": math.log1p(len(claim.names & absent)),
        "other_name": bool(claim.names & absent and passage.names - claim.weights.keys()),
        "shared_numbers": math.log1p(len(claim.numbers & shared)),
        "lost_number": bool(lost_numbers),
        "other_number": bool(lost_numbers and passage.numbers - claim.numbers),
        "claim_length": math.log1p(claim.weight),
        "text_length": math.log1p(min(subject.length, 4000) / 300),
    }


def differences(claim: Terms, passage: Terms) -> dict[str, float]:
    """What a passage changes where it follows a claim word for word."""
    swaps = list(_swaps(claim, passage))
    own, other = (terms.tokens[:_MOST_ALIGNED] for terms in (claim, passage))
    blocks = SequenceMatcher(None, own, other, False).get_matching_blocks()[:-1]
    kept = sum(block.size for block in blocks)
    stretch = blocks[-1].b + blocks[-1].size - blocks[0].b if blocks else 0
    return {
        "swapped_name": any(old.key in claim.names for old, _ in swaps),
        "swapped_number": any(old.is_number and new.is_number for old, new in swaps),
        "swapped_word": bool(swaps),
        "in_order": _share(kept, len(own)),
        "verbatim": kept == len(own) == stretch,
        "identical": own == other,
        "words_between": math.log1p(stretch - kept),
    }


def _swaps(claim: Terms, passage: Terms) -> Iterator[tuple[Word, Word]]:
    """Each word of the claim whose very place another word takes, with that word."""
    own, other = (terms.words[:_MOST_ALIGNED] for terms in (claim, passage))
    old_keys, new_keys = ([word.key for word in words] for words in (own, other))
    aligner = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    for change, start, end, first, last in aligner.get_opcodes():
        pairs = zip(own[start:end], other[first:last], strict=False)
        if change == "replace" and end - start == last - first <= _SLOT:
            yield from (
                (old, new) for old, new in pairs if not _spelt_alike(claim, old, passage, new)
            )
        elif change == "equal":  # Villaseca and Villaverde have one key.
            names = ((old, new) for old, new in pairs if old.key in claim.names & passage.names)
            yield from (
                (old, new) for old, new in names if not _spelt_alike(claim, old, passage, new)
            )


def _spelt_alike(claim: Terms, old: Word, passage: Terms, new: Word) -> bool:
    one, other = claim.folded[old.start : old.end], passage.folded[new.start : new.end]
    return not old.is_number and SequenceMatcher(None, one, other).ratio() >= _SAME_SPELLING


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
