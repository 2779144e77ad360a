"""What every way of running a batch shares: the settings, the chunks and the work on one chunk."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from contrasta.causes import lacks_room
from contrasta.document import Article, Failure, Report
from contrasta.errors import ContrastaError
from contrasta.evidence import Store, open_matcher
from contrasta.messages import Words
from contrasta.readers.pending import UNREAD, Pending, extract

if TYPE_CHECKING:
    from contrasta.checker import Checker

Item = Article | Failure | Pending
Result = Report | Failure
Chunk = Sequence[Item]

ATTEMPTS = 2
"""How many workers an article may see die before it is given up."""


_CHUNK_CHARACTERS = 30_000
_QUICK_CHUNK_CHARACTERS = 400_000
_ROW_OVERHEAD = 200
_DOCUMENTS_IN_A_CHUNK = 6
_GOOGLE_FAULTS = ("notice_google_failed", "notice_google_bad_key")


@dataclass(frozen=True, slots=True)
class Settings:
    """Enough for another process to build the same `Checker`."""

    model: Path | None = None
    db: Path | None = None
    google: bool = False
    quick: bool = False


def chunked(items: Iterable[Item], *, quick: bool) -> Iterator[Chunk]:
    """Runs of items that each take about the same time, a fraction of a second."""
    limit = _QUICK_CHUNK_CHARACTERS if quick else _CHUNK_CHARACTERS
    chunk: list[Item] = []
    size = 0
    for item in items:
        chunk.append(item)
        size += _ROW_OVERHEAD + sum(map(len, item.extra.values()))
        size += len(item.text) if isinstance(item, Article) else 0
        if isinstance(item, Pending):
            size += limit if item.is_slow else limit // _DOCUMENTS_IN_A_CHUNK
        if size >= limit:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class Worker:
    """Turns chunks into results. It extracts documents, and loads the model when first needed."""

    def __init__(self, settings: Settings, threads: int | None) -> None:
        self._settings = settings
        self._threads = threads

    @cached_property
    def checker(self) -> "Checker":
        from contrasta.checker import Checker

        s, threads = self._settings, self._threads
        if s.model or s.quick or threads == 1 or not Store(s.db).is_indexed():
            return Checker(s.model, db=s.db, google=s.google, quick=s.quick, threads=threads)
        # SQLite reads the store's index while Python loads the model.
        matcher = open_matcher(s.db, google=s.google, threads=threads)
        with ThreadPoolExecutor(1) as beside:
            loading = beside.submit(matcher.load)
            checker = Checker(threads=threads, matcher=matcher)
        loading.result()
        return checker

    def check(self, chunk: Chunk) -> list[Result]:
        items = [extract(item, self._threads) for item in chunk]
        articles = [item for item in items if isinstance(item, Article)]
        results = iter(self._check(self.checker, articles) if articles else ())
        return [next(results) if isinstance(item, Article) else item for item in items]

    def _check(self, checker: "Checker", articles: list[Article]) -> list[Result]:
        try:
            return list(checker.check_many(articles))
        # One article that trips a phase must not end a run of millions.
        except Exception as error:
            if isinstance(error, ContrastaError) or lacks_room(error):
                raise
            if len(articles) == 1:
                return [unchecked(articles[0], f"{type(error).__name__}: {error}")]
            return [result for one in articles for result in self._check(checker, [one])]


def may_go_better(item: Item, result: Result) -> bool:
    """Whether work on it failed, wholly or in part. The cause may have been put right since."""
    if isinstance(result, Failure):
        return not isinstance(item, Failure)
    is_unread = isinstance(item, Pending) and UNREAD in result.article.extra
    return is_unread or any(notice.code in _GOOGLE_FAULTS for notice in result.notices)


def unchecked(item: Item, cause: str) -> Failure:
    return Failure(item.id, Words("error_unchecked", id=item.id, cause=cause), item.extra)


def given_up(item: Item) -> Failure:
    """An item whose workers all died."""
    return unchecked(item, Words("error_worker_died"))
