"""What a reviewer should be told without asking: new answers, jobs, and sources that fail."""

from dataclasses import dataclass

from contrasta.desk import answers, feeds, jobs, queue
from contrasta.desk.service import Desk
from contrasta.evidence import sources

_ANSWERS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class News:
    answers: answers.Answers
    jobs: list[jobs.Job]
    failing: list[str]
    """The feeds and publishers whose last visit failed."""
    needs_fact_checks: bool


def latest(desk: Desk) -> News:
    with desk.database.reading() as db:
        failing = [feed.url for feed in feeds.followed(db) if feed.error]
        failing += [source.name for source in sources.known(db) if source.followed and source.error]
        return News(
            answers=answers.unseen(db, _ANSWERS_SHOWN),
            jobs=jobs.current(db),
            failing=failing,
            needs_fact_checks=not (len(desk.store) or queue.is_empty(db)),
        )
