"""Floors for matching, on its frozen sets. docs/matching.md gives the figures and their methods."""

import pytest

from benchmarks.figures import disagreements, recorded
from contrasta.lab.matcher.measures import measure


@pytest.fixture(scope="module")
def figures(data):
    found = measure(data)
    print(found)
    return found


def test_the_recorded_figures_are_those_measured(figures):
    wrong = disagreements(recorded()["matcher"], figures)
    assert not wrong, "run: python -m benchmarks.frozen DATA matcher --record"


@pytest.mark.parametrize(
    ("measured", "figure", "least"),
    [
        ("posts", "repeats", 0.61),
        ("posts", "shown", 0.8),
        ("posts", "first", 0.76),
        ("posts", "top_ten", 0.88),
        ("rebuttals", "hoax_alone_repeats", 0.9),
        ("pairs", "same_claim_f1", 0.8),
        ("pairs", "repeats_precision", 0.6),
        ("pairs", "repeats_recall", 0.58),
        ("retellings", "caught", 0.64),
        ("headlines", "hoax_read", 0.91),
    ],
)
def test_what_is_found(figures, measured, figure, least):
    assert figures[measured][figure] >= least


@pytest.mark.parametrize(
    ("measured", "figure", "most"),
    [
        ("rebuttals", "repeats", 0.05),
        ("reviews", "repeats", 0.03),
        ("articles", "repeats", 0.01),
        ("retellings", "others_flagged", 0.1),
        ("headlines", "taken_for_a_claim", 0.01),
    ],
)
def test_what_is_wrongly_found(figures, measured, figure, most):
    assert figures[measured][figure] <= most
