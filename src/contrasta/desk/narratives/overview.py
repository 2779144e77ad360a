"""The list of narratives, one narrative's messages, and the digest behind the weekly report."""

import json
from collections import Counter, defaultdict
from datetime import date
from itertools import takewhile
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from contrasta.desk.database import Transaction
from contrasta.desk.listing import Day, Listing, Paging
from contrasta.desk.narratives import curating, members
from contrasta.document import FactCheck
from contrasta.evidence import store
from contrasta.narratives import narrative as plain
from contrasta.narratives.narrative import (
    WINDOW,
    Side,
    Trend,
    latest_day,
    span_of,
    trend_of,
    windows_of,
)
from contrasta.text import search_words

Sort = Literal["size", "growth", "urgency"]

_WEEK = 7
_TREND_DAYS = 2 * WINDOW
_MOST_SOURCES = 200
_ORDERS: dict[Sort, str] = {
    "size": "size DESC",
    "growth": "recent - earlier DESC, size DESC",
    "urgency": "is_checked, (size + 3 * recent) * (0.5 + suspicion) DESC",
}


class Period(BaseModel):
    since: Day | None = Field(default=None, description="The first day, by the messages' dates.")
    until: Day | None = Field(default=None, description="The last day.")
    source: str = Field(
        default="",
        max_length=2000,
        description="A file's name, a domain, or a value of a `source` column.",
    )

    @field_validator("since", "until", mode="before")
    @classmethod
    def _left_blank(cls, value: Any) -> Any:
        return value or None


class Browsing(Period, Paging):
    q: str = Field("", max_length=500, description="Words of any of its messages.")
    sort: Sort = Field("size", description="`urgency` is recent, suspect and unchecked first.")
    unchecked: bool = Field(False, description="Only those with no fact-check and no rating.")


class NarrativeRow(BaseModel):
    id: int
    claim: str = Field(description="As detected, or as it was rated.")
    name: str = Field(description="What a reviewer called it, if anything.")
    size: int
    sides: dict[Side, int]
    by_day: dict[str, int]
    trend: Trend
    fact_check: FactCheck | None = Field(description="Its rating, or else what answers it most.")
    taken: str = Field(description="When somebody took it. Empty if it is free.")
    taken_by: str


class NarrativePage(Listing):
    narratives: list[NarrativeRow]
    days: list[str] = Field(description="Those that the charts show.")
    is_updating: bool = Field(description="Whether some items are still being placed.")


class Variant(BaseModel):
    """The items of a narrative that have one wording and one side."""

    item: int = Field(description="The first of them.")
    text: str
    side: Side
    count: int
    is_chosen: bool = Field(default=False, description="Whether a reviewer set the side.")


def find(db: Transaction, browsing: Browsing) -> NarrativePage:
    days = days_of(db, browsing)
    recent, earlier = windows_of(days) if days else ("", "")
    terms = search_words.query(browsing.q)
    wanted = """AND id IN (SELECT narrative FROM desk_members
                           WHERE item IN (SELECT rowid FROM desk_words(:terms)))"""
    total, ids = db.execute(
        f"""WITH listed AS MATERIALIZED (
                SELECT id, size, recent, earlier, is_checked, suspicion FROM (
                    SELECT narrative, count(*) AS size, sum(day >= :recent) AS recent,
                        sum(day >= :earlier AND day < :recent) AS earlier
                    FROM desk_members INDEXED BY desk_members_by_narrative
                    WHERE {_within(browsing)} GROUP BY narrative
                ) CROSS JOIN desk_narratives ON id = narrative
                WHERE claim != '' AND NOT (:unchecked AND is_checked) {wanted if terms else ""})
            SELECT (SELECT count(*) FROM listed), json_group_array(id) FROM (
                SELECT id FROM listed ORDER BY {_ORDERS[browsing.sort]}, id
                LIMIT :size OFFSET (:page - 1) * :size)""",
        browsing.model_dump(mode="json") | {"recent": recent, "earlier": earlier, "terms": terms},
    ).fetchone()
    return NarrativePage(
        narratives=[row_of(db, id, browsing, days) for id in json.loads(ids)],
        days=days,
        total=total,
        page=browsing.page,
        size=browsing.size,
        is_updating=is_updating(db),
    )


def is_updating(db: Transaction) -> bool:
    query = "SELECT 1 FROM desk_ungrouped UNION ALL SELECT 1 FROM desk_narratives WHERE unsettled"
    return db.execute(query).fetchone() is not None


