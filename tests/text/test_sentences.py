import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta.text.sentences import MAX_SENTENCE_LENGTH, sentences_of

PARAGRAPHS = [
    "El Ayuntamiento de Valdemora reabrió este lunes el puente de San Telmo, cerrado desde julio "
    "por las grietas que causó una crecida del río Arlés. La obra ha costado más de lo previsto, "
    "según informó la Concejalía de Urbanismo en una nota.",
    "La alcaldesa, Remedios Albarrán, explicó que los trabajos han reforzado dos de los cinco "
    "pilares y que el tráfico de camiones seguirá prohibido hasta el verano. Los comerciantes "
    "piden ayudas.",
]


def split(text):
    return [sentence.of(text) for sentence in sentences_of(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["El embajador de EE. UU. Tom Harlow llegó ayer.", "Nadie lo esperaba."],
        ["Viajó a EE. UU. en mayo y a EE.UU. en junio."],
        ["Vive en EE. UU.", "El resto de la familia, no."],
        ["El Sr. Olmedo y la Dra. Casas firmaron.", "Luego se fueron."],
        ["EL SR. OLMEDO FIRMÓ.", "LUEGO SE FUE."],
        ["Lo dice el art. 5 de la ley.", "Cuesta 1.500,50 euros."],
        ["Lo firmó J. M. Olmedo a las 9 a. m. del lunes."],
        ["Tiene vitamina C.", "La fruta también."],
        ["Se fue a EE. UU.", "¿Volverá?", "¡Ojalá!"],
        ["Nadie lo sabe", "¿Quién pagó la obra?"],
        ["Preguntó: ¿Quién pagó?, y nadie contestó."],
        ["«No pienso dimitir».", "Eso dijo.", "«Nunca lo haré.»", "Y se fue."],
        ["—No iré —dijo Ana—.", "Mañana, quizá.", "—¿Seguro? —preguntó él."],
        ["Dijo que no.", "25 personas lo oyeron."],
        ["Vive en el No. 25 de esa calle."],
        ["1. Lava las hojas.", "Sécalas."],
        ["Bueno... ya veremos.", "hola.", "qué tal"],
        ["Mira https://faro.example/a.Html y www.faro.example hoy."],
        ["*Ojo con esto.*", "😱 Pásalo a todos."],
    ],
)
def test_sentence_ends(sentences):
    assert split(" ".join(sentences)) == sentences


def test_a_missing_space_after_a_full_stop():
    assert split("Llegó tarde.Nadie lo vio.") == ["Llegó tarde.", "Nadie lo vio."]


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
@pytest.mark.parametrize("case", [str, str.upper])
def test_hard_wrapping_changes_no_sentence_or_paragraph(width, case):
    clean = case("\n\n".join(PARAGRAPHS))
    wrapped = case("\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS))
    assert sentences_of(wrapped) == sentences_of(clean)


def test_short_lines_are_paragraphs():
    lines = ["Cierra el puente de San Telmo por obras", "Durarán ocho meses", "Lo anunció ayer."]
    assert [s.paragraph for s in sentences_of("\n".join(lines))] == [0, 1, 2]


@given(st.text(alphabet="aB .!?¿«»\n\t—5…😀\u2028", max_size=80), st.integers(1, 30))
def test_sentences_are_ordered_bounded_and_lose_nothing(piece, times):
    text = piece * times
    found = split(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(s) <= MAX_SENTENCE_LENGTH and s == s.strip() for s in found)
