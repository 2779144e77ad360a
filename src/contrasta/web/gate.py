"""A bound on slow work, so that overload gets a quick 503 and not an ever longer wait."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from contrasta.desk.refusal import Refusal

_T = TypeVar("_T")


class Gate:
    """Runs `running` calls at a time on threads of their own, and lets `waiting` more queue."""

    def __init__(self, running: int, waiting: int) -> None:
        self._threads = CapacityLimiter(running)
        self._places = running + waiting

    async def run(self, work: Callable[[], _T]) -> _T:
        if not self._places:
            raise Refusal("refused_busy")
        self._places -= 1
        try:
            return await to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._places += 1
