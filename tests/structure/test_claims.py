from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import Article, Checker
from contrasta.document import Document, Question, Span
from contrasta.structure.edges import tidied
from contrasta.structure.turns import is_debate, labels_in

JOBS = "El paro bajó un 12 % en Valdemora el año pasado."
DEBT = "Ustedes han duplicado la deuda, que ya supera los 40 millones de euros."
GREETING = "Buenas noches a todos y gracias por venir."


def said(report):
    return [(claim.of(report.text), claim.speaker, claim.time) for claim in report.claims]


def test_every_claim_is_listed_in_order_and_nothing_else(checker):
    others = [f"Hemos construido {n}.000 viviendas públicas desde 2019." for n in (2, 3)]
    report = checker.check(
        " ".join([GREETING, JOBS, "Creo en esta tierra.", DEBT, *others, "Pásalo."])
    )
    assert said(report) == [(claim, "", "") for claim in (JOBS, DEBT, *others)]
    best = sorted(report.claims, key=lambda claim: -claim.score)[:3]
    assert [p.start for p in report.worth_checking] == [claim.start for claim in best]


def test_a_speech_gets_no_one_verdict(checker):
    speech = (
        f"Gracias, señor presidente. Señorías, vengo a pedirles su apoyo. {JOBS} {DEBT} Nosotros "
        "hemos cumplido y vamos a seguir cumpliendo. Sé que no es fácil, pero les tiendo la mano. "
        "Los ciudadanos nos están mirando. Muchas gracias."
    )
    verdict = checker.check(speech).verdict
    assert (verdict.label, verdict.reasons[0].message.code) == ("uncertain", "genre_speech")


def test_small_talk_has_no_claim(checker):
    report = checker.check("Hola, Marta. ¿Cenamos el día 14 a las 21:30? Un beso y hasta luego.")
    assert (report.claims, report.worth_checking) == ((), ())


@pytest.mark.parametrize(
    ("line", "separator", "is_timed"),
    [
        ("[{time}] {speaker}: {words}", "\n", True),
        ("{time} - {speaker}: {words}", "\n\n", True),
        ("{speaker} ({time}): {words}", "\n", True),
        ("{speaker}  {time}\n{words}", "\n\n", True),
        ("({time}) {speaker}: {words}", " ", True),
        ("{speaker}: {words}", "\n", False),
        ("{speaker}.- {words}", "\n", False),
    ],
)
def test_a_pasted_debate_is_its_claims_with_speaker_and_time(checker, line, separator, is_timed):
    turns = [(GREETING, "MODERADORA", "00:00:05"), (JOBS, "Ana Ruiz", "00:12:40")]
    turns.append((DEBT, "Luis de la Vega", "01:03:15"))
    lines = (line.format(words=w, speaker=s, time=t) for w, s, t in turns)
    report = checker.check(separator.join(lines))
    assert said(report) == [(words, speaker, time * is_timed) for words, speaker, time in turns[1:]]
    assert report.verdict.label == "uncertain"
    assert report.verdict.reasons[0].message.code == "genre_speech"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (("URGENTE", "ATENCIÓN", "IMPORTANTE"), False),
        (("ÚLTIMA HORA", "MUY GRAVE", "Fuente"), False),
        (("ANA RUIZ", "LUIS VEGA", "ANA RUIZ"), True),
    ],
)
def test_headings_make_no_debate(labels, expected):
    lines = (f"{a}: {b}" for a, b in zip(labels, (JOBS, DEBT, JOBS), strict=True))
    text = "\n".join(lines)
    assert is_debate(Document(Article(text), text)) == expected


def test_a_time_stamp_alone_keeps_the_speaker(checker):
    report = checker.check(f"[0:05] Ana Ruiz: {GREETING}\n[0:12] {JOBS}")
    assert said(report) == [(JOBS, "Ana Ruiz", "0:12")]


@pytest.mark.parametrize("model", [None, Path(__file__).parents[1] / "storage/format-1/contrasta"])
def test_claims_take_the_turns_that_a_reader_gave(model):
    claim = "La alcaldesa Ruiz abrió 30 bibliotecas en Valdeluna el año pasado."
    article = Article.spoken([("Hola a todos.", "Eva", "0:01"), (claim, "Ana", "0:07")])
    assert said(Checker(model).check(article)) == [(claim, "Ana", "0:07")]


@pytest.mark.parametrize(
    "text",
    [f"URGENTE: {JOBS}\nFuente: un amigo", "Fecha: 3 de mayo\nLugar: la plaza\nHora: las diez"],
)
def test_headings_are_no_speakers(text):
    assert labels_in(text) == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Hubo [15].[000 casos] ayer", ["15.000", "casos"]),
        ("Subió un 3,[5] % en marzo", ["3,5 %"]),
        ("[Dijo que lo] sabía", ["Dijo"]),
        ("[Desde] entonces llueve", []),
        ("Toma [vitamina A] y [EL AGUA DE] aquí", ["vitamina A", "EL AGUA"]),
        (
            "Entra [en https]://a.example/b, y [en aviso].example.",
            ["en https://a.example/b", "en aviso.example"],
        ),
        ("[Vino ayer].Luego [se fue]", ["Vino ayer", "se fue"]),
        ("Llegó[, con prisa,] ayer", ["con prisa"]),
    ],
)
def test_span_edges(marked, expected):
    sentence = marked.replace("[", "").replace("]", "")
    marks = [at for at, letter in enumerate(marked) if letter in "[]"]
    edges = [at - count for count, at in enumerate(marks)]
    spans = [Span(*at, Question.WHAT) for at in zip(edges[::2], edges[1::2], strict=True)]
    assert [span.of(sentence) for span in tidied(sentence, spans)] == expected


@given(
    st.lists(
        st.sampled_from(["[0:05]", "ANA:", "Luis Gil:", "12:30", "\n", JOBS, "…"]), max_size=12
    )
)
def test_claims_lie_in_order_and_hold_words(checker, pieces):
    report = checker.check(" ".join([*pieces, GREETING]))
    edges = [at for claim in report.claims for at in (claim.start, claim.end)]
    assert edges == sorted(edges)
    assert all(words and words == words.strip() for words, _, _ in said(report))
