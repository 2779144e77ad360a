"""The RSS and Atom feeds that the desk follows. Each of their articles is checked once."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from pydantic import BaseModel, Field

from contrasta.desk import items
from contrasta.desk.database import Transaction, now
from contrasta.desk.faults import tell
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk
from contrasta.document import Article
from contrasta.errors import ContrastaError, InputError, StoreError
from contrasta.messages import Language, pack
from contrasta.readers.account import Context
from contrasta.readers.articles import read_opened
from contrasta.readers.feed import read_feed
from contrasta.readers.fetch import Download, Validators
from contrasta.readers.links import domain_of, is_url
from contrasta.readers.pending import Pending, extract
from contrasta.readers.polite import Interrupted
from contrasta.text import search_words

_OF_THE_SAME_STORY, _OF_THE_SUMMARY = 0.25, 0.7
VISIT_MINUTES = 15

_log = logging.getLogger(__name__)


class Feed(BaseModel):
    id: int
    url: str
    visited: str = Field(description="When it was last read. Empty while a visit is waiting.")
    added: int = Field(description="Items that it has brought.")
    error: str = Field(description="Why the last visit failed, if it did.")

    def told(self, language: Language) -> "Feed":
        return self.model_copy(update={"error": tell(self.error, language)})


def followed(db: Transaction) -> list[Feed]:
    return [Feed(**row) for row in db.execute("SELECT * FROM desk_feeds ORDER BY id")]


def follow(desk: Desk, url: str) -> Feed:
    if not is_url(url):
        raise Refusal("refused_not_a_url")
    _entries(desk.visitor.get(url))
    with desk.database.writing() as db:
        row = db.execute(
            """INSERT INTO desk_feeds (url) VALUES (?)
               ON CONFLICT (url) DO UPDATE SET visited = '' RETURNING *""",
            (url,),
        ).fetchone()
    return Feed(**row)


def unfollow(db: Transaction, feed: int) -> None:
    if not db.execute("DELETE FROM desk_feeds WHERE id = ?", (feed,)).rowcount:
        raise Refusal("refused_not_found")


def visit_soon(db: Transaction) -> None:
    db.execute("UPDATE desk_feeds SET visited = ''")


def visit_next(desk: Desk) -> bool:
    """Add the new articles of the feed that has waited longest. False if none is due."""
    with desk.database.reading() as db:
        row = db.execute(
            "SELECT * FROM desk_feeds WHERE visited < ? ORDER BY visited",
            (now(-60 * VISIT_MINUTES),),
        ).fetchone()
    if row is None:
        return False
    feed, problem, known = Feed(**row), "", Validators(row["etag"], row["last_modified"])
    try:
        if download := desk.visitor.get_if_changed(feed.url, known):
            for entry in _entries(download):
                if desk.stopping.is_set() or not _add(desk, feed, entry):
                    return True
            known = download.validators
    except Interrupted:
        return True
    except StoreError:
        raise
    except Exception as error:
        if not isinstance(error, ContrastaError):
            _log.exception("feed %d failed", feed.id)
        problem = pack(error)
    with desk.database.writing() as db:
        db.execute(
            "UPDATE desk_feeds SET (visited, error, etag, last_modified) = (?, ?, ?, ?)"
            " WHERE id = ?",
            (now(), problem, *known, feed.id),
        )
    return True


def _entries(download: Download) -> list[Article]:
    try:
        with download.opened() as source:
            return [entry for entry in read_feed(source) if isinstance(entry, Article)]
    except InputError as error:
        raise Refusal("refused_not_a_feed", cause=str(error)) from error


def _add(desk: Desk, feed: Feed, entry: Article) -> bool:
    """Check an entry unless it was seen before. False once the feed is no longer followed."""
    digests = _digests(feed, entry)
    with desk.database.reading() as db:
        if _seen(db, digests):
            return True
    revision = desk.store.revision()
    report = desk.checker.check(_in_full(desk, entry))
    with desk.database.writing() as db:
        if _seen(db, digests):
            return True
        if not db.execute(
            "UPDATE desk_feeds SET added = added + 1 WHERE id = ?", (feed.id,)
        ).rowcount:
            return False
        db.executemany("INSERT INTO desk_entries_seen VALUES (?)", zip(digests))
        items.add(db, report, domain_of(feed.url), revision)
    return True


def _digests(feed: Feed, entry: Article) -> tuple[bytes, bytes]:
    """An entry is known by its id in this feed, and in any feed by its link and headline."""
    # An entry with neither id nor link is numbered by its place, which changes.
    own_id = entry.content if entry.id.isdigit() and not entry.url else entry.id
    in_feed = f"id {feed.url} {own_id}"
    anywhere = f"link {entry.url} {entry.headline}" if entry.url else f"text {entry.content}"
    return hashlib.sha256(in_feed.encode()).digest(), hashlib.sha256(anywhere.encode()).digest()


def _seen(db: Transaction, digests: tuple[bytes, bytes]) -> bool:
    found = db.execute("SELECT 1 FROM desk_entries_seen WHERE digest IN (?, ?)", digests)
    return found.fetchone() is not None


def _in_full(desk: Desk, entry: Article) -> Article:
    """Most feeds give a summary. The linked page takes its place, if it tells more of the story."""
    if not is_url(entry.url):
        return entry
    with suppress(InputError, Refusal):
        found = read_opened(desk.visitor.get(entry.url).opened(entry.url), entry.url, Context())
        # A podcast links to its recordings, which nobody asked to have transcribed.
        quick = (f for f in islice(found, 2) if not (isinstance(f, Pending) and f.is_slow))
        page, *others = list(map(extract, quick)) or [entry]
        if isinstance(page, Article) and not others and len(page.text) > len(entry.text):
            return _joined(entry, page)
    return entry


def _joined(entry: Article, page: Article) -> Article:
    """A paywall or a notice about cookies has other words than the story, whatever its headline."""
    told = f"{page.subtitle} {page.text}" if entry.text else page.content
    if _share_told(entry.content, told) < _OF_THE_SAME_STORY:
        return entry
    has_summary = _share_told(entry.text, told) > _OF_THE_SUMMARY
    return replace(
        page,
        headline=entry.headline or page.headline,
        subtitle=page.subtitle if has_summary else f"{entry.text}\n{page.subtitle}",
        date=page.date or entry.date,
    )


def _share_told(summary: str, text: str) -> float:
    wanted = {word for word in search_words.words_in(summary) if len(word) > 4}
    return len(wanted.intersection(search_words.words_in(text))) / len(wanted) if wanted else 1
