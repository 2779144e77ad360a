"""News for the queue: fact-checks that came after an open item, and answer it."""

from collections.abc import Iterable

from pydantic import BaseModel, Field

from contrasta.desk import matches
from contrasta.desk.database import Transaction
from contrasta.document import FactCheck, Match, Relation
from contrasta.evidence import store

_STANDING = """
    desk_answers AS answer JOIN desk_items ON desk_items.id = answer.item
    WHERE status = 'open' AND answer.fact_check IN (SELECT id FROM fact_checks)
    AND EXISTS (SELECT 1 FROM desk_matches INDEXED BY desk_matches_by_item
                WHERE item = answer.item AND fact_check = answer.fact_check
                    AND relation != 'related')
    AND NOT EXISTS (SELECT 1 FROM desk_decisions
                    WHERE item = answer.item AND fact_check = answer.fact_check)
"""


class Answer(BaseModel):
    item: int
    title: str
    fact_check: FactCheck


class Answers(BaseModel):
    answers: list[Answer] = Field(description="For each item its latest, the newest first.")
    total: int = Field(description="Items that have one.")
    latest: int = Field(description="Send it as `up_to`, to mark these as seen and no later ones.")


def note(db: Transaction, item: int, found: Iterable[Match]) -> None:
    """Call it before the item's matches are replaced. Those of an upgrade are no news."""
    if ids := _answering(found):
        new = ids - _answering(matches.of_item(db, item))
        db.executemany(
            """INSERT OR IGNORE INTO desk_answers (item, fact_check) SELECT id, ? FROM desk_items
               WHERE id = ? AND status = 'open' AND store_revision != -1""",
            ((id, item) for id in sorted(new)),
        )


def unseen(db: Transaction, limit: int) -> Answers:
    """An answer stands until its item leaves the queue, or somebody decides on the match."""
    rows = db.execute(
        f"""SELECT item, title, fact_check, max(number) AS latest, count(*) OVER () AS total
            FROM {_STANDING} GROUP BY item ORDER BY latest DESC LIMIT ?""",
        (limit,),
    ).fetchall()
    stored = store.by_ids(db, (row["fact_check"] for row in rows))
    return Answers(
        answers=[
            Answer(item=r["item"], title=r["title"], fact_check=stored[r["fact_check"]])
            for r in rows
        ],
        total=rows[0]["total"] if rows else 0,
        latest=rows[0]["latest"] if rows else 0,
    )


def mark_seen(db: Transaction, up_to: int) -> None:
    db.execute("DELETE FROM desk_answers WHERE number <= ?", (up_to,))


def _answering(found: Iterable[Match]) -> set[str]:
    return {match.fact_check.id for match in found if match.relation is not Relation.RELATED}
