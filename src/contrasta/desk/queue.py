"""The queue: one row for each narrative, and one for its debunks, most urgent first."""

import json
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from contrasta.desk.database import Transaction
from contrasta.desk.items import Kind, Status
from contrasta.desk.listing import Listing, Paging
from contrasta.document import Basis, Ruling, VerdictLabel
from contrasta.evidence.ratings import ruling_of
from contrasta.messages import Language
from contrasta.text import search_words
from contrasta.text.rating_codes import Code, code_of, label


class Search(Paging):
    q: str = Field("", max_length=500, description="Words of the text, source, note or rating.")
    status: Status | Literal["all"] = Status.OPEN
    kind: Kind | Literal["all"] = "all"
    group: int | None = Field(None, ge=1, lt=2**63, description="List this group's items singly.")
    narrative: int | None = Field(None, ge=1, lt=2**63, description="Or this narrative's.")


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

    @computed_field(description="If its rating is one of the five.")  # type: ignore[prop-decorator]
    @property
    def rating_code(self) -> Code | None:
        return code_of(self.rating or "")


class Page(Listing):
    items: list[Row]
    kinds: dict[Kind, int] = Field(description="What `total` would be for each kind.")
    elsewhere: dict[Status, int] = Field(description="Rows that `q` finds under other statuses.")


def find(db: Transaction, search: Search, language: Language = "es") -> Page:
    tallies = ", ".join(f"'{kind}', count(*) FILTER (WHERE kind = '{kind}')" for kind in Kind)
    counts, ids = db.execute(
        f"""WITH {_listed(search)}
            SELECT (SELECT json_object({tallies}) FROM listed), json_group_array(id)
            FROM (SELECT id FROM listed WHERE :kind IN (kind, 'all')
                  ORDER BY urgency DESC, id DESC LIMIT :size OFFSET (:page - 1) * :size)""",
        _values(search),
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
        items=[Row(**{**r, "rating": r["rating"] and label(r["rating"], language)}) for r in rows],
        total=sum(kinds.values()) if search.kind == "all" else kinds[search.kind],
        kinds=kinds,
        elsewhere=_elsewhere(db, search),
        page=search.page,
        size=search.size,
    )


def urgency_of(db: Transaction, item: int) -> float:
    return float(db.execute("SELECT urgency FROM desk_items WHERE id = ?", (item,)).fetchone()[0])


def following(db: Transaction, search: Search, item: int, urgency: float) -> tuple[int, int] | None:
    """The row after the place that an item had, and its page. The item may have moved or gone."""
    found = db.execute(
        f"""WITH {_listed(search)}, shown AS (SELECT * FROM listed WHERE :kind IN (kind, 'all')),
            next AS (SELECT id, urgency FROM shown WHERE (urgency, id) < (:urgency, :item)
                     AND row IS NOT (SELECT {_row(search)} FROM desk_items WHERE id = :item)
                     ORDER BY urgency DESC, id DESC LIMIT 1)
            SELECT id, (SELECT count(*) FROM shown WHERE (urgency, id) > (next.urgency, next.id))
            FROM next""",
        _values(search) | {"item": item, "urgency": urgency},
    ).fetchone()
    return (found[0], found[1] // search.size + 1) if found else None


def _listed(search: Search) -> str:
    """The rows of every kind, as a common table expression."""
    # Beside max(), SQLite gives the other columns of the row that holds the maximum.
    return f"""listed AS MATERIALIZED (
        SELECT id, kind, max(urgency) AS urgency, {_row(search)} AS row FROM desk_items
        WHERE {_conditions(search)} GROUP BY {_row(search)})"""


def _row(search: Search) -> str:
    """What the items of a row share. One row for rated copies would hide all ratings but one."""
    is_single = search.group or search.narrative or search.status is Status.REVIEWED
    return "id" if is_single else "group_id"


def _conditions(search: Search) -> str:
    conditions = {
        "status = :status": search.status != "all",
        "group_id = :group": search.group is not None,
        "id IN (SELECT item FROM desk_members WHERE narrative = :narrative)": search.narrative,
        # The plus keeps SQLite on the index of groups, where it has nothing to sort.
        "+id IN (SELECT rowid FROM desk_words(:terms))": search_words.query(search.q),
    }
    return " AND ".join(sql for sql, used in conditions.items() if used) or "TRUE"


def _values(search: Search) -> dict[str, object]:
    return search.model_dump() | {"terms": search_words.query(search.q)}


def _elsewhere(db: Transaction, search: Search) -> dict[Status, int]:
    if search.status == "all" or not search_words.query(search.q):
        return {}
    others = (search.model_copy(update={"status": s}) for s in Status if s is not search.status)
    counts = {
        Status(other.status): db.execute(
            f"WITH {_listed(other)} SELECT count(*) FROM listed", _values(other)
        ).fetchone()[0]
        for other in others
    }
    return {status: count for status, count in counts.items() if count}


def is_empty(db: Transaction) -> bool:
    return db.execute("SELECT 1 FROM desk_items").fetchone() is None
