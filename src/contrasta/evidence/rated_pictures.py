"""Pictures as evidence: one that the newsroom has rated is known again, with or without words."""

import re
import sqlite3
from dataclasses import replace

from contrasta.document import PICTURE_HASH, Document, Match, Relation
from contrasta.evidence import store
from contrasta.text.folding import fold

_SCORE = 0.99
_MOST_BITS_APART = 40
"""Of 256. Unrelated pictures differ in about 128."""
_WORDS_IN_COMMON = 0.85
_HASH = re.compile(r"[0-9a-f]{64}")
_RATED = """
    SELECT item, hash, words, id, url, claim FROM desk_reviews CROSS JOIN desk_pictures USING (item)
"""


def with_pictures(connection: sqlite3.Connection, document: Document) -> Document:
    """Where the words have matched a fact-check too, they say what the text does with it."""
    known = {
        match.fact_check.id for match in document.matches if match.relation is not Relation.RELATED
    }
    found = {
        m.fact_check.id: m for m in _matches(connection, document) if m.fact_check.id not in known
    }
    kept = (match for match in document.matches if match.fact_check.id not in found)
    matches = sorted([*found.values(), *kept], key=lambda m: list(Relation).index(m.relation))
    return replace(document, matches=tuple(matches)) if found else document


def _matches(connection: sqlite3.Connection, document: Document) -> list[Match]:
    """Two screenshots of one app look alike, so a picture must also have the rated one's words.

    With other words besides, it may be a debunk or the photograph in its true setting. It is then
    only related, for a person to judge.
    """
    fingerprint = document.article.extra.get(PICTURE_HASH, "")
    if not _HASH.fullmatch(fingerprint):
        return []
    words, matches = _words(document.text), []
    for item, other, printed, id, url, claim in connection.execute(_RATED).fetchall():
        if not other or (int(fingerprint, 16) ^ int(other, 16)).bit_count() > _MOST_BITS_APART:
            continue
        if len((own := _words(printed)) & words) < _WORDS_IN_COMMON * len(own):
            continue
        (text,) = connection.execute(
            "SELECT json_extract(report, '$.text') FROM desk_reports WHERE item = ?", (item,)
        ).fetchone()
        is_same = words in (own, _words(text))
        fact_check = store.by_ids(connection, [id]).get(id) or store.imported(
            connection, url, claim
        )
        if fact_check:
            relation = Relation.REPEATS if is_same else Relation.RELATED
            matches.append(Match(0, len(document.text), relation, _SCORE, fact_check))
    return matches


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w\w+|\d", fold(text)))
