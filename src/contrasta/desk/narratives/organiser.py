"""Places new items in narratives. The slow work is done between a read and a short write."""

import json
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from contrasta.desk.database import Database, Transaction
from contrasta.desk.narratives import members, settling
from contrasta.document import PICTURE_HASH
from contrasta.narratives import models
from contrasta.narratives.claims import by_claim
from contrasta.narratives.grouping import Grouping, Place
from contrasta.narratives.wording import Wording, nearest
from contrasta.readers.columns import Field, candidates
from contrasta.readers.dates import parse_date
from contrasta.storage.fact_check_rows import digest_of
from contrasta.writers.phrases import printable

_BATCH = 2000
_ATTEMPTS = 3
_SMALL, _WAIT_SECONDS = 5000, 1
"""The wordings among which one more is placed quickly enough for a request to wait for it."""

_CHANNEL = Field("source", "fuente, origen, canal, channel, medio, outlet")
"""The column in which a table says where each message was seen."""
_CHANNEL_LENGTH = 200

_ARRIVALS = """
    SELECT ticket, item, source, added, json_extract(report, '$.text') AS text,
        ifnull(json_extract(report, '$.article.date'), '') AS date,
        json_extract(report, '$.extra') AS extra
    FROM desk_ungrouped JOIN desk_reports USING (item) JOIN desk_items ON id = item
    WHERE ?1 IS NULL OR item = ?1 ORDER BY ticket LIMIT ?2
"""


class _Arrival(NamedTuple):
    ticket: int
    item: int
    source: str
    channel: str
    day: str
    """Its own or, if it has none, the one on which it came in."""
    is_dated: bool
    wording: Wording
    key: int
    """Its wording's. Small talk has a negative one, which only the same text shares."""


class Organiser:
    """It keeps the grouping in memory, and all that is needed to carry on in the file."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._grouping: Grouping | None = None
        self._edition = ""

    def work(self) -> bool:
        """Do some of what waits. False if nothing does."""
        with self._lock:
            has_placed = self._place(None)
        return self.settle() or has_placed

    def place_now(self, item: int) -> None:
        """Unless that would keep somebody waiting, in which case `work` gets to it."""
        with self._database.reading() as db:
            is_small = not db.execute(f"SELECT 1 FROM desk_wordings LIMIT {_SMALL}, 1").fetchone()
        if is_small and self._lock.acquire(timeout=_WAIT_SECONDS):
            try:
                self._place(item)
            finally:
                self._lock.release()
            self._settle_for(item)

    def _settle_for(self, item: int) -> None:
        """Another thread's change to the narrative can undo an attempt."""
        for _ in range(_ATTEMPTS):
            with self._database.reading() as db:
                rows = db.execute("SELECT narrative FROM desk_members WHERE item = ?", (item,))
                placed = [narrative for (narrative,) in rows if narrative]
                if not placed or members.of_item(db, item):
                    return
            self.settle(placed)

    def settle(self, narratives: Sequence[int] | None = None) -> bool:
        return settling.settle(self._database, narratives)

    def _place(self, only: int | None) -> bool:
        if self._edition != models.edition():
            self._follow_the_models()
            self._edition = models.edition()
        with self._database.reading() as db:
            rows = db.execute(_ARRIVALS, (only, _BATCH)).fetchall()
            blanked = {
                k for (k,) in db.execute("SELECT key FROM desk_wordings WHERE words IS NULL")
            }
            if not (rows or blanked):
                return False
            # Whatever goes wrong from here on, memory must not stay ahead of the file.
            grouping, self._grouping = self._grouping or _restored(db), None
        arrivals = [_arrival(row) for row in rows]
        new = {arrival.key: arrival.wording for arrival in arrivals if arrival.key >= 0}
        gone = blanked - new.keys()
        changed: set[int] = set()
        if gone or not new.keys() <= grouping.places.keys():
            terms = {key: wording.terms for key, wording in new.items()}
            changed = grouping.update(terms, gone, lambda keys: self._vectors(keys, new))
        changed |= blanked - gone
        parts = self._parts(grouping, changed, new, gone) if changed or gone else []
        with self._database.writing() as db:
            _save_places(db, grouping, changed, new, gone)
            replaced = _admit(db, arrivals)
            _assign(db, parts)
            members.blank_if_unused(db, {*new, *replaced})
        self._grouping = grouping
        return True

    def _parts(
        self, grouping: Grouping, changed: set[int], new: Mapping[int, Wording], gone: set[int]
    ) -> list[list[Wording]]:
        """The wordings that a change reaches, parted by claim."""
        with self._database.reading() as db:
            reached = list(_reached(db, grouping, changed, gone))
            known = {**members.wordings(db, (key for keys in reached for key in keys)), **new}
        groups = ([known[key] for key in keys if key in known] for keys in reached)
        matcher = models.shipped().matcher
        return [part for group in groups if group for _, part in by_claim(group, matcher)]

    def _vectors(self, keys: Sequence[int], new: Mapping[int, Wording]) -> list[bytes]:
        with self._database.reading() as db:
            known = {**members.wordings(db, keys), **new}
        return models.shipped().vectors([known.get(key, Wording(())) for key in keys])

    def _follow_the_models(self) -> None:
        """Under other models every item is read again. What people decided is carried over."""
        with self._database.reading() as db:
            if db.execute("SELECT edition FROM desk_grouping").fetchone()[0] == models.edition():
                return
        with self._database.writing() as db:
            db.execute("UPDATE desk_grouping SET edition = ?", (models.edition(),))
            db.execute("UPDATE desk_wordings SET (grouped_with, vector) = (NULL, NULL)")
            db.execute("INSERT OR IGNORE INTO desk_ungrouped (item) SELECT item FROM desk_members")
        self._grouping = None


