"""What matches do to the spans and the verdict."""

from dataclasses import replace

import pytest

from contrasta.document import (
    Article,
    Document,
    FactCheck,
    Match,
    Question,
    Relation,
    Report,
    Ruling,
    Span,
)
from contrasta.messages import say
from contrasta.veracity.scale import verdict_of
from contrasta.veracity.weighing import rule_on_spans, with_matches
from contrasta.writers.json import from_dict, to_dict

CLAIM = "El Ayuntamiento de Villaseca multará con 600 euros a quien tienda ropa en el balcón"
NEWS = (
    "La feria del libro abrió el viernes con ochenta casetas, según informó la organización. "
    "Los libreros esperan vender más que el año pasado, explicó su presidenta, Inés Olmo.\n"
)


def matched(text, *rulings, relation=Relation.REPEATS):
    start = text.index(CLAIM)
    checks = (FactCheck(CLAIM, f"u{n}", veracity=Ruling(r)) for n, r in enumerate(rulings))
    matches = tuple(Match(start, len(text), relation, 1.0, check) for check in checks)
    return Document(Article(text), text, matches=matches)


def weighed(p_style, document):
    verdict = replace(verdict_of(p_style), p_style=p_style)
    return with_matches(Report(document.article, document.text, verdict=verdict), document.matches)


def test_one_hoax_makes_a_long_article_likely_fake_and_is_cited(add, check):
    fact_check = add(CLAIM)
    report = check(f"{NEWS * 15}{CLAIM}.")
    assert report.verdict.label == "likely_fake"
    reason = report.verdict.reasons[0]
    assert [passage.of(report.text) for passage in reason.passages] == [f"{CLAIM}."]
    for language in ("es", "en"):
        assert f"La Lupa, Falso, 2024-03-05, {fact_check.url}" in say(reason.message, language)
    false = [span for span in report.spans if span.veracity == "false"]
    assert false and all(span.start >= report.text.index(CLAIM) for span in false)


def test_a_debunk_keeps_its_verdict_and_its_spans(add, check):
    text = f"Un mensaje asegura que «{CLAIM}». Es falso, según el consistorio."
    before = check(text)
    add(CLAIM)
    after = check(text)
    assert after.matches
    assert (after.verdict, after.spans) == (before.verdict, before.spans)


def test_a_claim_rated_true_marks_its_spans_true(add, check):
    add(CLAIM, "Verdadero")
    report = check(CLAIM)
    assert report.verdict.label == "likely_true"
    assert {span.veracity for span in report.spans} == {"true", "unknown"}


@pytest.mark.parametrize(
    ("text", "rulings", "before", "after", "codes"),
    [
        (CLAIM, ["false"], 0.02, 0.99, ["false"]),
        (CLAIM, ["false", "mixed"], 0.02, 0.99, ["false"]),
        (CLAIM, ["mixed"], 0.02, 0.65, ["mixed"]),
        (CLAIM, ["unrated"], 0.02, 0.5, ["unrated"]),
        (CLAIM, ["unrated"], 0.6, 0.6, ["unrated"]),
        (CLAIM, ["true"], 0.8, 0.02, ["true"]),
        (CLAIM, ["true", "unrated"], 0.8, 0.02, ["true"]),
        (f"{CLAIM} de 2031", ["true"], 0.8, 0.8, ["true_in_part"]),
        (NEWS + CLAIM, ["true"], 0.8, 0.8, ["true_in_part"]),
        (NEWS + CLAIM, ["true"], 0.3, 0.3, ["true_in_part"]),
        (CLAIM, ["true", "false"], 0.02, 0.5, ["conflict"]),
        (CLAIM, ["true"] * 30 + ["false"], 0.95, 0.5, ["conflict"]),
    ],
)
def test_a_sure_match_sets_the_probability(text, rulings, before, after, codes):
    verdict = weighed(before, matched(text, *rulings)).verdict
    assert verdict.p_fake == after
    assert [reason.message.code for reason in verdict.reasons] == [f"fact_check_{c}" for c in codes]
    assert all(say(reason.message, "es") for reason in verdict.reasons)


@pytest.mark.parametrize(
    ("text", "ruling", "before", "label", "basis"),
    [
        (CLAIM, "true", 0.8, "likely_true", "evidence"),
        (CLAIM, "false", 0.1, "likely_fake", "evidence"),
        (CLAIM, "mixed", 0.1, "uncertain", "evidence"),
        (CLAIM, "unrated", 0.1, "uncertain", "evidence"),
        (CLAIM, "unrated", 0.9, "likely_fake", "style"),
        (NEWS + CLAIM, "true", 0.1, "no_red_flags", "style"),
    ],
)
def test_a_label_rests_on_evidence_only_if_that_points_its_way(text, ruling, before, label, basis):
    verdict = weighed(before, matched(text, ruling)).verdict
    assert (verdict.label, verdict.basis) == (label, basis)


def test_style_that_abstained_still_does_when_its_evidence_goes():
    document = matched(CLAIM, "false")
    verdict = replace(verdict_of(0.5), p_fake=0.9, p_style=0.9)
    report = with_matches(Report(document.article, CLAIM, verdict=verdict), document.matches)
    assert with_matches(from_dict(to_dict(report)), ()).verdict == verdict


@pytest.mark.parametrize("relation", [Relation.ABOUT, Relation.RELATED])
def test_only_a_repeat_counts(relation):
    document = matched(CLAIM, "false", relation=relation)
    assert weighed(0.1, document).verdict.p_fake == 0.1


def test_weighing_again_replaces_the_earlier_weighing():
    document = matched(CLAIM, "false")
    report = weighed(0.2, document)
    assert with_matches(report, document.matches) == report
    assert with_matches(report, ()).verdict == replace(verdict_of(0.2), p_style=0.2)


@pytest.mark.parametrize(
    ("rulings", "veracity"),
    [(["false"], "false"), (["mixed"], "unknown"), (["true", "false"], "unknown")],
)
def test_only_the_spans_of_the_claim_take_its_veracity(rulings, veracity):
    text = f"{CLAIM}, y mañana lloverá"
    spans = (
        Span(0, 28, Question.WHO),
        Span(29, 50, Question.WHAT),
        Span(text.index("mañana"), len(text), Question.WHAT),
    )
    document = rule_on_spans(replace(matched(text, *rulings), spans=spans))
    assert [span.veracity for span in document.spans] == ["unknown", veracity, "unknown"]


def test_a_doubtful_match_moves_the_verdict_less():
    document = matched(CLAIM, "false")
    doubtful = replace(document, matches=(replace(document.matches[0], score=0.5),))
    assert weighed(0.21, doubtful).verdict.p_fake == 0.6


def test_a_conflict_cites_the_side_that_is_outnumbered():
    (reason,) = weighed(0.5, matched(CLAIM, *["true"] * 30, "false")).verdict.reasons
    assert reason.message.values["source"] == "u30; u0; u1; +28"


def test_a_text_that_style_cannot_assess_takes_the_verdict_of_its_evidence(checker):
    report = checker.check("The town hall will fine anyone who hangs out the washing")
    match = Match(0, 10, Relation.REPEATS, 0.9, FactCheck(CLAIM, "u", veracity=Ruling.FALSE))
    assert with_matches(report, [match]).verdict.label == "likely_fake"
    assert with_matches(with_matches(report, [match]), []) == report
    assert report.verdict.label == "not_assessed"
