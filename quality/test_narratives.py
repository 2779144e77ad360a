"""Floors for grouping. docs/narratives.md gives the figures and their methods."""

import csv
from collections import Counter

import pytest

from benchmarks.figures import disagreements, recorded
from contrasta import find_narratives, read
from contrasta.lab.narratives.measures import measure


@pytest.fixture(scope="module")
def figures(data):
    return measure(data)


def test_the_recorded_figures_are_those_measured(figures):
    wrong = disagreements(recorded()["narratives"], figures)
    assert not wrong, "run: python -m benchmarks.frozen DATA narratives --record"


@pytest.mark.parametrize("name", ["frozen", "whole"])
def test_real_messages_are_grouped_by_claim(figures, name):
    assert figures[name]["precision"] >= 0.93
    assert figures[name]["recall"] >= 0.85


def test_a_rating_would_reach_most_assertions_and_few_innocent_texts(figures):
    assert figures["assertions"]["asserts"] >= 0.8
    assert figures["look_alikes"]["asserts"] <= 0.17


def test_the_five_narratives_of_a_week_lead_the_list(data, tmp_path):
    week = data.parent / "cases/texts/week.csv"
    with week.open(encoding="utf-8-sig", newline="") as file:
        labels = {row["id"]: row["narrativa"] for row in csv.DictReader(file)}
    sizes = Counter(name for name in labels.values() if name not in ("post", "other", "noise"))
    leading = find_narratives(read(week), db=tmp_path / "empty.db").narratives[: len(sizes)]
    for found, (name, size) in zip(leading, sizes.most_common(), strict=True):
        own = sum(labels[id] == name for id in found.ids)
        assert own >= 0.9 * max(size, len(found.ids))
