import pytest

from contrasta.document import (
    Article,
    Basis,
    FactCheck,
    Match,
    Message,
    Part,
    PartLabel,
    Passage,
    Question,
    Quote,
    Reason,
    Relation,
    Report,
    Ruling,
    Span,
    Stance,
    Veracity,
    Verdict,
    VerdictLabel,
    Wording,
)
from contrasta.text.sentences import sentences_of


@pytest.fixture(scope="session")
def report():
    """A report with one of everything, built by hand so that no model can change it."""
    article = Article(
        "🚨 Unos expertos dicen que el agua borra la memoria.\nAna Ruiz dijo «es falso» el martes.",
        headline="Alerta en Valdecierzo",
        id="007",
        author="Eva Gil",
        date="2024-03-12",
        domain="faro.example",
        url="https://faro.example/agua",
        extra={"canal": "WhatsApp"},
    )
    text = article.content

    def at(words):
        return text.index(words), text.index(words) + len(words)

    lead = at("🚨 Unos expertos dicen que el agua borra la memoria.")
    check = FactCheck(
        "El agua borra la memoria",
        "https://lupa.example/agua",
        "La Lupa",
        "Bulo",
        Ruling.FALSE,
        date="2024-03-13",
    )
    return Report(
        article,
        text,
        sentences_of(text),
        parts=(
            Part(*at("Alerta en Valdecierzo"), PartLabel.HEADLINE),
            Part(*lead, PartLabel.LEAD),
            Part(*at("Ana Ruiz dijo «es falso» el martes."), PartLabel.BODY),
        ),
        quotes=(Quote(*at("«es falso»"), Stance.AGREES),),
        spans=(
            Span(*at("en Valdecierzo"), Question.WHERE, PartLabel.HEADLINE),
            Span(*at("Unos expertos"), Question.WHO, PartLabel.LEAD, Wording.UNRELIABLE),
            Span(*at("el agua borra"), Question.WHAT, PartLabel.LEAD, veracity=Veracity.FALSE),
            Span(*at("el martes"), Question.WHEN, PartLabel.BODY, Wording.PARTIAL),
        ),
        matches=(Match(*lead, Relation.REPEATS, 0.93, check),),
        notices=(Message("notice_store_searched", {"count": 2}),),
        verdict=Verdict(
            VerdictLabel.LIKELY_FAKE,
            0.91,
            (Reason(Message("corrected"), 1.5, (Passage(*at("expertos dicen")),)),),
            basis=Basis.EVIDENCE,
        ),
        unanswered=(Question.WHEN, Question.WHY),
        worth_checking=(Passage(*lead),),
    )


@pytest.fixture(scope="session")
def bare():
    """Make the report of a text that was given a verdict and nothing else."""

    def make(text="Un texto.", **fields):
        article = Article(text, **fields)
        return Report(article, article.content, verdict=Verdict(VerdictLabel.UNCERTAIN, 0.5))

    return make
