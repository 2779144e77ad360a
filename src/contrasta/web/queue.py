"""The queue: one row for each group of near-copies, most urgent first."""

import sqlite3
from typing import Literal

from pydantic import BaseModel, Field

from contrasta.document import VerdictLabel
from contrasta.web.copies import words
from contrasta.web.items import Kind, Status


class Search(BaseModel):
    q: str = Field("", max_length=500, description="Words, or their beginnings, that must occur.")
    status: Status | Literal["all"] = Status.OPEN
    kind: Kind | Literal["all"] = "all"
    group: int | None = Field(None, ge=1, lt=2**63, description="List this group's items singly.")
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(25, ge=1, le=200, description="Rows in a page.")


class Row(BaseModel):
    id: int
    title: str
    status: Status
    kind: Kind
    verdict: VerdictLabel
    p_fake: float | None
    rating: str | None
    source: str
    added: str
    group: int
    copies: int = Field(description="Items in its group, this one included.")


class Page(BaseModel):
    items: list[Row]
    total: int = Field(description="Rows in all pages.")
    kinds: dict[Kind, int] = Field(description="What `total` would be for each kind.")
    page: int
    size: int


def find(db: sqlite3.Connection, search: Search) -> Page:
    # A letter or two would begin most of the index.
    terms = " ".join(f'"{word}"' + "*" * (len(word) > 2) for word in words(search.q))
    values = search.model_dump() | {"terms": terms}
    conditions = {
        "status = :status": search.status != "all",
        "group_id = :group": search.group is not None,
        # The plus keeps SQLite on the index of groups, where it has nothing to sort.
        "+id IN (SELECT rowid FROM desk_words(:terms))": terms,
    }
    # Beside max(), SQLite gives the other columns of the row that holds the maximum.
    most_urgent = f"""
        SELECT id, kind, max(urgency) AS urgency FROM desk_items
        WHERE {" AND ".join(sql for sql, applies in conditions.items() if applies) or "TRUE"}
        GROUP BY {"group_id" if search.group is None else "id"}"""
    tallies = ", ".join(f"count(*) FILTER (WHERE kind = '{kind}')" for kind in Kind)
    counts = db.execute(f"SELECT {tallies} FROM ({most_urgent})", values).fetchone()
    kinds = dict(zip(Kind, counts, strict=True))
    rows = db.execute(
        f"""SELECT shown.*, group_id AS "group", rating,
                   (SELECT count(*) FROM desk_items WHERE group_id = shown.group_id) AS copies
            FROM (SELECT id FROM ({most_urgent}) WHERE :kind IN (kind, 'all')
                  ORDER BY urgency DESC, id DESC LIMIT :size OFFSET (:page - 1) * :size)
            JOIN desk_items AS shown USING (id) LEFT JOIN desk_reviews ON item = id
            ORDER BY urgency DESC, id DESC""",
        values,
    )
    return Page(
        items=[Row(**row) for row in rows],
        total=sum(counts) if search.kind == "all" else kinds[search.kind],
        kinds=kinds,
        page=search.page,
        size=search.size,
    )


def is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM desk_items").fetchone() is None


def group_of(db: sqlite3.Connection, group: int) -> sqlite3.Row:
    """A group's `size`, how many of its items are `open`, and the last one `reviewed`."""
    row: sqlite3.Row = db.execute(
        """SELECT count(*) AS size, count(*) FILTER (WHERE status = 'open') AS open,
                  max(id) FILTER (WHERE status = 'reviewed') AS reviewed
           FROM desk_items WHERE group_id = ?""",
        (group,),
    ).fetchone()
    return row
