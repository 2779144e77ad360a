"""What a reviewer is told without asking: new answers, jobs, sources that fail, and a way in."""

from dataclasses import dataclass

from contrasta.desk import answers, archive, feeds, jobs, queue
from contrasta.desk.database import Transaction
from contrasta.evidence import sources

_ANSWERS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class News:
    answers: answers.Answers
    jobs: list[jobs.Job]
    failing: list[str]
    """The feeds and publishers whose last visit failed."""
    has_items: bool
    has_fact_checks: bool


def latest(db: Transaction) -> News:
    failing = [feed.url for feed in feeds.followed(db) if feed.error]
    failing += [source.name for source in sources.known(db) if source.followed and source.error]
    return News(
        answers=answers.unseen(db, _ANSWERS_SHOWN),
        jobs=jobs.current(db),
        failing=failing,
        has_items=not queue.is_empty(db),
        has_fact_checks=not archive.is_empty(db),
    )