def days_of(db: Transaction, period: Period) -> list[str]:
    """Those of the charts and trends.

    A few undated messages after the last dated one, such as a paste after last week's file, do not
    move the end. They must outnumber the days before them, or make a trend of their own.
    """
    values = period.model_dump(mode="json") | {"latest": latest_day()}
    within = f"FROM desk_members WHERE {_within(period)} AND day <= :latest"
    last_days = db.execute(
        f"""SELECT day, count(*) AS size, max(is_dated) AS is_dated {within}
            GROUP BY day ORDER BY day DESC LIMIT {2 * _TREND_DAYS}""",
        values,
    ).fetchall()
    if not last_days:
        return []
    undated = list(takewhile(lambda row: not row["is_dated"], last_days))
    before = last_days[len(undated) :][:_TREND_DAYS]
    are_more = sum(row["size"] for row in undated) > sum(row["size"] for row in before)
    last = undated[0] if are_more or len(undated) >= _TREND_DAYS else before[0]
    (first,) = db.execute(f"SELECT min(day) {within}", values).fetchone()
    return span_of([first, last["day"]])


def row_of(db: Transaction, narrative: int, period: Period, days: list[str]) -> NarrativeRow:
    row = curating.load(db, narrative)
    by_day, sides = Counter[str](), dict.fromkeys(Side, 0)
    for day, side, count in db.execute(
        f"""SELECT day, side, count(*) FROM desk_members INDEXED BY desk_members_by_narrative
            WHERE narrative = :id AND {_within(period)} GROUP BY 1, 2""",
        period.model_dump(mode="json") | {"id": narrative},
    ):
        by_day[day] += count
        sides[Side(side)] += count
    return NarrativeRow(
        **{**row, "fact_check": fact_check_of(db, narrative, row["fact_check"])},
        size=by_day.total(),
        sides=sides,
        by_day=by_day,
        trend=trend_of(by_day, days),
    )


def fact_check_of(db: Transaction, narrative: int, matched: str) -> FactCheck | None:
    rated = members.rating_of(db, narrative)
    return rated[1].fact_check if rated else store.by_ids(db, [matched]).get(matched)


def variants(db: Transaction, narrative: int, paging: Paging) -> list[Variant]:
    """The commonest first."""
    rows = db.execute(
        """SELECT min(item), side, count(*), count(chosen) > 0 FROM desk_members
           WHERE narrative = :id
           GROUP BY wording, side ORDER BY 3 DESC, 1 LIMIT :size OFFSET (:page - 1) * :size""",
        paging.model_dump() | {"id": narrative},
    )
    return [
        Variant(
            item=item,
            text=members.text_of(db, item)[:600],
            side=side,
            count=count,
            is_chosen=is_chosen,
        )
        for item, side, count, is_chosen in rows
    ]


def sources(db: Transaction) -> list[str]:
    """Files, domains, and the channels that tables name."""
    # Each step jumps to the index's next value, where DISTINCT would read every message.
    query = """WITH RECURSIVE found (name) AS (
                   SELECT '' UNION ALL
                   SELECT (SELECT min({0}) FROM desk_members WHERE {0} > name) FROM found
                   WHERE name IS NOT NULL LIMIT ?)
               SELECT name FROM found WHERE name > '' """
    found = (db.execute(query.format(of), (_MOST_SOURCES + 1,)) for of in ("source", "channel"))
    return sorted({name for rows in found for (name,) in rows})


def digest(db: Transaction, period: Period) -> plain.Digest:
    """With no first day, of the last week that has messages."""
    days = days_of(db, period)
    if days and not period.since:
        period = period.model_copy(update={"since": date.fromisoformat(days[-_WEEK:][0])})
    found: dict[int | None, list[plain.Member]] = defaultdict(list)
    for item, narrative, day, side, text in db.execute(
        f"""SELECT item, narrative, day, side, substr(json_extract(report, '$.text'), 1, 2000)
            FROM desk_members JOIN desk_reports USING (item) WHERE {_within(period)} ORDER BY 1""",
        period.model_dump(mode="json"),
    ):
        found[narrative].append(plain.Member(str(item), text, day, Side(side)))
    narratives = []
    for id, claim, name, matched, is_checked in db.execute(
        "SELECT id, claim, name, fact_check, is_checked FROM desk_narratives"
    ):
        if id in found:
            check = fact_check_of(db, id, matched) if is_checked else None
            checks = (check,) if check else ()
            narratives.append(plain.Narrative(name or claim, tuple(found[id]), checks))
    narratives.sort(key=lambda one: -len(one.members))
    return plain.Digest(narratives, [member.id for member in found[None]], days[-1] if days else "")


def _within(period: Period) -> str:
    conditions = {
        "day >= :since": period.since,
        "day <= :until": period.until,
        "(source = :source OR channel = :source)": period.source,
    }
    return " AND ".join(sql for sql, used in conditions.items() if used) or "TRUE"
