"""Near-copies of one message, found by MinHash over pairs of words."""

import hashlib
import re
import zlib
from itertools import pairwise

import numpy as np

from contrasta.desk.database import Transaction
from contrasta.text.folding import LINK, fold

SIMILARITY = 0.6
"""The share of their word pairs that two texts have in common, from which they are near-copies."""

# Texts of that similarity share a band 98 times in 100.
_BANDS, _ROWS = 16, 3
_FACTORS = np.frombuffer(hashlib.shake_128(b"contrasta").digest(8 * _BANDS * _ROWS), "<u8") | 1
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text).lower())


def join_group(db: Transaction, text: str) -> int:
    """The group whose first item `text` nearly copies and does not deny, or else a new group."""
    pairs = _pairs(text)
    bands = _bands(pairs)
    candidates = db.execute(
        f"""SELECT group_id, json_extract(report, '$.text')
            FROM (SELECT DISTINCT group_id FROM desk_bands
                  WHERE band IN ({", ".join("?" * 2 * _BANDS)})) AS found
            JOIN desk_reports
              ON item = (SELECT min(id) FROM desk_items WHERE group_id = found.group_id)""",
        [*bands, *(~band for band in bands)],
    )
    scored = ((_similarity(pairs, _pairs(other)), group, other) for group, other in candidates)
    alike = sorted((found for found in scored if found[0] >= SIMILARITY), reverse=True)
    for _, group, other in alike:
        if not _contradict(text, other):
            return int(group)
    if alike:  # A band leads to one group, and a denial must not take those of its message.
        bands = [~band for band in bands]
    (group,) = db.execute("INSERT INTO desk_groups DEFAULT VALUES RETURNING id").fetchone()
    db.executemany("REPLACE INTO desk_bands VALUES (?, ?)", ((band, group) for band in bands))
    return int(group)


def leave_group(db: Transaction, group: int) -> None:
    """Call once an item is deleted. A group with no item left goes too."""
    if not db.execute("SELECT 1 FROM desk_items WHERE group_id = ?", (group,)).fetchone():
        db.execute("DELETE FROM desk_bands WHERE group_id = ?", (group,))
        db.execute("DELETE FROM desk_groups WHERE id = ?", (group,))


def _contradict(one: str, other: str) -> bool:
    """Whether either of two like texts rebuts or questions what the other says."""
    from contrasta.matching.relations import asserts

    is_copy = words(LINK.sub(" ", one)) == words(LINK.sub(" ", other))
    return not (is_copy or (asserts(one, other) and asserts(other, one)))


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
