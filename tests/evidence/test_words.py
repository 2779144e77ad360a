"""Ratings and terms."""

import pytest

from contrasta.evidence.ratings import ruling_of
from contrasta.text import terms

RATINGS = {
    "false": "Falso|FALSA|Bulo|No es cierto|Es falso.|Sátira|Falso. La foto es de 2019|❌ Falso|"
    "Totalmente falso|Mostly false|Generado con IA|1/5|0 de 10|Contexto falso|AI Generated|"
    "Falso, sacado de contexto|És fals|No és cert|Non é certo|É falso|Não é verdade|Boato",
    "true": "Verdadero|CIERTO|Es verdad|True|5/5|Cert|Verdadeiro|É verdade",
    "mixed": "Engañoso|enganoso|Verdadero, pero…|Verdadero pero...|Falta contexto|Cuestionable|"
    "Verdad a medias|Parcialmente falso|Verdadero / Falso|Conflicting|Half true|3/5|"
    "Enganyós|Falta context|Cert a mitges|Enganador|Fora de contexto|Verdadeiro, mas…|"
    "Verdadero, sacado de contexto",
    "unrated": "|Inchequeable|Sin pruebas|Tres tomates|No es falso|¿Falso?|Verdadero o falso|"
    "El ministro dijo que era falso|1|7/5|Incumplida|Verdaderamente raro",
}


@pytest.mark.parametrize(
    ("rating", "ruling"), [(r, ruling) for ruling, each in RATINGS.items() for r in each.split("|")]
)
def test_ratings(rating, ruling):
    assert ruling_of(rating) == ruling


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.500", "mil quinientos"),
        ("4,7 millones", "4.700.000"),
        ("32 000", "treinta y dos mil"),
        ("el 5 % de 20 €", "cinco por ciento, veinte euros"),
        ("EE. UU. prohibirá", "EEUU prohibe"),
        ("#VacunasCovid https://t.example/abc", "vacuna de la covid"),
    ],
)
def test_spellings_that_give_the_same_terms(one, other):
    assert [word.key for word in terms.words_of(one)] == [w.key for w in terms.words_of(other)]
