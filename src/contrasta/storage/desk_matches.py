"""The step that takes the copies of fact-checks out of the desk's reports, and refers to them."""

import hashlib
import json
import math
import sqlite3
from collections import defaultdict
from typing import Any

from contrasta.storage.fact_check_rows import DESK, claim_digest, digest_of, page_of

Json = dict[str, Any]

_TABLES = """
CREATE TABLE desk_matches (
    item INTEGER NOT NULL,
    fact_check TEXT NOT NULL,
    digest BLOB NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    relation TEXT NOT NULL,
    score REAL NOT NULL
);
CREATE INDEX desk_matches_by_item ON desk_matches (item);
CREATE INDEX desk_matches_by_fact_check ON desk_matches (fact_check);
CREATE TABLE desk_decisions (
    item INTEGER NOT NULL,
    fact_check TEXT NOT NULL,
    digest BLOB NOT NULL,
    decision TEXT NOT NULL,
    PRIMARY KEY (item, fact_check)
) WITHOUT ROWID;
ALTER TABLE desk_items ADD notices TEXT NOT NULL DEFAULT '[]';
DROP INDEX desk_items_to_match;
UPDATE desk_items SET store_revision = -1;
CREATE INDEX desk_items_to_match ON desk_items (status != 'open', id DESC, store_revision)
"""


def refer_to_fact_checks(connection: sqlite3.Connection) -> None:
    """Every item is also marked to be matched again, which renews its place in the queue."""
    for statement in _TABLES.split(";"):
        connection.execute(statement)
    connection.execute("CREATE INDEX while_upgrading ON fact_checks (digest)")
    for (item,) in connection.execute("SELECT item FROM desk_reports").fetchall():
        query = "SELECT report, corrections FROM desk_reports WHERE item = ?"
        report, corrections = map(json.loads, connection.execute(query, (item,)).fetchone())
        _move_matches(connection, item, report, corrections.pop("matches", {}))
        for span in corrections.get("spans", ()):
            if span["veracity"] == _offered(span, report["spans"]):
                span["veracity"] = None
        notices = [{"code": n["code"], "values": n["values"]} for n in report["notices"]]
        connection.execute(
            "UPDATE desk_items SET notices = ? WHERE id = ?", (json.dumps(notices), item)
        )
        connection.execute(
            "UPDATE desk_reports SET (report, corrections) = (?, ?) WHERE item = ?",
            (_dumped(_without_evidence(report)), json.dumps(corrections), item),
        )
    connection.execute("DROP INDEX while_upgrading")


def _move_matches(
    connection: sqlite3.Connection, item: int, report: Json, decisions: dict[str, str]
) -> None:
    """A fact-check that is no longer stored leaves nothing behind."""
    weighed = {r["values"]["claim"] for r in report["verdict"]["reasons"] if _cites(r)}
    decided: dict[tuple[str, bytes], set[str | None]] = defaultdict(set)
    for match in report["matches"]:
        url, claim = match["fact_check"]["url"], match["fact_check"]["claim"]
        if not (stored := _stored(connection, url, claim)):
            continue
        id, under_review, framing, source = stored
        # Format 1 read a rating of "No es cierto que X" as one of X.
        if source == DESK and match["relation"] == "repeats" and weighed and claim not in weighed:
            continue
        reference = (id, claim_digest(under_review, framing))
        connection.execute(
            "INSERT INTO desk_matches VALUES (?, ?, ?, ?, ?, ?, ?)",
            (item, *reference, match["start"], match["end"], match["relation"], match["score"]),
        )
        key = hashlib.sha256(repr((match["start"], url, claim)).encode()).hexdigest()[:12]
        decided[reference].add(decisions.get(key))
    for reference, made in decided.items():
        # Each passage had its own decision. A fact-check that still counted in one still does.
        if "confirmed" in made or made == {"rejected"}:
            decision = "confirmed" if "confirmed" in made else "rejected"
            row = (item, *reference, decision)
            connection.execute("INSERT INTO desk_decisions VALUES (?, ?, ?, ?)", row)


def _stored(connection: sqlite3.Connection, url: str, claim: str) -> Any:
    """The fact-check at that link or else, since a rating's link can change, the desk's."""
    return connection.execute(
        """SELECT id, iif(hoax = '', claim, hoax), framing, source FROM fact_checks
           WHERE digest = :digest AND (page = :page OR source = :desk) ORDER BY page != :page""",
        {"digest": digest_of(claim), "page": page_of(url), "desk": DESK},
    ).fetchone()


def _offered(span: Json, spans: list[Json]) -> str:
    """The veracity that the editor showed for a span. Only another one was a person's choice."""
    under = (s for s in spans if s["start"] < span["end"] and span["start"] < s["end"])
    return next((str(s["veracity"]) for s in under), "unknown")


def _without_evidence(report: Json) -> Json:
    ranked = report["worth_checking"]
    claims = [passage | {"score": 1 / rank} for rank, passage in enumerate(ranked, 1)]
    return report | {
        "verdict": _style_alone(report["verdict"]),
        "spans": [span | {"veracity": "unknown"} for span in report["spans"]],
        "claims": sorted(claims, key=lambda claim: claim["start"]),
        "matches": [],
        "notices": [],
    }


def _style_alone(verdict: Json) -> Json:
    """Format 1 kept no style score, but each reason holds its share of the log-odds."""
    label, p_fake = verdict["label"], verdict["p_fake"]
    if shift := sum(reason["weight"] for reason in verdict["reasons"] if _cites(reason)):
        bounded = min(max(p_fake, 1e-4), 1 - 1e-4)
        p_fake = round(1 / (1 + (1 - bounded) / bounded * math.exp(shift)), 4)
        label = "likely_fake" if p_fake >= 0.75 else "uncertain" if p_fake > 0.25 else "likely_true"
    reasons = [r | {"from_evidence": False} for r in verdict["reasons"] if not _cites(r)]
    return {"label": label, "p_fake": p_fake, "p_style": p_fake, "reasons": reasons}


def _cites(reason: Json) -> bool:
    return str(reason["code"]).startswith("fact_check_")


def _dumped(report: Json) -> str:
    """A file's name, which is the report's id, may hold a lone surrogate."""
    return json.dumps(report, ensure_ascii=False).encode(errors="backslashreplace").decode()
