"""The fact-checks on the desk: finding them, seeing which items repeat one, and correcting it."""

import hashlib
from dataclasses import replace
from functools import lru_cache

from pydantic import BaseModel, Field, StrictBool

from contrasta.desk import items, matches
from contrasta.desk.database import Transaction, now
from contrasta.desk.listing import Day, Listing, Paging
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk
from contrasta.document import FactCheck, Relation, Ruling, normalise
from contrasta.evidence import edits, store
from contrasta.evidence.lookup import look_up
from contrasta.evidence.ratings import ruling_in_words, ruling_of
from contrasta.evidence.records import MAX_FIELD_LENGTH
from contrasta.evidence.store import Facet, Filter, Store

MOST_FOUND = 200
_MOST_ITEMS = 100


class FactCheckSearch(Paging):
    q: str = Field("", max_length=2000, description="Words or a link. The nearest come first.")
    publisher: str = Field("", max_length=200, description="Part of the name, in any case.")
    veracity: Ruling | None = None
    since: Day | None = Field(None, description="The first day.")
    until: Day | None = Field(None, description="The last day.")
    written_in: str = Field("", max_length=20, description="A language's code, such as `es`.")
    source: str = Field("", max_length=2000, description="`desk` gives the newsroom's ratings.")


class FactCheckPage(Listing):
    count: int = Field(description="All that articles are matched against.")
    fact_checks: list[FactCheck]
    scores: list[float] = Field(description="With `q`, each one's nearness, from 0 to 1.")
    total: int = Field(
        description="Those that pass the filters, in all pages. "
        f"With `q`, those found up to this page and one more, and at most {MOST_FOUND}."
    )


class Mention(BaseModel):
    item: int
    title: str
    status: items.Status
    relation: Relation
    added: str


class Entry(BaseModel):
    fact_check: FactCheck
    version: str = Field(description="Send it with a correction. A stale one gets 409.")
    source: str
    edit: edits.Edit | None = Field(description="What a person put right.")
    published: FactCheck = Field(description="As it would be without that.")
    rated_item: int | None = Field(description="For a desk's rating, the item where it is edited.")
    items: list[Mention] = Field(description=f"The newest {_MOST_ITEMS} that repeat or discuss it.")
    total_items: int


class Correction(BaseModel):
    """A field that is left out stays as it is."""

    claim: str | None = Field(
        None, max_length=MAX_FIELD_LENGTH, description="The one under review."
    )
    as_written: StrictBool = Field(
        False, description="Take an unclear headline's words as the claim."
    )
    rating: str | None = Field(None, max_length=200)
    veracity: Ruling | None = Field(None, description="By default, what the rating's words say.")
    version: str | None = None


def find(desk: Desk, asked: FactCheckSearch) -> FactCheckPage:
    """Nothing is added to the queue, or kept."""
    only = Filter(
        publisher=asked.publisher.strip(),
        veracity=asked.veracity,
        since=str(asked.since or ""),
        until=str(asked.until or ""),
        language=asked.written_in,
        source=asked.source,
    )
    first, end = (asked.page - 1) * asked.size, asked.page * asked.size
    if asked.q.strip():
        (found,) = look_up(desk.store, [asked.q], min(end + 1, MOST_FOUND), only)
        total, shown = len(found), [fact_check for fact_check, _ in found[first:end]]
        scores = [score for _, score in found[first:end]]
    else:
        total, scores = desk.store.count(only), []
        shown = list(desk.store.select(only, limit=asked.size, offset=first))
    return FactCheckPage(
        count=len(desk.store),
        fact_checks=shown,
        scores=scores,
        total=total,
        page=asked.page,
        size=asked.size,
    )


def is_empty(db: Transaction) -> bool:
    return db.execute("SELECT 1 FROM fact_checks").fetchone() is None


def choices(desk: Desk, facet: Facet) -> list[str]:
    """The values that a filter can take, the commonest first."""
    return _choices(desk.store, desk.store.revision(), facet)


@lru_cache(maxsize=4)
def _choices(fact_checks: Store, revision: int, facet: Facet) -> list[str]:
    return list(filter(None, fact_checks.count_by(facet)))


def load(db: Transaction, id: str) -> Entry:
    if not (check := store.by_ids(db, [id]).get(id)):
        raise Refusal("refused_not_found")
    rows = db.execute(
        """SELECT item, title, status, added, max(relation) AS relation, count(*) OVER () AS total
           FROM desk_matches AS found JOIN desk_items ON id = item
           LEFT JOIN desk_decisions USING (item, fact_check)
           WHERE fact_check = ? AND found.digest = ? AND decision IS NOT 'rejected'
               AND (relation != 'related' OR decision = 'confirmed')
           GROUP BY item ORDER BY item DESC LIMIT ?""",
        (id, matches.digest(check), _MOST_ITEMS),
    ).fetchall()
    source, rated_item = db.execute(
        "SELECT source, item FROM fact_checks LEFT JOIN desk_reviews USING (id) WHERE id = ?", (id,)
    ).fetchone()
    reading = repr((check.under_review, check.framing, check.rating, check.veracity))
    # Only a related match that somebody confirmed is among the rows, and that is a repeat.
    relations = {Relation.RELATED: Relation.REPEATS}
    return Entry(
        fact_check=check,
        version=hashlib.sha256(reading.encode()).hexdigest()[:16],
        source=source,
        edit=edits.edit_of(db, id),
        published=edits.as_published(db, check),
        rated_item=rated_item,
        items=[
            Mention(**{**r, "relation": relations.get(r["relation"], r["relation"])}) for r in rows
        ],
        total_items=rows[0]["total"] if rows else 0,
    )


def correct(db: Transaction, id: str, asked: Correction | None, reviewer: str) -> Entry:
    """Put a fact-check right or, given None, undo that. The items that match it follow at once."""
    entry = load(db, id)
    if entry.rated_item:
        raise Refusal("refused_own_rating")
    if asked and asked.version not in (None, entry.version):
        raise Refusal("refused_fact_check_changed")
    edit = _edit(entry, asked) if asked else None
    edits.put(db, id, edit and replace(edit, reviewer=reviewer, date=now()))
    items.refresh(db, matches.referring_to(db, id))
    return load(db, id)


def _edit(entry: Entry, asked: Correction) -> edits.Edit | None:
    """Only what differs from the publisher's version is kept, so the rest still follows it."""
    check, published, edit = entry.fact_check, entry.published, entry.edit or edits.Edit()
    claim = normalise(asked.claim or "") or check.under_review
    if asked.as_written or claim != check.under_review:
        is_own = asked.as_written or claim != published.under_review
        edit = replace(edit, claim=claim if is_own else None)
    rating = normalise(asked.rating or "") or check.rating
    veracity = asked.veracity or (check.veracity if rating == check.rating else ruling_of(rating))
    if (rating, veracity) != (check.rating, check.veracity):
        if ruling_in_words(rating) not in (None, veracity):
            raise Refusal("refused_rating_disagrees", rating=rating)
        is_own = (rating, veracity) != (published.rating, published.veracity)
        edit = replace(
            edit, rating=rating if is_own else None, veracity=veracity if is_own else None
        )
    return edit if edit.claim or edit.veracity else None
