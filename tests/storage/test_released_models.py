"""Model folders that the first release wrote give the results that it gave."""

from pathlib import Path

import pytest

from contrasta import Checker

FORMAT_1 = Path(__file__).with_name("format-1")
SOUND = (
    "La alcaldesa Ruiz abrió una biblioteca en Valdeluna el lunes. "
    "El pleno lo debatió durante la sesión."
)
HOAX = "La alcaldesa Vega envenena el agua en Montealto el jueves. ¡COMPARTE ESTO YA!"


@pytest.mark.parametrize(
    ("system", "scores"), [("contrasta", [0.1594, 0.7729]), ("naive-bayes", [0.243, 0.7131])]
)
def test_a_released_model_gives_its_verdicts(system, scores):
    reports = Checker(FORMAT_1 / system).check_many([SOUND, HOAX])
    assert [report.verdict.p_fake for report in reports] == pytest.approx(scores, abs=0.03)


def test_a_released_model_of_the_shipped_kind_finds_its_spans():
    spans = Checker(FORMAT_1 / "contrasta").check(SOUND).spans
    assert [(span.label, span.of(SOUND)) for span in spans[:4]] == [
        ("WHO", "La alcaldesa Ruiz"),
        ("WHAT", "abrió una biblioteca"),
        ("WHERE", "en Valdeluna"),
        ("WHEN", "el lunes"),
    ]