def _restored(db: Transaction) -> Grouping:
    rows = db.execute(
        """SELECT key, ifnull(terms, x''), follows, leans_on, grouped_with, vector
           FROM desk_wordings WHERE grouped_with IS NOT NULL"""
    )
    return Grouping(models.shipped().affinities, {key: Place(*place) for key, *place in rows})


def _arrival(row: Mapping[str, str]) -> _Arrival:
    wording = models.shipped().asides.removed_from(row["text"])
    extra, day = json.loads(row["extra"]), parse_date(row["date"])
    same = -1 - int.from_bytes(digest_of(row["text"] or extra.get(PICTURE_HASH, ""))[:7])
    channel = next((extra[name] for name in candidates(_CHANNEL, extra)), "")
    return _Arrival(
        ticket=int(row["ticket"]),
        item=int(row["item"]),
        source=row["source"],
        channel=printable(" ".join(channel[:_CHANNEL_LENGTH].split())),
        day=day or row["added"][:10],
        is_dated=bool(day),
        wording=wording,
        key=wording.key if wording.terms else same,
    )


def _reached(
    db: Transaction, grouping: Grouping, changed: set[int], gone: set[int]
) -> Iterator[list[int]]:
    """The parts of the groups that have changed, and of those that share a narrative with one."""
    groups, places = grouping.groups(), grouping.places
    labels = {places[key].group for key in changed}
    keys = [*gone, *(key for label in groups.keys() & labels for key in groups[label])]
    rows = db.execute(
        """SELECT key FROM desk_wordings WHERE narrative IN (
               SELECT narrative FROM desk_wordings WHERE key IN (SELECT value FROM json_each(?))
           )""",
        (json.dumps(keys),),
    )
    labels |= {places[key].group for (key,) in rows if key in places}
    for label in sorted(label for label in groups if label in labels):
        yield from grouping.parts(groups[label])


def _save_places(
    db: Transaction,
    grouping: Grouping,
    changed: set[int],
    new: Mapping[int, Wording],
    gone: set[int],
) -> None:
    db.executemany("DELETE FROM desk_wordings WHERE key = ?", ((key,) for key in gone))
    db.executemany(
        """INSERT INTO desk_wordings (key, terms, words) VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET (terms, words) = (excluded.terms, excluded.words)""",
        (
            (key, w.terms, json.dumps([w.sentences, w.links], ensure_ascii=False))
            for key, w in new.items()
        ),
    )
    db.executemany(
        """UPDATE desk_wordings SET (follows, leans_on, grouped_with, vector)
           = (?, ?, ?, iif(words IS NULL, NULL, ?)) WHERE key = ?""",
        ((*(p := grouping.places[key]).standing, p.vector, key) for key in {*changed, *new}),
    )


