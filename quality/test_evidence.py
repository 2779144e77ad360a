"""Floors for fact-check matching. docs/fact-checks.md gives the figures and their methods."""

from dataclasses import asdict

from contrasta.evidence.matching import Thresholds
from contrasta.lab import matching


def test_a_post_finds_its_claim(data):
    scores = matching.retrieval(data)["all"]
    assert scores["posts"] == 251
    assert scores["first"] >= 0.74
    assert scores["top_ten"] >= 0.89


def test_a_hoax_is_told_from_its_debunk(data):
    scores = matching.relations(data)
    assert scores["same_claim_f1"] >= 0.68
    assert scores["repeats_precision"] >= 0.88
    assert scores["repeats_recall"] >= 0.36
    assert scores["fitted_on_all"] == asdict(Thresholds())


def test_true_articles_seldom_repeat_a_claim(data):
    shares = matching.false_alarms(data)
    assert shares["articles"] == 491
    assert shares["repeats"] <= 0.01
