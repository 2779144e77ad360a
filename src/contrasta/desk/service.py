"""What the API, the pages and the background work share: the file, the checker, the network."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import httpx

from contrasta.checker import Checker
from contrasta.desk import items
from contrasta.desk.database import Database
from contrasta.desk.fetching import public_client
from contrasta.desk.refusal import Refusal
from contrasta.document import Article, Failure, Report
from contrasta.errors import InputError
from contrasta.evidence import open_matcher
from contrasta.evidence.store import Store
from contrasta.evidence.sync import FEED_URL
from contrasta.phases import Model
from contrasta.readers import read
from contrasta.readers.links import is_url

_REMATCH_BATCH = 32


class Desk:
    """`new_client` makes the client that fetches pages and feeds. `fact_feed` fills the store."""

    def __init__(
        self,
        db: Path | None = None,
        model: Path | Model | None = None,
        *,
        new_client: Callable[[], httpx.Client] = public_client,
        fact_feed: str = FEED_URL,
    ) -> None:
        self.store = Store(db)
        self._evidence = open_matcher(self.store.path)
        self.checker = Checker(model, matcher=self._evidence)
        self.database = Database(self.store.path)
        self.new_client = new_client
        self.fact_feed = fact_feed
        self.stopping = threading.Event()

    def fetch_article(self, url: str) -> Article:
        if not is_url(url):
            raise Refusal("refused_not_a_url")
        with self.new_client() as client:
            found = list(islice(read(url, client=client), 2))
        if len(found) != 1:
            raise Refusal("refused_not_one_article")
        if isinstance(found[0], Failure):
            raise InputError(found[0].error)
        return found[0]

    def add(self, article: Article, source: str = "") -> items.Item:
        revision = self.store.revision()
        report = self.checker.check(article)
        with self.database.writing() as db:
            return items.load(db, items.add(db, report, source, revision))

    def rematch(self) -> bool:
        """Match some open items against fact-checks that arrived after them. False if none wait."""
        revision = self.store.revision()
        with self.database.reading() as db:
            waiting = db.execute(
                """SELECT id FROM desk_items WHERE status = 'open' AND store_revision != ?
                   ORDER BY id DESC LIMIT ?""",
                (revision, _REMATCH_BATCH),
            )
            stale = {item: items.load(db, item).report for (item,) in waiting.fetchall()}
        if not stale:
            return False
        fresh = {item: self._rematched(report) for item, report in stale.items()}
        with self.database.writing() as db:
            for item, report in fresh.items():
                db.execute(
                    "UPDATE desk_items SET store_revision = ? WHERE id = ?", (revision, item)
                )
                if report != stale[item]:
                    with suppress(Refusal):  # It was deleted meanwhile.
                        items.save(db, replace(items.load(db, item), report=report))
        return True

    def _rematched(self, report: Report) -> Report:
        """Only a change in the matches is worth running the model again."""
        if not report.sentences:
            return report
        (matched,) = self._evidence([report])
        if matched.matches == report.matches:
            return replace(report, notices=matched.notices)
        return self.checker.check(report.article)
