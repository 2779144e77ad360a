import tempfile

import pytest

from contrasta.text.language import _identifier, identify, obstacle


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The mayor of Valdemora said on Monday that the bridge would reopen."),
        ("en", "Vaccines Cause Baldness, Doctors Say"),
        ("pt", "O prefeito disse que a ponte será reaberta na segunda-feira."),
        ("pt", "Governo anuncia novas medidas para a economia"),
        ("ca", "El govern anuncia noves mesures per als ajuntaments"),
        ("fr", "Il y a un problème avec la voiture du maire"),
    ],
)
def test_another_language_is_not_assessed(checker, language, text):
    verdict = checker.check(text).verdict
    assert (verdict.label, verdict.p_fake) == ("not_assessed", None)
    assert verdict.reasons[0].message.values == {"found": language, "expected": "es"}
    assert obstacle(text, language) is None


@pytest.mark.parametrize(
    "text",
    [
        "Kirsten Whitlock y Brandon McAllister visitan Springfield",
        "Northfield United ficha a Jayden Thornton",
        "Shelby Wright gana el Golden Harbor Award",
        "EL ALCALDE CIERRA EL PUENTE",
        "mañana no hay clase porque se rompio la caldera",
    ],
)
def test_short_spanish_is_assessed(text):
    assert obstacle(text, "es") is None


@pytest.mark.parametrize(
    "text", ["", "😀😀😀", "12 34 56 78", "https://faro.example/un-titular-largo"]
)
def test_no_prose(text):
    assert obstacle(text, "es").code == "no_prose"


def test_prose_above_a_long_table_of_figures_is_assessed():
    prose = (
        "El pleno de la ciudad aprobó ayer los presupuestos del año que viene, con estas cifras. "
    )
    assert obstacle(prose * 2 + "\n12.500;14.250;9.800" * 200, "es") is None


def test_the_identifier_needs_no_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    _identifier.cache_clear()
    assert identify("The bridge will be closed for repairs on Monday") == "en"
