"""What the API, the pages and the background work share: the file, the checker, the network."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import httpx

from contrasta.checker import Checker
from contrasta.defaults import SPEECH_MODEL
from contrasta.desk import items, rematching, reviews
from contrasta.desk.database import Database
from contrasta.desk.fetching import public_client
from contrasta.desk.narratives.organiser import Organiser
from contrasta.desk.refusal import Refusal
from contrasta.document import Article, Document, Failure, Report
from contrasta.errors import InputError
from contrasta.evidence.appearances import is_appearance
from contrasta.evidence.phase import Matcher
from contrasta.evidence.store import Store
from contrasta.phases import Model
from contrasta.readers import read
from contrasta.readers.links import domain_of, is_url
from contrasta.readers.polite import Visitor

BATCH = 32
"""Items that are matched between two transactions."""


class Desk:
    """`new_client` makes the client that fetches pages and feeds."""

    def __init__(
        self,
        db: Path | None = None,
        model: Path | Model | None = None,
        *,
        new_client: Callable[[], httpx.Client] = public_client,
        speech_model: str = SPEECH_MODEL,
    ) -> None:
        self.store = Store(db)
        self._matcher = Matcher(self.store)
        self.checker = Checker(model, matcher=self._matcher)
        self.database = Database(self.store.path)
        self.organiser = Organiser(self.database)
        self.new_client = new_client
        self.speech_model = speech_model
        self.stopping = threading.Event()
        self.visitor = Visitor(new_client(), self.stopping)

    def fetch_article(self, url: str) -> Article:
        if not is_url(url):
            raise Refusal("refused_not_a_url")
        with self.new_client() as client:
            found = list(islice(read(url, client=client, speech_model=self.speech_model), 2))
        if len(found) != 1:
            raise Refusal("refused_not_one_article")
        if not isinstance(found[0], Failure):
            return found[0]
        with self.database.reading() as db:
            if not is_appearance(db, url):
                raise InputError(found[0].error)
        # A debunked post is often deleted, or behind a login. Its link is evidence enough.
        return Article(url, id=url, domain=domain_of(url), url=url)

    def add(self, article: Article, source: str = "") -> int:
        revision = self.store.revision()
        report = self.checker.check(article)
        with self.database.writing() as db:
            item = items.add(db, report, source, revision)
        self.organiser.place_now(item)
        return item

    def rematch(self) -> bool:
        """Match some items against the fact-checks that changed after them. False if none wait."""
        with self.database.reading() as db:
            if not ((changes := rematching.changes(db)) or items.awaiting_matches(db, 1)):
                return False
            affected = rematching.affected(db, list(changes.values())) if changes else ()
        if changes:
            (blank,) = self._matcher([Document(Article(""), "")])
            with self.database.writing() as db:
                rematching.schedule(db, affected, max(changes), items.notices_of(blank))
        with self.database.reading() as db:
            stale = [items.load(db, item) for item in items.awaiting_matches(db, BATCH)]
        if stale:
            self.match_again(stale)
        return bool(stale)

    def match_again(self, stale: Sequence[items.Item]) -> None:
        """Only a model that was trained on matches has to read the texts again."""
        revision = self.store.revision()
        found: Sequence[Document]
        if self.checker.model.reads_matches:
            found = list(self.checker.check_many(item.report.article for item in stale))
        else:
            found = self._matcher([unmatched(item.report) for item in stale])
        with self.database.writing() as db:
            for item, document in zip(stale, found, strict=True):
                if items.is_unchanged(db, item):  # Or else its text may be another by now.
                    if isinstance(document, Report):
                        items.put_report(db, item.id, document)
                    items.put_matches(db, item.id, document, revision)
                    reviews.keep_in_store(db, item.id)


def unmatched(report: Report) -> Document:
    """A report as the matcher was first given it."""
    found = (report.sentences, report.parts, report.quotes, report.spans, report.claims)
    return Document(report.article, report.text, *found)
