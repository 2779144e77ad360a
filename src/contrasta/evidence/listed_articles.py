"""The fact-checks of an article in a publisher's list: its page's ClaimReview, or its headline."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace

from contrasta.document import FactCheck
from contrasta.evidence.list_rating import rated
from contrasta.evidence.marked_pages import read_marked_page
from contrasta.evidence.merging import Changes
from contrasta.evidence.records import Skipped, cleaned
from contrasta.evidence.store import Store
from contrasta.messages import Words, at
from contrasta.readers.fetch import Download
from contrasta.readers.listings import Listed
from contrasta.readers.source import Source
from contrasta.storage.fact_check_rows import DESK, digest_of, page_of
from contrasta.storage.file import connect

BATCH = 50
"""Articles that are fetched between two writes."""

_EDITED = "id IN (SELECT id FROM fact_check_edits)"


@dataclass(frozen=True, slots=True)
class Gleaning:
    fact_checks: Sequence[FactCheck]
    is_headline: bool
    addresses: Sequence[str]
    """The article's own, at which these replace what the source gave before."""
    problems: Sequence[str] = ()


def from_headline(listed: Listed, publisher: str = "") -> Gleaning:
    entry = cleaned(FactCheck(listed.headline, listed.url, publisher, date=listed.date))
    if isinstance(entry, Skipped):
        return Gleaning((), True, (), (str(entry),))
    return Gleaning((entry,), True, (listed.url,))


def from_download(listed: Listed, download: Download, publisher: str = "") -> Gleaning:
    with download.opened() as source:
        return from_page(listed, source, publisher)


def from_page(listed: Listed, source: Source, publisher: str = "") -> Gleaning:
    """A sitemap lists all of a site's pages, so one with no headline must say it is an article."""
    page = read_marked_page(source)
    problems = [str(entry) for entry in page.entries if isinstance(entry, Skipped)]
    date = listed.date or page.date
    reviews = [
        replace(entry, publisher=publisher or entry.publisher, date=entry.date or date)
        for entry in page.entries
        if isinstance(entry, FactCheck)
    ]
    if reviews:
        return Gleaning(reviews, False, () if problems else (listed.url, source.url), problems)
    if not (listed.headline or page.is_article):
        return Gleaning((), True, (), (*problems, at(listed.url, Words("import_no_article"))))
    headline = Listed(listed.url, listed.headline or page.headline, date)
    found = from_headline(headline, publisher or page.site)
    return replace(found, problems=(*problems, *found.problems))


def keep(store: Store, articles: Sequence[Gleaning], source: str, rating: str = "") -> Changes:
    """Store them. Markup replaces a headline, and a headline never stands beside a review."""
    with connect(store.path) as connection:
        kept = [found for found in articles if not _is_outranked(connection, found, source)]
    changes = Changes(unchanged=len(articles) - len(kept))
    for headlines in (None, True):
        checks = [c for f in kept if f.is_headline == bool(headlines) for c in f.fact_checks]
        if checks:
            changes += store.add(
                rated(checks, rating, headlines=headlines), source, headlines=headlines
            )
    if kept:
        with connect(store.path, write=True) as connection:
            for found in kept:
                _drop_superseded(connection, found, source)
    return changes


def _is_outranked(connection: sqlite3.Connection, found: Gleaning, source: str) -> bool:
    return found.is_headline and any(
        connection.execute(
            f"""SELECT 1 FROM fact_checks WHERE page = ? AND digest != ? AND source != ?
                AND (source != ? OR rating != '' OR title != '' OR {_EDITED})""",
            (page_of(check.url), digest_of(check.claim), DESK, source),
        ).fetchone()
        for check in found.fact_checks
    )


def _drop_superseded(connection: sqlite3.Connection, found: Gleaning, source: str) -> None:
    current = {(page_of(check.url), digest_of(check.claim)) for check in found.fact_checks}
    rows = connection.execute(
        f"""SELECT id, page, digest FROM fact_checks
            WHERE page IN (SELECT value FROM json_each(?)) AND +source = ? AND NOT {_EDITED}""",
        (json.dumps(list(map(page_of, found.addresses))), source),
    ).fetchall()
    gone = [(id,) for id, page, digest in rows if (page, digest) not in current]
    connection.executemany("DELETE FROM fact_checks WHERE id = ?", gone)
