from pathlib import Path
from string import Formatter

import numpy as np
import pytest

import contrasta
from contrasta import Article, Checker
from contrasta.document import Document
from contrasta.messages import LANGUAGES, catalogue
from contrasta.veracity.genre import GENRES, in_genre
from contrasta.veracity.scale import log_odds, verdict_of
from contrasta.veracity.scams import KINDS
from contrasta.veracity.signals import SIGNALS

EXAMPLES = Path(__file__).parents[2] / "examples"
STORY = (EXAMPLES / "cronica.txt").read_text(encoding="utf-8")
CHAIN = (
    "URGENTE!!! Me lo acaba de pasar una amiga enfermera: NO TOMEN AGUA DEL GRIFO, le están "
    "echando algo para que enfermemos y los medios lo ocultan. Compártelo con todos tus contactos "
    "antes de que lo borren!!!"
)


@pytest.mark.parametrize("quick", [False, True])
def test_a_chain_message_a_miracle_cure_and_a_sound_report(quick):
    [cure] = contrasta.read(EXAMPLES / "noticia.html")
    reports = Checker(quick=quick).check_many([CHAIN, cure, STORY])
    assert [r.verdict.label for r in reports] == ["likely_fake", "likely_fake", "no_red_flags"]


@pytest.mark.parametrize(
    "text",
    [
        "El paro bajó en 12.000 personas en marzo, según el Ministerio de Trabajo.",
        "Mañana lloverá en Valdemora.",
        "Hola a todos los vecinos",
        "No, beber agua con limón en ayunas no cura el cáncer ni elimina los virus de tu cuerpo",
        "Es un bulo que te vayan a robar tus datos si abres el vídeo que circula por WhatsApp",
        "¡FELIZ CUMPLEAÑOS, AMIGA!!! Te quiero mucho",
        "Hola, mamá. Llego a las ocho, no me esperes para cenar.",
        "Es falso que el agua de Valdemora esté contaminada. El Ayuntamiento publicó el martes los "
        "análisis, y la fotografía que circula se tomó en otro país en 2014.",
    ],
)
def test_short_or_debunking_texts_are_not_called_fake(checker, text):
    assert checker.check(text).verdict.label in ("uncertain", "no_red_flags")


@pytest.mark.parametrize(
    ("genre", "text"),
    [
        (
            "chat",
            "Qué ganas de veros!!! Mañana llego a las nueve y os llevo el queso, un besazo 😘",
        ),
        (
            "notice",
            "⚠️ ¡AVISO NARANJA por viento en Valdemora! Evita los parques y no cojas el coche si "
            "no es necesario. ¡Por favor, comparte!",
        ),
    ],
)
def test_an_excited_text_that_tells_no_story_is_not_accused(checker, genre, text):
    verdict = checker.check(text).verdict
    assert verdict.p_fake < 0.5
    assert verdict.reasons[0].message.code == f"genre_{genre}"


def test_style_abstains_on_what_is_unlike_any_validated_text(checker):
    text = "El zurriburri y los gaznápiros escuchimizados del chisgarabís zangolotean en la zahúrda"
    verdict = checker.check(text).verdict
    assert (verdict.label, verdict.reasons[0].message.code) == ("uncertain", "genre_unfamiliar")


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize(
    "denial", ["Es un bulo. ", "No es cierto lo que os cuentan: ", "Falso.\n", "No, "]
)
def test_a_denial_in_front_does_not_clear_a_hoax(quick, denial):
    assert Checker(quick=quick).check(denial + CHAIN).verdict.label == "likely_fake"


def test_a_hoax_that_is_quoted_to_be_rebutted_is_not_held_against_the_text(checker):
    verdict = checker.check(f"«{CHAIN}» Es un bulo, no hay ninguna prueba.").verdict
    assert (verdict.label, verdict.reasons[0].message.code) == ("uncertain", "style_rebuts")


def test_a_long_debunk_may_open_or_close_with_its_rebuttal(checker):
    quoted, rebuttal = f"«{CHAIN}»\n" * 4, "Es un bulo, no hay ninguna prueba.\n"
    for report in checker.check_many([quoted + rebuttal, rebuttal + quoted]):
        assert report.verdict.reasons[0].message.code == "style_rebuts"


