"""Which items a change to the fact-checks can affect. Only those are matched again."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numkong
import numpy as np

from contrasta.desk import matches
from contrasta.desk.database import Transaction
from contrasta.document import FactCheck
from contrasta.evidence import store
from contrasta.matching.comparison import shipped
from contrasta.matching.keys import VECTOR_SCALE, keys_of
from contrasta.matching.network import DIMENSIONS
from contrasta.matching.passages import terms_of
from contrasta.readers.link_keys import link_key

_MOST_CHANGES = 2000
"""From so many, most items are affected, and finding out which is not worth it."""
_LEAST_SHARE = 0.25
"""Of a claim's weight, what an item must hold. Or else its vector must be this near."""
_LEAST_COSINE = 0.66
_PIECE = re.compile(r"[a-z0-9]+")


def changes(db: Transaction) -> dict[int, str]:
    """The fact-checks that were added, changed or removed, by their place in the log."""
    return dict(map(tuple, db.execute("SELECT serial, fact_check FROM desk_fact_changes")))


def affected(db: Transaction, changed: Sequence[str]) -> set[int]:
    if len(changed) > _MOST_CHANGES:
        return _ids(db, "SELECT id FROM desk_items")
    checks = list(store.by_ids(db, changed).values())
    found = {item for id in changed for item in matches.referring_to(db, id)}
    # A rating that cites a fact-check takes its place if that goes.
    found |= _ids(db, "SELECT item FROM desk_reviews WHERE id NOT IN (SELECT id FROM fact_checks)")
    for check in checks:
        found.update(sharing_words(db, check.under_review), sharing_words(db, check.title))
    if checks:
        found |= _ids(db, "SELECT item FROM desk_ungrouped")
        found.update(_akin(db, checks), _linking(db, checks), _with_pictures(db, checks))
    return found


def schedule(db: Transaction, items: Iterable[int], up_to: int, notices: str) -> None:
    """`notices` say what is now searched, for the items that stay as they are."""
    db.execute(
        """INSERT OR IGNORE INTO desk_rematches
           SELECT id FROM desk_items WHERE id IN (SELECT value FROM json_each(?))""",
        (json.dumps(list(items)),),
    )
    db.execute("DELETE FROM desk_fact_changes WHERE serial <= ?", (up_to,))
    db.execute("UPDATE desk_archive SET notices = ?", (notices,))


def sharing_words(db: Transaction, claim: str) -> list[int]:
    """The items that hold enough of its words, those with most first."""
    terms, held = terms_of(claim), Counter[int]()
    for word in {word.key: word for word in terms.words}.values():
        typed = "".join(_PIECE.findall(terms.folded[word.start : word.end]))
        stem = "".join(_PIECE.findall(word.key))
        query = f'"{stem}"{"*" * (len(stem) > 2 and not word.is_number)} OR "{typed}"'
        rows = db.execute("SELECT rowid FROM desk_words(?)", (query,))
        held.update(dict.fromkeys((item for (item,) in rows), round(1000 * word.weight)))
    least = 1000 * _LEAST_SHARE * terms.weight
    return sorted((item for item in held if held[item] >= least), key=lambda item: -held[item])


def _akin(db: Transaction, checks: Sequence[FactCheck]) -> Iterator[int]:
    """Items in other words or another language, by the vectors that they were grouped with."""
    rows = db.execute("SELECT key, vector FROM desk_wordings WHERE vector IS NOT NULL").fetchall()
    if not rows:
        return
    vectors = np.frombuffer(b"".join(row[1] for row in rows), np.int8).reshape(-1, DIMENSIONS)
    is_near = np.zeros(len(rows), bool)
    for keys in keys_of(checks, shipped().network):
        products = numkong.cdist(np.frombuffer(keys.vector, np.int8)[None], vectors, "dot")
        is_near |= np.asarray(products)[0] >= _LEAST_COSINE * VECTOR_SCALE**2
    yield from _ids(
        db,
        """WITH RECURSIVE near (key) AS (
               SELECT value FROM json_each(?)
               UNION SELECT copy.key FROM near JOIN desk_wordings AS copy ON follows = near.key)
           SELECT item FROM near JOIN desk_members ON wording = key""",
        json.dumps([rows[at][0] for at in np.flatnonzero(is_near)]),
    )


def _linking(db: Transaction, checks: Sequence[FactCheck]) -> Iterator[int]:
    """However a link is spelt, it holds the longest piece of its path."""
    paths = (link_key(url).lower().partition("/")[2] for c in checks for url in c.appearances)
    if pieces := {max(_PIECE.findall(path), key=len, default="/") for path in paths}:
        for item, text in db.execute(
            """SELECT item, lower(json_extract(report, '$.text', '$.id', '$.article', '$.extra'))
               FROM desk_reports"""
        ):
            if "/" in text and ("/" in pieces or not pieces.isdisjoint(_PIECE.findall(text))):
                yield item


def _with_pictures(db: Transaction, checks: Sequence[FactCheck]) -> set[int]:
    return _ids(
        db,
        """SELECT item FROM desk_pictures WHERE EXISTS (
               SELECT 1 FROM desk_reviews JOIN desk_pictures USING (item)
               WHERE id IN (SELECT value FROM json_each(?)))""",
        json.dumps([check.id for check in checks]),
    )


def _ids(db: Transaction, query: str, *values: object) -> set[int]:
    return {item for (item,) in db.execute(query, values)}
