"""The JSON report, which `report.schema.json` describes, and the way back from it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from contrasta.document import (
    Advice,
    Article,
    Basis,
    Claim,
    FactCheck,
    Failure,
    Framing,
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
    Sentence,
    Span,
    Stance,
    Turn,
    Veracity,
    Verdict,
    VerdictLabel,
    Wording,
)
from contrasta.errors import InputError
from contrasta.messages import Language, say

FORMAT_VERSION = 2
SCHEMA = Path(__file__).with_name("report.schema.json")

_METADATA = ("headline", "subtitle", "author", "date", "domain", "url")


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    """One result is an object. Any other number of them is an array."""
    objects = (to_dict(result, language) for result in results)
    opening = list(islice(objects, 2))
    if len(opening) == 1:
        stream.write(encode(opening[0], indent=2) + b"\n")
    else:
        write_array(chain(opening, objects), stream)


def write_array(values: Iterable[object], stream: BinaryIO) -> None:
    stream.write(b"[")
    for index, value in enumerate(values):
        stream.write((b",\n" if index else b"\n") + encode(value, indent=2))
    stream.write(b"\n]\n")


def encode(value: object, indent: int | None = None) -> bytes:
    """JSON in UTF-8. What a reader may take for a line end, or a terminal obey, is escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    for character in "\x85\x9b\x9d\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    # A lone surrogate, as in the name of a file that is not UTF-8, comes out as its JSON escape.
    return text.encode(errors="backslashreplace")


def to_dict(result: Report | Failure, language: Language = "es") -> dict[str, Any]:
    """A result as plain data, with its reasons and notices put into words."""
    if isinstance(result, Failure):
        extra = {"extra": dict(result.extra)} if result.extra else {}
        return {"id": result.id, "error": say(result.error, language), **extra}
    verdict = result.verdict
    return {
        "format_version": FORMAT_VERSION,
        "id": result.article.id,
        "text": result.text,
        "verdict": {
            "label": verdict.label.value,
            "basis": verdict.basis.value,
            "p_fake": verdict.p_fake,
            "p_style": verdict.p_style,
            "style_label": verdict.style_label and verdict.style_label.value,
            "reasons": [_reason(reason, language) for reason in verdict.reasons],
        },
        "parts": [_passage(part) | {"label": str(part.label)} for part in result.parts],
        "spans": list(map(_span_to_dict, result.spans)),
        "quotes": [_passage(quote) | {"stance": str(quote.stance)} for quote in result.quotes],
        "claims": [_spoken(claim) | {"score": claim.score} for claim in result.claims],
        "matches": list(map(_match_to_dict, result.matches)),
        "unanswered": [question.value for question in result.unanswered],
        "worth_checking": [_passage(passage) for passage in result.worth_checking],
        "advice": [_cited(advice, language) for advice in result.advice],
        "notices": [_message(notice, language) for notice in result.notices],
        "sentences": [_passage(s) | {"paragraph": s.paragraph} for s in result.sentences],
        "turns": [_spoken(turn) for turn in result.article.turns],
        "article": {name: str(getattr(result.article, name)) for name in _METADATA},
        "extra": {name: say(value, language) for name, value in result.article.extra.items()},
    }


def fact_check_to_dict(fact_check: FactCheck) -> dict[str, Any]:
    values = {field.name: getattr(fact_check, field.name) for field in fields(FactCheck)}
    return values | {"appearances": list(fact_check.appearances)}


def _passage(passage: Passage) -> dict[str, Any]:
    return {"start": passage.start, "end": passage.end}


def _span_to_dict(span: Span) -> dict[str, Any]:
    return {
        "start": span.start,
        "end": span.end,
        "label": str(span.label),
        "part": str(span.part),
        "wording": str(span.wording),
        "veracity": str(span.veracity),
    }


def _match_to_dict(match: Match) -> dict[str, Any]:
    return _passage(match) | {
        "relation": str(match.relation),
        "score": match.score,
        "fact_check": fact_check_to_dict(match.fact_check),
    }


