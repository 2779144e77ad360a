"""A result as a table row, for CSV, xlsx and Parquet. The input's other columns pass through."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from contrasta.document import Failure, Relation, Report, Veracity, Wording
from contrasta.messages import Language, say
from contrasta.veracity.findings import by_claim
from contrasta.writers.phrases import citation, excerpt, said_by

Row = dict[str, Any]

COLUMNS: dict[str, type] = {
    "id": str,
    "verdict": str,
    "p_fake": float,
    "headline": str,
    "text": str,
    "reasons": str,
    "repeated_claims": int,
    "fact_checks": str,
    "false_spans": int,
    "unreliable_wording_spans": int,
    "partial_wording_spans": int,
    "unanswered": str,
    "worth_checking": str,
    "notices": str,
    "author": str,
    "date": str,
    "domain": str,
    "url": str,
    "error": str,
    "basis": str,
    "claims": str,
    "advice": str,
}
# The input's own column of one of these names keeps it, with its cells as they were typed.
_METADATA = {"author", "date", "domain", "url"}


def to_row(result: Report | Failure, language: Language) -> Row:
    """The cells of `COLUMNS` that the result has, then its extra columns."""
    source = result if isinstance(result, Failure) else result.article
    extra = {name: say(value, language) for name, value in source.extra.items()}
    return with_extra(own_cells(result, language), extra)


def own_cells(result: Report | Failure, language: Language) -> Row:
    if isinstance(result, Failure):
        return {"id": result.id, "error": say(result.error, language)}
    article, verdict = result.article, result.verdict
    row: Row = {
        "id": article.id,
        "verdict": verdict.label.value,
        "basis": verdict.basis.value,
        "p_fake": verdict.p_fake,
        "headline": article.headline,
        "text": "\n".join(filter(None, (article.subtitle, article.text))),
        "reasons": " | ".join(say(reason.message, language) for reason in verdict.reasons),
        "notices": " | ".join(say(notice, language) for notice in result.notices),
        "author": article.author,
        "date": article.date,
        "domain": article.domain,
        "url": article.url,
    }
    # Where the text was not analysed, a count of 0 would read as "nothing found".
    row |= _matches(result, language) if result.sentences or result.matches else {}
    return row | _spans(result) | _guidance(result, language) if result.sentences else row


def _matches(report: Report, language: Language) -> Row:
    repeated = by_claim(m for m in report.matches if m.relation is Relation.REPEATS)
    citations = dict.fromkeys(citation(match, language) for match in report.matches)
    return {"repeated_claims": len(repeated), "fact_checks": " | ".join(citations)}


def _spans(report: Report) -> Row:
    wordings = Counter(span.wording for span in report.spans)
    return {
        "false_spans": sum(span.veracity is Veracity.FALSE for span in report.spans),
        "unreliable_wording_spans": wordings[Wording.UNRELIABLE],
        "partial_wording_spans": wordings[Wording.PARTIAL],
        "unanswered": " ".join(report.unanswered),
        "worth_checking": " | ".join(p.of(report.text) for p in report.worth_checking),
    }


def _guidance(report: Report, language: Language) -> Row:
    claims = (": ".join(filter(None, (said_by(c), c.of(report.text)))) for c in report.claims)
    advice = (
        " ".join([say(a.message, language), *(f"«{excerpt(p, report.text)}»" for p in a.passages)])
        for a in report.advice
    )
    return {"claims": " | ".join(claims), "advice": " | ".join(advice)}


def with_extra(row: Row, extra: Mapping[str, Any]) -> Row:
    """Add the input's columns to a row. One whose name is taken gets `input_` in front."""
    taken = (COLUMNS.keys() | row.keys()) - _METADATA
    for name, value in extra.items():
        column = name
        while column in taken or (column != name and column in extra):
            column = f"input_{column}"
        taken.add(column)
        row[column] = value
    return row


@contextmanager
def gathered(
    rows: Iterable[Row], first: Iterable[str] = COLUMNS
) -> Iterator[tuple[list[str], Iterator[Row]]]:
    """Every column, and the rows again. The last row may bring a column, so they wait on disk."""
    columns = dict.fromkeys(first)
    with tempfile.TemporaryFile() as spool:
        for row in rows:
            columns |= dict.fromkeys(row)
            spool.write(json.dumps(row, ensure_ascii=False).encode(errors="replace") + b"\n")
        spool.seek(0)
        yield list(columns), map(json.loads, spool)
