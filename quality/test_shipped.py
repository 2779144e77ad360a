"""Floors for the shipped weights, on texts that shaped no choice, just under its card's."""

import pytest

from contrasta import Checker
from contrasta.lab.shipped import held_out, sources, structure_scores
from contrasta.lab.shipped.data import SHORT, Data
from contrasta.lab.shipped.robustness import mean_shifts
from contrasta.loading import load_model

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
def model():
    return load_model()


@pytest.fixture(scope="module")
def corpora(data):
    """Loading checks every corpus against its pinned checksum."""
    loaded = Data.load(data)
    assert loaded.corpora == list(sources.CORPORA)
    return loaded


@pytest.fixture(scope="module")
def verdicts(model, corpora):
    return held_out.article_scores(model, corpora)


@pytest.fixture(scope="module")
def posts(model, corpora):
    return held_out.post_scores(model, corpora.posts(frozen=True))


def test_spans_and_wording(model, data):
    scores = structure_scores.span_scores(model, data)
    assert scores["span_f1"] >= 0.70
    assert scores["wording_macro_f1"] >= 0.61


def test_parts_and_quotes(model, data):
    scores = structure_scores.part_scores(model.segmenter, data)
    assert scores["learned"]["accuracy"] >= 0.95
    assert scores["learned"]["accuracy"] > scores["by_paragraph"]["accuracy"]
    assert min(scores["quote_precision"], scores["quote_recall"]) >= 0.85


@pytest.mark.parametrize("name", FLOORS)
def test_verdict(verdicts, name):
    for mode, floor in zip(("full", "quick"), FLOORS[name], strict=True):
        assert verdicts[name][mode]["macro_f1"] >= floor
        assert verdicts[name][mode]["three_way"]["true_called_likely_fake"] <= 0.08


@pytest.mark.parametrize("name", ACCUSED)
def test_what_is_called_fake(posts, name):
    least, most = ACCUSED[name]
    assert least <= posts["accused"][name].full <= most
    assert posts["accused"][name].quick <= most + 0.02


def test_claims(posts):
    assert posts["claims"][held_out.POLITICIANS]["f1"] >= 0.665
    assert posts["claims"][held_out.SENTENCES]["f1"] >= 0.57


def test_edits_that_should_not_matter(model, corpora):
    articles = [example.document.article for example in corpora.development[::3]]
    assert max(mean_shifts(Checker(model, matcher=list), articles).values()) < 0.02