def _admit(db: Transaction, arrivals: Iterable[_Arrival]) -> set[int]:
    """Those that were not deleted or rewritten meanwhile. It gives the wordings that they had."""
    replaced = set()
    for arrival in arrivals:
        if not db.execute(
            "DELETE FROM desk_ungrouped WHERE ticket = ?", (arrival.ticket,)
        ).rowcount:
            continue
        values = arrival._asdict()
        for (old,) in db.execute("SELECT wording FROM desk_members WHERE item = :item", values):
            replaced.add(old)
            members.unsettle(db, arrival.item)
            db.execute(
                """UPDATE desk_wordings AS new SET (narrative, is_pinned)
                       = (old.narrative, old.is_pinned) FROM desk_wordings AS old
                   WHERE new.key = ? AND new.narrative IS NULL AND old.key = ?""",
                (arrival.key, old),
            )
        if arrival.key < 0:
            twin = db.execute(
                """SELECT group_id FROM desk_members JOIN desk_items ON id = item
                   WHERE wording = :key""",
                values,
            ).fetchone()
            group = twin[0] if twin else members.own_group(db, arrival.item)
            db.execute("UPDATE desk_items SET group_id = ? WHERE id = ?", (group, arrival.item))
        db.execute(
            """INSERT INTO desk_members (item, wording, day, is_dated, source, channel)
               VALUES (:item, :key, :day, :is_dated, :source, :channel)
               ON CONFLICT DO UPDATE SET (wording, sided_for, weighed_under) = (:key, '', '')""",
            values,
        )
        db.execute(
            """UPDATE desk_members AS own SET (narrative, chosen) = (
                   SELECT narrative, iif(narrative = own.narrative, own.chosen, NULL)
                   FROM desk_wordings WHERE key = :key
               ) WHERE item = :item""",
            values,
        )
    return replaced


def _assign(db: Transaction, parts: Sequence[Sequence[Wording]]) -> None:
    """Each part becomes the narrative that most of it was, unless a person placed some of it."""
    rows = db.execute(
        """SELECT key, id, is_pinned, name != '' OR taken != '' AS is_in_use,
               EXISTS (SELECT 1 FROM desk_wordings WHERE narrative = id AND is_pinned) AS has_pins
           FROM desk_wordings JOIN desk_narratives ON id = narrative
           WHERE key IN (SELECT value FROM json_each(?))""",
        (json.dumps([wording.key for part in parts for wording in part]),),
    )
    was = {row["key"]: row for row in rows}
    moves: dict[int, list[int]] = defaultdict(list)
    claimed: set[int] = set()
    for part in sorted(parts, key=len, reverse=True):
        old = [was[wording.key] for wording in part if wording.key in was]
        if pinned := [w for w in part if w.key in was and was[w.key]["is_pinned"]]:
            homes = {was[wording.key]["id"] for wording in pinned}
            for wording in set(part) - set(pinned):
                like = nearest(wording, pinned) if len(homes) > 1 else pinned[0]
                moves[was[like.key]["id"]].append(wording.key)
            continue
        free = (row for row in old if not (row["has_pins"] or row["id"] in claimed))
        shares = Counter((row["is_in_use"], row["id"]) for row in free)
        best = max(shares, key=lambda found: (found[0], shares[found], -found[1]), default=None)
        claimed.add(narrative := best[1] if best else _new_narrative(db, part))
        moves[narrative] += [wording.key for wording in part]
    for narrative, keys in moves.items():
        if keys := [key for key in keys if key not in was or was[key]["id"] != narrative]:
            members.move(db, keys, narrative)
    members.drop_if_empty(db, {*moves, *(row["id"] for row in was.values())})


def _new_narrative(db: Transaction, part: Sequence[Wording]) -> int:
    (first,) = db.execute(
        "SELECT min(item) FROM desk_members WHERE wording IN (SELECT value FROM json_each(?))",
        (json.dumps([wording.key for wording in part]),),
    ).fetchone()
    narrative = members.own_group(db, first)
    db.execute("INSERT INTO desk_narratives (id) VALUES (?)", (narrative,))
    return narrative
