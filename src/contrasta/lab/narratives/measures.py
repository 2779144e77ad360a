"""B-cubed precision and recall of grouping, and how often a message gets its right side."""

from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from statistics import fmean

from contrasta.document import Article
from contrasta.lab.matcher.material import Material
from contrasta.lab.narratives import sets
from contrasta.matching.network import Act
from contrasta.narratives.finding import group
from contrasta.narratives.models import shipped
from contrasta.narratives.narrative import Side
from contrasta.narratives.sides import side_of


def b_cubed(found: Sequence[Hashable], right: Sequence[Hashable]) -> dict[str, float]:
    pairs = list(zip(found, right, strict=True))
    both, groups, claims = Counter(pairs), Counter(found), Counter(right)
    return {
        "precision": round(fmean(both[pair] / groups[pair[0]] for pair in pairs), 3),
        "recall": round(fmean(both[pair] / claims[pair[1]] for pair in pairs), 3),
    }


def grouped(rows: sets.Labelled) -> dict[str, float]:
    """A message in no narrative counts as a group of its own."""
    digest = group([Article(text, id=str(at)) for at, (text, _) in enumerate(rows)], shipped())
    owners = {id: found.ids[0] for found in digest.narratives for id in found.ids}
    found = [owners.get(str(at), str(at)) for at in range(len(rows))]
    return {"count": len(rows), **b_cubed(found, [claim for _, claim in rows])}


def sides(material: Material, act: Act) -> dict[str, float]:
    """The share of the texts with that act that each side gets."""
    pairs = sets.unlearned(material, act)
    found = Counter(side_of(pair.text, pair.claim, shipped()) for pair in pairs)
    return {"count": len(pairs), **{side.value: found[side] / len(pairs) for side in Side}}


def measure(data: Path) -> dict[str, dict[str, float]]:
    """The models were fitted on the claims that are not frozen, which the whole set includes."""
    material = Material(data)
    frozen, rest = (sets.real(material, frozen=side) for side in (True, False))
    return {
        "frozen": grouped(frozen),
        "whole": grouped(frozen + rest),
        "distinct": grouped([(claim, claim) for claim in sets.frozen_distinct(material)]),
        "assertions": sides(material, Act.ASSERTS),
        "denials": sides(material, Act.DENIES),
        "look_alikes": sides(material, Act.SAME_TOPIC),
    }
