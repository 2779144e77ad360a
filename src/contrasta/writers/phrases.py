"""Pieces of wording that the terminal, the tables and the HTML share."""

import re
from collections.abc import Iterable
from datetime import date

from contrasta.document import (
    Advice,
    Basis,
    Claim,
    FactCheck,
    Framing,
    Match,
    Passage,
    Question,
    Reason,
    Relation,
    Report,
    Verdict,
    VerdictLabel,
)
from contrasta.evidence.ratings import ruling_of
from contrasta.messages import Language, say, translate
from contrasta.text.rating_codes import code_of, label
from contrasta.veracity.genre import SPEECH
from contrasta.veracity.scams import is_scam

# Control characters, and the overrides that reverse the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DAYS_IN_A_MONTH = 30.44
_SEARCHES = ("notice_store_searched", "notice_google", "notice_google_partly")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def excerpt(passage: Passage, text: str, length: int = 200) -> str:
    """The passage on one line, cut short if it is long."""
    words = " ".join(text[passage.start : min(passage.end, passage.start + length)].split())
    return words if passage.end - passage.start <= length else words.rsplit(" ", 1)[0] + "…"


def opening(report: Report) -> str:
    """The headline or, where there is none, the first words: what to call a report in a list."""
    first_line = report.article.headline or report.text.partition("\n")[0]
    end = len(first_line) if report.article.headline or len(first_line) > 40 else len(report.text)
    return excerpt(Passage(0, end), report.text, 140) or report.article.id


def questions(unanswered: Iterable[Question], language: Language) -> str:
    return ", ".join(translate(f"question_{question}", language).lower() for question in unanswered)


def percent(p_fake: float) -> int:
    """Never 0 or 100, which would claim a certainty that no model has."""
    return min(max(round(100 * p_fake), 1), 99)


def outcome(label: VerdictLabel, basis: Basis) -> str:
    """What a verdict is shown as. Style can raise a suspicion, and no more."""
    return "suspect" if (label, basis) == (VerdictLabel.LIKELY_FAKE, Basis.STYLE) else label.value


def is_speech(report: Report) -> bool:
    """A speech or a debate is shown as its claims, since no one verdict fits them all."""
    verdict = report.verdict
    return any(reason.message == SPEECH for reason in verdict.reasons) and not is_scam(verdict)


def left_open(report: Report) -> tuple[Question, ...]:
    """The unanswered questions, where there is a story to ask them of."""
    is_story = bool(report.claims or report.article.headline)
    is_other = is_speech(report) or is_scam(report.verdict)
    return report.unanswered if is_story and not is_other else ()


def shown_as(report: Report) -> str:
    verdict = report.verdict
    shown = "speech" if is_speech(report) else outcome(verdict.label, verdict.basis)
    return "scam" if shown == "suspect" and is_scam(verdict) else shown


def meaning(verdict: Verdict, language: Language) -> str:
    """What the verdict rests on, and what it does not say."""
    if verdict.p_fake is None:
        return translate("verdict_no_probability", language)
    if verdict.basis is Basis.EVIDENCE:
        return translate("meaning_evidence", language)
    return translate(f"meaning_{outcome(verdict.label, verdict.basis)}", language)


def score(p_fake: float | None, basis: Basis, language: Language) -> str:
    """From style alone, the figure ranks texts and is not put as a chance of being false."""
    if p_fake is None:
        return ""
    code = "probability" if basis is Basis.EVIDENCE else "style_score"
    return translate(code, language, percent=percent(p_fake))


def direction(reason: Reason) -> str:
    """Which way a reason pushes the verdict. Only evidence pushes it towards true."""
    if not reason.weight:
        return "neither"
    if reason.from_evidence:
        return "fake" if reason.weight > 0 else "true"
    return "more" if reason.weight > 0 else "less"


def cited(remark: Reason | Advice, text: str) -> list[Passage]:
    """Its passages, but for those whose words it has already shown."""
    distinct = {" ".join(p.of(text).split()): p for p in reversed(remark.passages)}
    distinct.pop(str(remark.message.values.get("words")), None)
    return [passage for passage in remark.passages if passage in distinct.values()]


def said_by(claim: Claim) -> str:
    return " · ".join(filter(None, (claim.time, claim.speaker)))


def search_notes(report: Report, language: Language) -> list[str]:
    """What was searched for fact-checks and, if that found nothing, what nothing means."""
    notes = [say(notice, language) for notice in report.notices]
    searched = any(notice.code in _SEARCHES for notice in report.notices)
    return [translate("no_matches", language), *notes] if searched and not report.matches else notes


def rating(fact_check: FactCheck, language: Language) -> str:
    """A common rating in the reader's language, or else the publisher's words and our reading."""
    if code_of(fact_check.rating) and ruling_of(fact_check.rating) is fact_check.veracity:
        return label(fact_check.rating, language)
    ruling = translate(f"ruling_{fact_check.veracity}", language)
    if fact_check.rating.casefold() in ("", ruling.casefold()):
        return fact_check.rating or ruling
    return f"{fact_check.rating} [{ruling.lower()}]"


def dated(fact_check: FactCheck, language: Language) -> str:
    """Its date and, once that is long past, its age: events change, and a ruling may not hold."""
    try:
        months = int((date.today() - date.fromisoformat(fact_check.date)).days / _DAYS_IN_A_MONTH)
    except ValueError:
        return fact_check.date
    if months < 2:
        return fact_check.date
    unit, count = ("months", months) if months < 24 else ("years", months // 12)
    return f"{fact_check.date} ({translate(f'age_{unit}', language, count=count)})"


def relation(match: Match, language: Language) -> str:
    """What the text does with the claim. Of a stored denial, the claim is the hoax it denies."""
    return f"{relation_label(match, language)}: «{match.fact_check.under_review}»"


def relation_label(match: Match, language: Language) -> str:
    """Where the fact-check's words name no sure claim, the text has no side to be on."""
    unsure = match.fact_check.framing in (Framing.AMBIGUOUS, Framing.COMMENTARY)
    name = "unsure" if unsure and match.relation is Relation.ABOUT else match.relation
    return translate(f"relation_{name}", language)


def citation(match: Match, language: Language) -> str:
    check = match.fact_check
    source = filter(None, (rating(check, language), check.publisher, check.date, check.url))
    return f"{relation(match, language)} ({', '.join(source)})"
