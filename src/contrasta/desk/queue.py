"""The queue: one row for each group of near-copies, most urgent first."""

import json
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from contrasta.desk.copies import words
from contrasta.desk.database import Transaction
from contrasta.desk.items import Kind, Status
from contrasta.document import Basis, Ruling, VerdictLabel
from contrasta.evidence.ratings import ruling_of


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(25, ge=1, le=200, description="Rows in a page.")


class Search(Paging):
    q: str = Field("", max_length=500, description="Words, or their beginnings, that must occur.")
    status: Status | Literal["all"] = Status.OPEN
    kind: Kind | Literal["all"] = "all"
    group: int | None = Field(None, ge=1, lt=2**63, description="List this group's items singly.")


class Row(BaseModel):
    id: int
    title: str
    status: Status
    kind: Kind
    verdict: VerdictLabel
    basis: Basis
    shown_as: str = Field(description="The verdict, or else `suspect`, `scam` or `speech`.")
    p_fake: float | None
    rating: str | None
    source: str
    added: str
    group: int
    copies: int = Field(description="Items in its group, this one included.")

    @computed_field(description="What its rating means.")  # type: ignore[prop-decorator]
    @property
    def ruling(self) -> Ruling | None:
        return ruling_of(self.rating) if self.rating else None


class Page(BaseModel):
    items: list[Row]
    total: int = Field(description="Rows in all pages.")
    kinds: dict[Kind, int] = Field(description="What `total` would be for each kind.")
    page: int
    size: int


def find(db: Transaction, search: Search) -> Page:
    # A letter or two would begin most of the index.
    terms = " ".join(f'"{word}"' + "*" * (len(word) > 2) for word in words(search.q))
    conditions = {
        "status = :status": search.status != "all",
        "group_id = :group": search.group is not None,
        # The plus keeps SQLite on the index of groups, where it has nothing to sort.
        "+id IN (SELECT rowid FROM desk_words(:terms))": terms,
    }
    # One row for rated copies would hide all of their ratings but one.
    singly = search.group is not None or search.status is Status.REVIEWED
    tallies = ", ".join(f"'{kind}', count(*) FILTER (WHERE kind = '{kind}')" for kind in Kind)
    # Beside max(), SQLite gives the other columns of the row that holds the maximum.
    counts, ids = db.execute(
        f"""WITH most_urgent AS MATERIALIZED (
                SELECT id, kind, max(urgency) AS urgency FROM desk_items
                WHERE {" AND ".join(sql for sql, used in conditions.items() if used) or "TRUE"}
                GROUP BY {"id" if singly else "group_id"})
            SELECT (SELECT json_object({tallies}) FROM most_urgent), json_group_array(id)
            FROM (SELECT id FROM most_urgent WHERE :kind IN (kind, 'all')
                  ORDER BY urgency DESC, id DESC LIMIT :size OFFSET (:page - 1) * :size)""",
        search.model_dump() | {"terms": terms},
    ).fetchone()
    rows = db.execute(
        """SELECT shown.*, group_id AS "group", rating,
                  (SELECT count(*) FROM desk_items WHERE group_id = shown.group_id) AS copies
           FROM desk_items AS shown LEFT JOIN desk_reviews ON item = shown.id
           WHERE shown.id IN (SELECT value FROM json_each(?))
           ORDER BY urgency DESC, shown.id DESC""",
        (ids,),
    )
    kinds = json.loads(counts)
    return Page(
        items=[Row(**row) for row in rows],
        total=sum(kinds.values()) if search.kind == "all" else kinds[search.kind],
        kinds=kinds,
        page=search.page,
        size=search.size,
    )


def is_empty(db: Transaction) -> bool:
    return db.execute("SELECT 1 FROM desk_items").fetchone() is None