@pytest.mark.parametrize(
    ("story", "label"), [(0.99, "likely_fake"), (0.85, "uncertain"), (0.02, "no_red_flags")]
)
def test_style_accuses_only_what_is_surely_a_story(story, label):
    document = Document(Article(CHAIN), CHAIN, vectors=(np.zeros(1),))
    chances = [story, 1 - story, *[0] * (len(GENRES) - 2)]
    assert in_genre(document, verdict_of(0.97), chances, 40, True).label == label


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Según varios expertos, el agua de aquí enferma.", {"source": "varios expertos"}),
        ("Me lo dijo una enfermera: NO BEBAN de la fuente.", {"source": "una enfermera"}),
        ("Según la experta Ana Ruiz, el agua de Valdemora es potable.", {}),
        ("Un estudio demuestra que el café cura, y mucho.", {"study": "Un estudio demuestra"}),
        ("Un estudio de la Universidad de Valdemora analiza el café.", {}),
        ("Un estudio publicado en Salud Andina analiza el café.", {}),
        ("Un estudio revela que en Valdemora el agua enferma.", {"study": "Un estudio"}),
        ("Expertos advierten de que Valdemora se hunde.", {"source": "Expertos"}),
        ("Ana Ruiz, médica del pueblo, dijo que el agua es potable.", {}),
        ("Una nueva ley prohíbe tener gallinas en Valdemora.", {"rule": "Una nueva ley"}),
        ("Me encantó la película «El verano de los cerezos rojos».", {}),
        ("Han aprobado un decreto que prohíbe los huertos.", {"rule": "un decreto que"}),
        ("«Los pobres deberían comer menos», dijo Ana Ruiz.", {"quote": "«Los pobres"}),
        ("«El puente aguantará cien años», dijo Ana Ruiz el lunes en el pleno.", {}),
    ],
)
def test_advice_points_at_what_is_not_identified(checker, text, advice):
    found = {a.message.code: a.passages[0].of(text) for a in checker.check(text).advice}
    assert found.keys() == {f"advice_{kind}" for kind in advice}
    assert all(found[f"advice_{kind}"].startswith(words) for kind, words in advice.items())


def test_reasons_point_at_passages_that_drive_the_score(checker):
    report = checker.check(CHAIN)
    reasons = {reason.message.code: reason for reason in report.verdict.reasons}
    capitals = reasons["style_capitals_high"]
    assert [p.of(CHAIN) for p in capitals.passages] == ["URGENTE", "NO", "TOMEN", "AGUA", "DEL"]
    assert reasons["style_words_high"].message.values["words"] in CHAIN

    for verdict in (report.verdict, checker.check(STORY).verdict):
        # Only terms too small to mention are missing from the sum.
        total = sum(reason.weight for reason in verdict.reasons)
        assert total == pytest.approx(log_odds(verdict.p_fake), abs=0.4)


def test_the_wording_that_a_reason_cites_has_no_stray_marks(checker):
    report = checker.check('Le llegó un mensaje de "hola, soy yo" pidiendo dinero. Nos engañan.')
    (words,) = (w for r in report.verdict.reasons if (w := r.message.values.get("words")))
    assert (words[0] + words[-1]).isalpha()


def test_undoing_what_a_reason_points_at_moves_the_score(checker):
    report = checker.check(f"{STORY}\n{CHAIN}\n{CHAIN}")
    reason = next(r for r in report.verdict.reasons if r.message.code == "style_capitals_high")
    assert all(passage.start > len(STORY) for passage in reason.passages)
    calmer = checker.check(f"{STORY}\n{CHAIN.lower()}\n{CHAIN.lower()}")
    assert calmer.verdict.p_fake < report.verdict.p_fake - 0.05


def test_names_figures_and_the_outlet_are_not_features():
    checker = Checker(quick=True)
    other = STORY.replace("Valdemora", "San Cosme").replace("Remedios Albarrán", "Ulrike Zott")
    article = contrasta.Article(other.replace("14", "97"), domain="satira.example", author="Nadie")
    assert checker.check(article).verdict == checker.check(STORY).verdict


def test_the_sentences_most_worth_checking_assert_something(checker):
    claim = "Un remedio milagroso curó a 3.000 enfermos en varios países."
    report = checker.check(f"Hola, buenos días. ¿Cómo estáis? {claim} Un abrazo.")
    assert [passage.of(report.text) for passage in report.worth_checking] == [claim]


@pytest.mark.parametrize(
    ("p_fake", "label"),
    [(0.25, "no_red_flags"), (0.26, "uncertain"), (0.74, "uncertain"), (0.75, "likely_fake")],
)
def test_thresholds(p_fake, label):
    assert verdict_of(p_fake).label == label


def test_every_message_reads_in_both_languages_with_the_same_values():
    for name in ("phrasing", "words", *SIGNALS):
        assert {f"style_{name}_high", f"style_{name}_low"} <= catalogue().keys()
    names = [*(f"genre_{genre}" for genre in GENRES[1:]), *(f"scam_{kind}" for kind in KINDS)]
    assert set(names) <= catalogue().keys()
    for code, templates in catalogue().items():
        es, en = ({part[1] for part in Formatter().parse(templates[x])} - {None} for x in LANGUAGES)
        assert es == en, code
