"""Floors for the shipped weights, on texts that shaped no choice, just under its figures."""

import pytest

from benchmarks.figures import disagreements, recorded
from contrasta.lab.shipped import held_out, sources
from contrasta.lab.shipped.data import SHORT
from contrasta.lab.shipped.measures import measure

# Macro-F1 of the full verdict and of the quick one.
FLOORS = {"RUN-AS": (0.70, 0.70), "Zules": (0.90, 0.89), SHORT: (0.80, 0.78)}
# The least and the most that may be `likely_fake`.
ACCUSED = {
    held_out.HOAXES: (0.50, 1),
    held_out.CHECKED_POSTS: (0.56, 1),
    held_out.DENIED: (0.58, 1),
    held_out.WRITTEN_HOAXES: (0.72, 1),
    held_out.SCAMS: (0.79, 1),
    held_out.SENTENCES: (0, 0.02),
    held_out.POLITICIANS: (0, 0.02),
    held_out.DIPLOMATS: (0, 0.02),
    held_out.REPLIES: (0, 0.08),
    held_out.REVIEWS: (0, 0.05),
    held_out.WARNINGS: (0, 0.05),
    held_out.HONEST: (0, 0.045),
}


@pytest.fixture(scope="module")
def figures(data):
    assert sources.gather(data) == list(sources.CORPORA)
    return measure(data)


def test_the_recorded_figures_are_those_measured(figures):
    wrong = disagreements(recorded()["model"], figures)
    assert not wrong, "run: python -m benchmarks.frozen DATA model --record"


def test_spans_and_wording(figures):
    assert figures["spans"]["span_f1"] >= 0.70
    assert figures["spans"]["wording"]["macro_f1"] >= 0.61


def test_parts_and_quotes(figures):
    scores = figures["parts"]
    assert scores["learned"]["accuracy"] >= 0.95
    assert scores["learned"]["accuracy"] > scores["by_paragraph"]["accuracy"]
    assert min(scores["quote_precision"], scores["quote_recall"]) >= 0.85


@pytest.mark.parametrize("name", FLOORS)
def test_verdict(figures, name):
    for mode, floor in zip(("full", "quick"), FLOORS[name], strict=True):
        assert figures["articles"][name][mode]["macro_f1"] >= floor
        assert figures["articles"][name][mode]["true_called_likely_fake"] <= 0.08


@pytest.mark.parametrize("name", ACCUSED)
def test_what_is_called_fake(figures, name):
    least, most = ACCUSED[name]
    assert least <= figures["accused"][name]["full"] <= most
    assert figures["accused"][name]["quick"] <= most + 0.02


def test_claims(figures):
    assert figures["claims"][held_out.POLITICIANS]["f1"] >= 0.665
    assert figures["claims"][held_out.SENTENCES]["f1"] >= 0.57


def test_edits_that_should_not_matter(figures):
    assert max(shift for name, shift in figures["shifts"].items() if name != "count") < 0.02
