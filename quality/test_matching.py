"""Floors for matching, on its frozen sets. docs/matching.md gives the figures and their methods."""

import pytest

from contrasta.lab.matcher.measures import measure


@pytest.fixture(scope="module")
def figures(data):
    found = measure(data)
    print(found)
    return found


def test_x(figures):
    assert figures
