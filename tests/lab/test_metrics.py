import numpy as np
import pytest
from sklearn.metrics import classification_report

from contrasta.document import Verdict, VerdictLabel
from contrasta.lab import metrics, overlap
from contrasta.lab.scoring import score_verdicts


def test_class_scores_are_scikit_learns():
    rng = np.random.default_rng(0)
    gold, predicted = rng.choice(list("abc"), 90).tolist(), rng.choice(list("ab"), 90).tolist()
    scores = metrics.class_scores(metrics.confusions(gold, predicted, "abc"), "abc")
    expected = classification_report(gold, predicted, output_dict=True, zero_division=0)
    assert scores["macro_f1"] == pytest.approx(expected["macro avg"]["f1-score"])
    assert scores["accuracy"] == pytest.approx(expected["accuracy"])
    for label, found in scores["classes"].items():
        assert list(found.values()) == pytest.approx(list(expected[label].values()))


def test_a_label_that_the_gold_lacks_is_not_averaged():
    confusion = metrics.confusions("aabb", "aabc", "abc").sum(0)
    assert metrics.macro_f1(confusion) == pytest.approx((1 + 2 / 3) / 2)


def test_the_interval_of_a_proportion_is_the_textbook_one():
    tallies = metrics.confusions([1] * 400, [1] * 320 + [0] * 80, (0, 1))
    assert metrics.interval(tallies, metrics.accuracy) == pytest.approx((0.761, 0.839), abs=0.006)


def test_the_paired_test_is_the_sign_test_on_accuracy():
    gold = [1] * 50
    first = metrics.confusions(gold, [1] * 48 + [0] * 2, (0, 1))
    second = metrics.confusions(gold, [0] * 8 + [1] * 42, (0, 1))
    # They differ on ten cases, eight to two.
    assert metrics.paired_test(first, second, metrics.accuracy) == pytest.approx(0.109, abs=0.02)
    assert metrics.paired_test(first, first) == 1


def test_calibration_error():
    assert metrics.calibration_error([1, 0, 0, 0], [0.95, 0.95, 0.0, 0.0]) == pytest.approx(0.225)


def test_repeating_the_test_articles_does_not_narrow_the_interval(train_set):
    verdicts = [Verdict(VerdictLabel.UNCERTAIN, 0.4 + 0.2 * (n % 3 == 0)) for n in range(24)]
    once, thrice = (score_verdicts(train_set * n, verdicts * n) for n in (1, 3))
    assert thrice["macro_f1_interval"] == pytest.approx(once["macro_f1_interval"])
    assert thrice["articles"] == 24


def test_an_article_not_assessed_counts_as_not_called_fake(train_set):
    verdicts = [
        Verdict(VerdictLabel.LIKELY_FAKE, 0.9),
        Verdict(VerdictLabel.NOT_ASSESSED, None),
        Verdict(VerdictLabel.LIKELY_TRUE, 0.1),
        Verdict(VerdictLabel.UNCERTAIN, 0.5),
    ]
    scores = score_verdicts(train_set[:4], verdicts)
    assert (scores["confusion"], scores["not_assessed"]) == ([[1, 1], [1, 1]], 1)
    three_way = scores["three_way"]
    assert (three_way["decided"], three_way["accuracy_where_decided"]) == (0.5, 0.5)
    assert three_way["true_called_likely_fake"] == 0.5


def test_shared_text_is_found_through_case_digits_and_cuts():
    first = "El ayuntamiento de Valdeluna aprobó ayer *NUMBER* viviendas de alquiler social."
    seen = overlap.fingerprints([f"{first} Las obras empezarán cuando termine el próximo verano."])
    assert overlap.count_shared([first.replace("*NUMBER*", "120").upper()], seen) == 1
    assert overlap.count_shared([first.replace("Valdeluna", "Montealto")], seen) == 0
