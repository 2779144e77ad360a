"""The claim that a fact-check's words review. People, places and outlets are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta.document import FactCheck
from contrasta.matching.headlines import interpret

BARE = "Olmo no votó contra la reforma del puerto"
HOAXES = [
    "Cierran el puerto de Villaseca por un vertido",
    "El ajo crudo elimina los virus",
    "Detienen al alcalde de Torrealta por fraude",
    "La ministra cobra 9.000 euros al día",
]
HEADLINES = {
    "No, el puente no se ha hundido: es un montaje": "el puente se ha hundido",
    "No, no hay ningún aviso de la Policía sobre furgonetas": (
        "hay un aviso de la Policía sobre furgonetas"
    ),
    "Es falso que el ajo cure la gripe": "el ajo cure la gripe",
    "El bulo de que cierran el puerto de Villaseca": "cierran el puerto de Villaseca",
    "Este vídeo de Inés Carrizo bailando en el Senado es un deepfake": (
        "Este vídeo de Inés Carrizo bailando en el Senado"
    ),
    "Sí ha habido ceses en el puerto pese a lo que dice Ferrán": "no ha habido ceses en el puerto",
    BARE: "Olmo votó contra la reforma del puerto",
}


def read(*claims, rating="", **options):
    return list(
        interpret((FactCheck(c, "https://lupa.example", "", rating) for c in claims), **options)
    )


@pytest.mark.parametrize("headline", HEADLINES)
def test_a_headline_gives_its_hoax(headline):
    (check,) = read(headline, headlines=True)
    assert (check.framing, check.hoax, check.veracity) == (
        "correction",
        HEADLINES[headline],
        "false",
    )
    assert check.claim == headline


def test_a_bare_negation_is_taken_as_the_rest_of_its_list_is():
    assert read(BARE, *HEADLINES)[0].framing == "correction"
    assert read(BARE, *HOAXES)[0].framing == "claim"
    assert read(BARE)[0].framing == "ambiguous"
    assert read(BARE, rating="Falso")[0].framing == "claim"


@pytest.mark.parametrize("rating", ["", "Falso"])
@pytest.mark.parametrize("headlines", [2, 3, 6])
def test_a_negation_among_both_claims_and_headlines_condemns_neither_side(headlines, rating):
    negation, *rest = read(BARE, *HOAXES * 3, *list(HEADLINES)[:headlines], rating=rating)
    assert [check.framing for check in (negation, *rest[:4])] == ["ambiguous", *["claim"] * 4]


@pytest.mark.parametrize(
    "claim", ["No es cierto que el agua de Villaseca sea potable", "El alunizaje fue un montaje"]
)
def test_a_rated_refutation_is_never_turned_round(claim):
    (check,) = read(claim, rating="Falso")
    assert (check.framing in ("ambiguous", "claim"), check.hoax) == (True, "")


def test_an_explainer_names_no_claim():
    (check,) = read("¿Qué sabemos del puente de Valdemora y las lluvias?")
    assert (check.framing, check.veracity) == ("commentary", "unrated")


@given(st.text(max_size=60) | st.sampled_from(list(HEADLINES)).map(lambda words: words * 30))
def test_any_words_get_a_framing(words):
    (check,) = read(words)
    assert check.framing and bool(check.hoax) == (check.framing == "correction")
