"""Worker processes on this machine. One that dies is replaced, and its work is done again.

Each has a pipe of its own, whose end tells of its death. An executor's workers share one, where an
answer that is cut short is waited for for ever.
"""

import gc
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.connection import Connection, Pipe
from queue import LifoQueue
from typing import Any

from loky import cpu_count
from loky.backend import get_context

from contrasta.batch.job import ATTEMPTS, Chunk, Item, Result, Settings, Worker, given_up
from contrasta.document import Article
from contrasta.errors import ContrastaError
from contrasta.messages import Words

__all__ = ["cpu_count", "in_processes"]

_CHUNKS_PER_WORKER = 3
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


class _Process:
    """It starts when it is first needed, and again after it has died."""

    _starting = threading.Lock()

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._running: Any = None
        self._is_closed = False

    def check(self, chunk: Chunk) -> list[Result] | None:
        """None if it died."""
        with self._starting:
            if self._is_closed:
                return None
            if self._running is None:
                self._start()
        try:
            self._pipe.send(chunk)
            answer: list[Result] | Exception = self._pipe.recv()
        except (EOFError, OSError):
            with self._starting:
                self._stop()
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            self._stop()

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        arguments = (theirs, self._settings, os.getpid(), gc.get_threshold()[0])
        with theirs:
            # Unlike Python's own, these processes do not run the caller's script again.
            process = get_context("loky").Process(
                target=_serve, args=arguments, daemon=True, env=_ONE_THREAD
            )
            process.start()
        self._running = process

    def _stop(self) -> None:
        if self._running is not None:
            self._running.terminate()
            self._running.join()
            self._running = None


class _Pool:
    """A thread waits on each process, so that none is idle while the caller writes."""

    def __init__(self, settings: Settings, workers: int) -> None:
        self._processes = [_Process(settings) for _ in range(workers)]
        self._idle: LifoQueue[_Process] = LifoQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(workers)
        self.pending: deque[tuple[Chunk, Future[list[Result] | None]]] = deque()

    def submit(self, chunk: Chunk) -> None:
        self.pending.append((chunk, self._threads.submit(self._check, chunk)))

    def oldest(self) -> list[Result]:
        chunk, future = self.pending.popleft()
        if results := future.result():
            return results
        wait([later for _, later in self.pending])
        return [self._alone(item) for item in chunk]

    def close(self) -> None:
        for process in self._processes:
            process.close()
        self._threads.shutdown(cancel_futures=True)

    def _alone(self, item: Item) -> Result:
        """With nothing else running, an article that kills its worker is found out."""
        for _ in range(ATTEMPTS):
            if results := self._check([item]):
                return results[0]
        if not self._check([Article("")]):
            raise ContrastaError(Words("error_workers_die"))
        return given_up(item)

    def _check(self, chunk: Chunk) -> list[Result] | None:
        process = self._idle.get()
        try:
            return process.check(chunk)
        finally:
            self._idle.put(process)


def _serve(pipe: Connection, settings: Settings, parent: int, gc_threshold: int) -> None:
    gc.set_threshold(gc_threshold)
    _follow(parent)
    worker = Worker(settings, threads=1)
    try:
        while True:
            pipe.send(_answer(worker, pipe.recv()))
    except (EOFError, OSError):
        return


def _answer(worker: Worker, chunk: Chunk) -> list[Result] | Exception:
    try:
        return worker.check(chunk)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it ends, however abruptly."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # On Windows the parent's id says nothing, and the pipe's end must do.
        threading.Thread(target=watch, daemon=True).start()
