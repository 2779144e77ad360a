"""The grouping's arithmetic, on made-up terms and vectors."""

import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from contrasta.matching.network import DIMENSIONS
from contrasta.matching.scorers import Linear
from contrasta.narratives.affinity import Affinities
from contrasta.narratives.grouping import Grouping
from contrasta.narratives.linkage import clusters
from contrasta.narratives.wording import TERM

MODEL = Affinities(Linear({"overlap": 14.0}, -8.5), Linear({"overlap": 14.0}, -12))


def read(keys):
    return [bytes(DIMENSIONS)] * len(keys)


def crowd(rng):
    """Topics that shade into each other, with near-copies and many ties."""
    found = {}
    for key in rng.sample(range(1000), 45):
        start = rng.randrange(0, 30, 3)
        ids = sorted(rng.sample(range(start, start + 8), rng.choice((2, 3, 4, 6, 7))))
        found[key] = np.array([(id, 64) for id in ids], TERM).tobytes()
    return found


def at_once(wordings):
    grouping = Grouping(MODEL)
    grouping.update(wordings, (), read)
    return grouping


def standings(grouping):
    return {key: place.standing for key, place in grouping.places.items()}


def parts(grouping):
    return {frozenset(part) for keys in grouping.groups().values() for part in grouping.parts(keys)}


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_any_order_of_arrivals_and_removals_gives_the_groups_of_one_pass(seed):
    rng = random.Random(seed)
    wordings, grouping = crowd(rng), Grouping(MODEL)
    for step in range(8):
        added = {key: wordings[key] for key in rng.sample(sorted(wordings), rng.choice((1, 2, 20)))}
        removed = rng.sample(sorted(grouping.places), min(len(grouping.places), step % 3))
        before = standings(grouping)
        changed = grouping.update(added, [key for key in removed if key not in added], read)
        after = standings(grouping)
        whole = at_once({key: wordings[key] for key in after})
        assert (after, parts(grouping)) == (standings(whole), parts(whole))
        assert changed == {key for key in after if after[key] != before.get(key)}


def test_the_made_up_crowd_has_every_kind_of_standing():
    places = [p for seed in range(5) for p in at_once(crowd(random.Random(seed))).places.values()]
    assert any(place.follows for place in places)
    assert any(place.leans_on for place in places)
    assert 20 < len({place.group for place in places}) < len(places) / 2


@given(st.integers(0, 10**6))
def test_linkage_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    scores = squareform(rng.integers(1, 10**6, 190) * (rng.random(190) < 0.3))
    links = {at: (np.flatnonzero(row), row[row > 0]) for at, row in enumerate(scores)}
    tree = linkage(10**6 - squareform(scores), "average")
    labels = fcluster(tree, 10**6 - 300_000, "distance")
    expected = {tuple(np.flatnonzero(labels == label)) for label in labels}
    assert {tuple(sorted(found)) for found in clusters(links, 20, 300_000)} == expected


def test_only_leaders_are_read_and_only_once():
    asked = []
    terms = np.array([(id, 64) for id in range(9)], TERM).tobytes()
    grouping = Grouping(MODEL)
    for key in (5, 7, 9):
        grouping.update({key: terms}, (), lambda keys: asked.extend(keys) or read(keys))
    assert asked == [5]