def _spoken(passage: Claim | Turn) -> dict[str, Any]:
    said = {"speaker": passage.speaker, "time": passage.time}
    return _passage(passage) | {name: value for name, value in said.items() if value}


def _message(message: Message, language: Language) -> dict[str, Any]:
    return {"code": message.code, "values": dict(message.values), "text": say(message, language)}


def _cited(remark: Reason | Advice, language: Language) -> dict[str, Any]:
    return _message(remark.message, language) | {"passages": list(map(_passage, remark.passages))}


def _reason(reason: Reason, language: Language) -> dict[str, Any]:
    weighed = {"weight": reason.weight, "from_evidence": reason.from_evidence}
    return _cited(reason, language) | weighed


def from_dict(data: Mapping[str, Any]) -> Report | Failure:
    """The result that `to_dict` described."""
    if "error" in data:
        return Failure(data["id"], data["error"], data.get("extra", {}))
    return report_from_dict(data)


def report_from_dict(data: Mapping[str, Any]) -> Report:
    if data["format_version"] > FORMAT_VERSION:
        raise InputError(f"the report is of format {data['format_version']}: upgrade Contrasta")
    metadata = data["article"]
    titles = filter(None, (metadata["headline"], metadata["subtitle"]))
    body = data["text"][sum(len(title) + 1 for title in titles) :]
    turns = tuple(Turn(**turn) for turn in data.get("turns", ()))
    return Report(
        Article(body, id=data["id"], extra=data["extra"], turns=turns, **metadata),
        data["text"],
        tuple(Sentence(**sentence) for sentence in data["sentences"]),
        tuple(Part(p["start"], p["end"], PartLabel(p["label"])) for p in data["parts"]),
        tuple(Quote(q["start"], q["end"], Stance(q["stance"])) for q in data["quotes"]),
        tuple(map(_span_from_dict, data["spans"])),
        tuple(Claim(**claim) for claim in data["claims"]),
        tuple(map(_match_from_dict, data["matches"])),
        tuple(Message(notice["code"], notice["values"]) for notice in data["notices"]),
        verdict=_verdict(data["verdict"]),
        unanswered=tuple(map(Question, data["unanswered"])),
        worth_checking=_passages(data["worth_checking"]),
        advice=tuple(
            Advice(Message(a["code"], a["values"]), _passages(a["passages"]))
            for a in data.get("advice", ())
        ),
    )


def _verdict(data: Mapping[str, Any]) -> Verdict:
    reasons = tuple(
        Reason(
            Message(r["code"], r["values"]),
            r["weight"],
            _passages(r["passages"]),
            r["from_evidence"],
        )
        for r in data["reasons"]
    )
    # Format 1 had no basis, and let style call a text true.
    basis = data.get("basis") or ("evidence" if any(r.from_evidence for r in reasons) else "style")
    label = "no_red_flags" if (data["label"], basis) == ("likely_true", "style") else data["label"]
    style_label = VerdictLabel(data["style_label"]) if data.get("style_label") else None
    return Verdict(
        VerdictLabel(label), data["p_fake"], reasons, data["p_style"], style_label, Basis(basis)
    )


def _passages(data: Iterable[Mapping[str, int]]) -> tuple[Passage, ...]:
    return tuple(Passage(**passage) for passage in data)


def _span_from_dict(data: Mapping[str, Any]) -> Span:
    return Span(
        data["start"],
        data["end"],
        Question(data["label"]),
        PartLabel(data["part"]),
        Wording(data["wording"]),
        Veracity(data["veracity"]),
    )


def _match_from_dict(data: Mapping[str, Any]) -> Match:
    stored = data["fact_check"]
    typed = {
        "veracity": Ruling(stored["veracity"]),
        "appearances": tuple(stored["appearances"]),
        "framing": stored["framing"] and Framing(stored["framing"]),
    }
    fact_check = FactCheck(**stored | typed)
    return Match(data["start"], data["end"], Relation(data["relation"]), data["score"], fact_check)
