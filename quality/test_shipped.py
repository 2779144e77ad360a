"""Floors for the shipped model, a little under the figures in its card."""

import pytest

from contrasta import Checker
from contrasta.lab.shipped import sources, structure_scores
from contrasta.lab.shipped.data import Data
from contrasta.lab.shipped.robustness import mean_shifts
from contrasta.lab.shipped.verdict_scores import DEVELOPMENT, GROUPED, verdict_scores
from contrasta.loading import load_model

# Macro-F1 of the full verdict and of the quick one.
FLOORS = {
    GROUPED: (0.81, 0.80),
    DEVELOPMENT: (0.79, 0.79),
    "RUN-AS": (0.76, 0.75),
    "Zules": (0.90, 0.90),
    "Short texts, held out": (0.80, 0.78),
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
    return verdict_scores(model.judge, corpora.analysed(model.segmenter, model.extractor))


def test_spans_and_wording(model, data):
    scores = structure_scores.span_scores(model, data)
    assert scores["span_f1"] >= 0.68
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


def test_calibration(verdicts):
    scores = verdicts[GROUPED]["full"]
    assert scores["calibration_error"] <= 0.05
    assert scores["three_way"]["decided"] >= 0.60
    assert scores["three_way"]["accuracy_where_decided"] >= 0.89


def test_edits_that_should_not_matter(model, corpora):
    articles = [example.document.article for example in corpora.development[::3]]
    assert max(mean_shifts(Checker(model, matcher=list), articles).values()) < 0.02
