"""People's corrections of imported fact-checks, which no later import or sync undoes.

The imported words stay, since they are what the publisher's next copy is known by.
"""

import json
import sqlite3
from dataclasses import dataclass, replace

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.storage.fact_check_rows import FIELDS, from_row, save

_READING = ("rating", "veracity", "framing", "hoax")


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """What a person put right. A field that is None follows the publisher."""

    claim: str | None = None
    """The claim under review."""
    rating: str | None = None
    veracity: Ruling | None = None
    reviewer: str = ""
    date: str = ""

    def applied_to(self, check: FactCheck) -> FactCheck:
        if self.claim == check.claim:
            check = replace(check, framing=Framing.CLAIM, hoax="")
        elif self.claim is not None:
            framing = Framing.CLAIM if check.framing is Framing.CLAIM else Framing.CORRECTION
            check = replace(check, framing=framing, hoax=self.claim)
        if self.veracity is not None:
            check = replace(check, rating=self.rating or "", veracity=self.veracity)
        return check


def edit_of(connection: sqlite3.Connection, id: str) -> Edit | None:
    row = connection.execute(
        "SELECT claim, rating, veracity, reviewer, date FROM fact_check_edits WHERE id = ?", (id,)
    ).fetchone()
    if row is None:
        return None
    claim, rating, ruling, reviewer, date = row
    veracity = Ruling(ruling) if ruling else None
    return Edit(claim=claim, rating=rating, veracity=veracity, reviewer=reviewer, date=date)


def as_published(connection: sqlite3.Connection, stored: FactCheck) -> FactCheck:
    """A stored fact-check as it would be had nobody corrected it."""
    query = "SELECT published FROM fact_check_edits WHERE id = ?"
    if not (row := connection.execute(query, (stored.id,)).fetchone()):
        return stored
    rating, veracity, framing, hoax = json.loads(row[0])
    return replace(
        stored, rating=rating, veracity=Ruling(veracity), framing=Framing(framing), hoax=hoax
    )


def republished(connection: sqlite3.Connection, published: FactCheck) -> FactCheck:
    """Note a publisher's latest version, and give what is to be stored for it."""
    if not (edit := edit_of(connection, published.id)):
        return published
    _note(connection, published, edit)
    return edit.applied_to(published)


def put(connection: sqlite3.Connection, id: str, edit: Edit | None) -> FactCheck:
    """Replace the correction of a stored fact-check. None brings the publisher's version back."""
    query = f"SELECT {', '.join(FIELDS)}, source FROM fact_checks WHERE id = ?"
    row = connection.execute(query, (id,)).fetchone()
    fact_check = as_published(connection, from_row(row))
    connection.execute("DELETE FROM fact_check_edits WHERE id = ?", (id,))
    if edit:
        _note(connection, fact_check, edit)
        fact_check = edit.applied_to(fact_check)
    save(connection, fact_check, row[-1])
    return fact_check


def _note(connection: sqlite3.Connection, published: FactCheck, edit: Edit) -> None:
    reading = json.dumps([getattr(published, name) for name in _READING])
    connection.execute(
        "INSERT OR REPLACE INTO fact_check_edits VALUES (?, ?, ?, ?, ?, ?, ?)",
        (published.id, reading, edit.claim, edit.rating, edit.veracity, edit.reviewer, edit.date),
    )
