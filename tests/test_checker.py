import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import Article, Checker, ContrastaError
from contrasta.document import MAX_ARTICLE_LENGTH

STORY = (Path(__file__).parents[1] / "examples/cronica.txt").read_text(encoding="utf-8")
SENTENCE = "La alcaldesa Remedios Albarrán inauguró un hospital el lunes en Valdemora."
ANSWERS = [
    ("WHO", "La alcaldesa Remedios Albarrán"),
    ("WHAT", "un hospital"),
    ("WHEN", "el lunes"),
    ("WHERE", "en Valdemora"),
]


def answers(report):
    return [(span.label, span.of(report.text)) for span in report.spans]


def test_the_answers_of_a_sentence(checker):
    report = checker.check(SENTENCE)
    assert answers(report) == ANSWERS
    assert report.unanswered == ("WHY", "HOW")
    named = [span for span in report.spans if span.label != "WHAT"]
    assert {(span.wording, span.veracity) for span in named} == {("reliable", "unknown")}


def test_vague_wording_is_marked_but_never_false(checker):
    report = checker.check("Algunos expertos descubrieron hace tiempo un remedio milagroso.")
    assert {span.label for span in report.spans if span.wording != "reliable"} >= {"WHO", "WHEN"}
    assert {span.veracity for span in report.spans} == {"unknown"}


def test_an_article_with_no_when(checker):
    report = checker.check("La alcaldesa inauguró un hospital en Valdemora.")
    assert report.unanswered == ("WHEN", "WHY", "HOW")


def test_a_text_with_no_span_still_gets_a_verdict(checker):
    report = checker.check("Pues sí, claro que sí.")
    assert (report.spans, report.worth_checking, len(report.unanswered)) == ((), (), 6)
    assert report.verdict.label == "no_red_flags"


def test_an_interview(checker):
    report = checker.check(
        "«El puente aguantará cien años»\n"
        "La ingeniera Marta Solbes dirigió la reforma del puente de Valdemora.\n"
        "—¿Cuándo empezaron las obras?\n—Empezamos el 3 de julio. Fue duro."
    )
    assert [quote.of(report.text) for quote in report.quotes] == [
        "«El puente aguantará cien años»",
        "¿Cuándo empezaron las obras?",
        "Empezamos el 3 de julio. Fue duro.",
    ]
    assert ("WHEN", "el 3 de julio") in answers(report)


def test_a_text_in_capitals(checker):
    assert answers(checker.check(SENTENCE.upper())) == [(q, text.upper()) for q, text in ANSWERS]


def test_three_thousand_words_without_a_full_stop(checker):
    report = checker.check("la alcaldesa inauguró un hospital el lunes en Valdemora y " * 300)
    assert report.spans[-1].end > len(report.text) - 100
    assert answers(report).count(("WHEN", "el lunes")) > 200


def test_wrapping_at_72_columns_changes_nothing(checker):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in STORY.split("\n\n"))
    clean, report = checker.check(STORY), checker.check(wrapped)
    assert report.text == wrapped
    assert (report.parts, report.spans, report.verdict) == (clean.parts, clean.spans, clean.verdict)


def test_a_chat_message_keeps_its_text_and_its_offsets(checker):
    message = f"🚨👨‍👩‍👧 *URGENTE* 🚨\n{SENTENCE}\nhttps://faro.example/x?a=1 🙏"
    report = checker.check(message)
    assert report.text == message
    assert set(ANSWERS) <= set(answers(report))


def test_decomposed_accents_and_windows_line_ends(checker):
    typed = unicodedata.normalize("NFD", STORY).replace("\n", "\r\n")
    assert checker.check(typed) == checker.check(STORY)


def test_a_report_does_not_depend_on_its_batch_or_on_threads(checker):
    texts = [STORY, "This is not Spanish at all, I am afraid.", SENTENCE, "", STORY.upper()]
    alone = [Checker(threads=1).check(text) for text in texts]
    assert list(checker.check_many(texts)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Checker().check, texts)) == alone


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("Cierra el puente viejo\nDesde hoy.", "Cierra el puente viejo\nDesde hoy."),
        ("Cierra el  puente viejo Desde hoy.", "Cierra el puente viejo\nDesde hoy."),
        ("Cierra el puente viejo", "Cierra el puente viejo"),
        ("Cierra el puente viejo hoy.", "Cierra el puente viejo\nCierra el puente viejo hoy."),
    ],
)
def test_a_headline_repeated_in_the_text_appears_once(text, content):
    assert Article(text, headline="Cierra el puente viejo").content == content


def test_cues_become_turns_that_hold_their_words():
    cues = [(" Buenas\ntardes ", "Ana", "0:01"), ("", "Ana", "0:02"), ("a todos.", "Ana", "0:03")]
    article = Article.spoken([*cues, ("Adio\u0301s.", "Luis", "0:09")])
    assert article.content == "Buenas tardes a todos.\nAdiós."
    assert [(turn.of(article.content), turn.speaker, turn.time) for turn in article.turns] == [
        ("Buenas tardes", "Ana", "0:01"),
        ("a todos.", "Ana", "0:03"),
        ("Adiós.", "Luis", "0:09"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * (MAX_ARTICLE_LENGTH + 1), "limit"), ("\ud83d", "surrogate")],
    ids=["long", "broken"],
)
def test_refusals(text, cause):
    with pytest.raises(ContrastaError, match=cause):
        Article(text)


PIECES = st.one_of(
    st.sampled_from([*STORY.split(" "), "\n", "\n\n", "«", '"', "—"]), st.text(max_size=6)
)


@given(st.lists(PIECES, max_size=60).map(" ".join), st.lists(PIECES, max_size=5).map(" ".join))
def test_any_text_gives_a_consistent_report(checker, text, headline):
    report = checker.check(Article(f"{SENTENCE} {text}", headline))
    for found in (report.sentences, report.parts, report.spans, report.quotes):
        assert all(0 <= item.start < item.end <= len(report.text) for item in found)
        assert all(first.end <= second.start for first, second in pairwise(found))
    for span in report.spans:
        [part] = [part for part in report.parts if part.overlaps(span)]
        assert part.label == span.part
    assert (report.verdict.p_fake is None) == (report.verdict.label == "not_assessed")
