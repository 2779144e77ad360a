import pytest

from contrasta import Article
from contrasta.structure.quotes import find_quotes
from contrasta.text.sentences import sentences_of

HEADLINE = "Valdemora reabre su puente viejo tras ocho meses de obras"
SUBTITLE = "La reforma ha costado 1,2 millones y termina antes de lo previsto"
LEAD = (
    "El Ayuntamiento de Valdemora reabrió este lunes al tráfico el puente de San Telmo, cerrado "
    "desde julio por las grietas que causó una crecida del río Arlés."
)
BODY = (
    "La alcaldesa, Remedios Albarrán, explicó que se han reforzado dos de los cinco pilares.\n"
    "Las ventas del casco antiguo cayeron un 14 % durante el cierre, según los comerciantes."
)
CONCLUSION = (
    "En definitiva, habrá que esperar para saber si hemos aprendido algo. ¿Y tú qué opinas?"
)


def parts(report):
    return {part.label: part.of(report.text) for part in report.parts}


def test_a_plain_article_has_all_five_parts(checker):
    expected = dict(
        HEADLINE=HEADLINE, SUBTITLE=SUBTITLE, LEAD=LEAD, BODY=BODY, CONCLUSION=CONCLUSION
    )
    assert parts(checker.check("\n".join(expected.values()))) == expected


def test_the_sources_own_subtitle_is_trusted(checker):
    subtitle = "La obra termina antes de lo previsto. Ha costado 1,2 millones."
    found = parts(checker.check(Article(f"{LEAD}\n{BODY}", HEADLINE, subtitle)))
    assert found == dict(HEADLINE=HEADLINE, SUBTITLE=subtitle, LEAD=LEAD, BODY=BODY)


@pytest.mark.parametrize(
    "opening",
    ["", "Hola a todos los del grupo\n", "🚨 *URGENTE* mirad esto 🚨\n", "Me lo manda mi prima\n"],
)
def test_a_message_gets_no_headline(checker, opening):
    assert set(parts(checker.check(opening + LEAD))) <= {"LEAD", "BODY"}


def test_a_headline_alone(checker):
    assert parts(checker.check(Article("", HEADLINE))) == {"HEADLINE": HEADLINE}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("«Hemos acabado a tiempo», dijo Ana.", [("«Hemos acabado a tiempo»", "unknown")]),
        ('Dijo: "No iré. Nunca lo haré".', [('"No iré. Nunca lo haré"', "unknown")]),
        (
            "Circula que «el agua lleva plomo». Es un bulo.",
            [("«el agua lleva plomo»", "disagrees")],
        ),
        ("Como bien dijo Ana, “el puente no aguanta”.", [("“el puente no aguanta”", "agrees")]),
        ("«Todo eso es falso», dijo Ana.", [("«Todo eso es falso»", "unknown")]),
        ("—No pienso dimitir nunca.", [("No pienso dimitir nunca.", "unknown")]),
        ("P. ¿Dimitirá?\nR. No lo he pensado.", [("No lo he pensado.", "unknown")]),
        ("Lo llaman «el Flaco» desde niño.", []),
    ],
)
def test_quotes_and_stance(text, expected):
    assert [(q.of(text), q.stance) for q in find_quotes(text, sentences_of(text))] == expected
