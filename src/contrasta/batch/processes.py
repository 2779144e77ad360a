"""Worker processes on this machine. One that dies is replaced, and its work is done again."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from functools import cache

from loky import ProcessPoolExecutor, cpu_count

from contrasta.batch.job import ATTEMPTS, Chunk, Item, Result, Settings, Worker, given_up
from contrasta.errors import ContrastaError
from contrasta.messages import Words

__all__ = ["cpu_count", "in_processes"]

_CHUNKS_PER_WORKER = 3
_WATCH_SECONDS = 1
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def in_processes(chunks: Iterator[Chunk], settings: Settings, workers: int) -> Iterator[Result]:
    pool = _Pool(settings, workers)
    try:
        for chunk in chunks:
            pool.submit(chunk)
            if len(pool.pending) >= workers * _CHUNKS_PER_WORKER:
                yield from pool.oldest()
        while pool.pending:
            yield from pool.oldest()
    finally:
        pool.close()


class _Pool:
    def __init__(self, settings: Settings, workers: int) -> None:
        self._settings = settings
        self._workers = workers
        self._executor = self._start()
        self.pending: deque[tuple[Chunk, Future[list[Result]]]] = deque()

    def submit(self, chunk: Chunk) -> None:
        self.pending.append((chunk, self._future(chunk)))

    def oldest(self) -> list[Result]:
        chunk, future = self.pending.popleft()
        try:
            return self._result(future)
        except BrokenExecutor:
            self._restart()
        results = [self._alone(item) for item in chunk]
        self.pending = deque((later, self._future(later)) for later, _ in self.pending)
        return results

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _alone(self, item: Item) -> Result:
        """With nothing else running, an article that kills its worker is found out."""
        for _ in range(ATTEMPTS):
            try:
                return self._result(self._future([item]))[0]
            except BrokenExecutor:
                self._restart()
        return given_up(item)

    def _result(self, future: Future[list[Result]]) -> list[Result]:
        """If a worker dies half way through sending a result, loky waits for the rest for ever."""
        while not wait([future], _WATCH_SECONDS).done:
            workers = list(self._executor._processes.values())
            if not all(worker.is_alive() for worker in workers):
                for worker in workers:
                    worker.terminate()
                self._executor._result_queue._writer.close()  # The reader now meets the end.
                break
        return future.result()

    def _future(self, chunk: Chunk) -> Future[list[Result]]:
        try:
            future: Future[list[Result]] = self._executor.submit(_check, self._settings, chunk)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        return future

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            self._workers, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def _restart(self) -> None:
        self.close()
        self._executor = self._start()
        try:
            self._executor.submit(_load, self._settings).result()
        except BrokenExecutor as error:
            raise ContrastaError(Words("error_workers_die")) from error


@cache
def _worker(settings: Settings) -> Worker:
    return Worker(settings, threads=1)


def _load(settings: Settings) -> None:
    _ = _worker(settings).checker


def _check(settings: Settings, chunk: Chunk) -> list[Result]:
    return _worker(settings).check(chunk)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it ends, however abruptly."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
