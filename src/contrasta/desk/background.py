"""The threads that work through uploads, feeds and new fact-checks while the server answers."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from contrasta.desk import feeds, job_runner, publishers, uploads
from contrasta.desk.service import Desk
from contrasta.errors import ContrastaError

_IDLE_SECONDS = 0.5
_RETRY_SECONDS = 10
_STOP_SECONDS = 2

_log = logging.getLogger(__name__)


@contextmanager
def working(desk: Desk) -> Iterator[None]:
    """All that is left to do is in the database, so the threads can be stopped at any point."""
    chores = (
        partial(job_runner.run_next, desk, "upload"),
        lambda: job_runner.run_next(desk, "sync") or publishers.visit_due(desk),
        partial(feeds.visit_next, desk),
        partial(uploads.drop_unanswered, desk),
        desk.rematch,
        desk.organiser.work,
        desk.database.finish_forgetting,
    )
    desk.stopping.clear()
    threads = [
        threading.Thread(target=_repeat, args=(chore, desk.stopping), daemon=True)
        for chore in chores
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        desk.stopping.set()
        for thread in threads:
            thread.join(_STOP_SECONDS)


def _repeat(chore: Callable[[], bool], stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            if not chore():
                stopping.wait(_IDLE_SECONDS)
        except Exception as error:
            _log.error("%s", error, exc_info=not isinstance(error, ContrastaError | OSError))
            stopping.wait(_RETRY_SECONDS)
