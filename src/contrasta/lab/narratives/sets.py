"""Messages with the claim that each is on, to fit and to measure grouping."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.material import NEWTRAL, Material, is_frozen
from contrasta.matching.network import Act

Labelled = list[tuple[str, str]]

_INVENTED, _DISTINCT, _SHORT, _SIDED = 150, 700, 130, 300
_POSTS = ("hoaxes", "social", "short", "newtral", "telegram")


def real(material: Material, *, frozen: bool) -> Labelled:
    """Fact-checked posts, and the tweets that repeat a claim or are about it."""
    pairs = material.by_claim("pairs", frozen=frozen)
    rows = [row for row in pairs if row["relation"] in ("repeats", "about")]
    return [(row["text"], row["claim"]) for row in material.by_claim("posts", frozen=frozen) + rows]


def retold(material: Material) -> Labelled:
    pairs = labelled.held_out_retellings(material)
    return [(pair.text, pair.words) for pair in pairs if pair.act < Act.SAME_TOPIC]


def mined(material: Material) -> Labelled:
    """Real posts that were model-labelled as on one claim and no other, two or more to a claim."""
    claims, texts = defaultdict(set), defaultdict(list)
    for pair in labelled.real_pairs(material, whole=True):
        if pair.act < Act.SAME_TOPIC and pair.corpus in _POSTS:
            claims[pair.text].add(pair.words)
    for text, own in claims.items():
        if len(own) == 1:
            texts[min(own)].append(text)
    return [(text, claim) for claim, own in texts.items() if len(own) > 1 for text in own]


def written() -> list[labelled.Pair]:
    """Messages on the invented claims that the matcher's network did not learn from."""
    cases = [
        case
        for case in labelled.written_cases()
        if labelled.is_for_calibration(case[0].claim) and not is_frozen(case[0].claim)
    ]
    return [pair for case in cases[:_INVENTED] for pair in case if pair.act < Act.SAME_TOPIC]


def unlearned(material: Material, act: Act) -> list[labelled.Pair]:
    """Written messages with that act, on real hoaxes that the network did not learn from.

    As in a narrative, the claim is in the words of another message.
    """
    others = labelled.retellings(material, frozen=False)
    cases = labelled.retellings(material, frozen=True)
    cases += [case for case in others if labelled.is_for_calibration(case[0].words)]
    pairs = []
    for case in cases:
        if leader := next((pair for pair in case if pair.act is Act.ASSERTS), None):
            pairs += [replace(p, claim=leader.text) for p in case if p.act is act and p != leader]
    return pairs[:_SIDED]


def distinct(material: Material) -> list[str]:
    """Short claims that were each fact-checked apart. Many share a name or a subject."""
    return _some_short(material.claims["newtral"] + material.claims["claims"])


def frozen_distinct(material: Material) -> list[str]:
    return _some_short(filter(is_frozen, material.column(NEWTRAL, "titulo")))


def _some_short(claims: Iterable[str]) -> list[str]:
    short = [claim for claim in claims if len(claim) < _SHORT]
    random.Random(0).shuffle(short)
    return short[:_DISTINCT]
