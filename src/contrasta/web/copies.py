"""Near-copies of one message, found by MinHash over pairs of words."""

import hashlib
import re
import sqlite3
import zlib
from itertools import pairwise

import numpy as np

from contrasta.structure.lexicon import LINK, fold

SIMILARITY = 0.6
"""The share of their word pairs that two texts have in common, from which they are near-copies."""

# Texts of that similarity share a band 98 times in 100.
_BANDS, _ROWS = 16, 3
_FACTORS = np.frombuffer(hashlib.shake_128(b"contrasta").digest(8 * _BANDS * _ROWS), "<u8") | 1
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text).lower())


def join_group(db: sqlite3.Connection, text: str) -> int:
    """The group whose first item `text` nearly copies, or else a new group."""
    pairs = _pairs(text)
    bands = _bands(pairs)
    candidates = db.execute(
        f"""SELECT group_id, json_extract(report, '$.text')
            FROM (SELECT DISTINCT group_id FROM desk_bands
                  WHERE band IN ({", ".join("?" * _BANDS)})) AS found
            JOIN desk_reports
              ON item = (SELECT min(id) FROM desk_items WHERE group_id = found.group_id)""",
        bands,
    )
    scores = {group: _similarity(pairs, _pairs(other)) for group, other in candidates}
    group: int = max(scores, key=scores.__getitem__, default=0)
    if scores.get(group, 0) < SIMILARITY:
        (group,) = db.execute("INSERT INTO desk_groups DEFAULT VALUES RETURNING id").fetchone()
        db.executemany("REPLACE INTO desk_bands VALUES (?, ?)", ((band, group) for band in bands))
    return group


def leave_group(db: sqlite3.Connection, group: int) -> None:
    """Call once an item is deleted. A group with no item left goes too."""
    if not db.execute("SELECT 1 FROM desk_items WHERE group_id = ?", (group,)).fetchone():
        db.execute("DELETE FROM desk_bands WHERE group_id = ?", (group,))
        db.execute("DELETE FROM desk_groups WHERE id = ?", (group,))


def _pairs(text: str) -> set[int]:
    """Copies differ in their links, emoji, accents and capitals, so none of these counts."""
    found = [f"{a} {b}" for a, b in pairwise(words(LINK.sub(" ", text)))] or [text]
    return {zlib.crc32(pair.encode()) for pair in found}


def _bands(pairs: set[int]) -> list[int]:
    hashes = np.fromiter(pairs, np.uint64, len(pairs))
    least = np.array([(hashes * factor).min() for factor in _FACTORS]).reshape(_BANDS, _ROWS)
    bands: list[int] = np.bitwise_xor.reduce(least, axis=1).view(np.int64).tolist()
    return bands


def _similarity(a: set[int], b: set[int]) -> float:
    return len(a & b) / len(a | b)
