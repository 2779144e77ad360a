"""Chooses where a batch runs: in this process, in worker processes or on Ray."""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from multiprocessing import current_process
from pathlib import Path

from contrasta.batch.job import Chunk, Item, Result, Settings, Worker, chunked
from contrasta.document import Article, Failure
from contrasta.errors import ContrastaError, InputError, MissingExtraError
from contrasta.evidence import Store
from contrasta.messages import Words
from contrasta.readers.given import each_of
from contrasta.readers.inputs import Reading

_CHUNKS_WORTH_SHARING = 6
"""Fewer are done in this process, on its threads, in about the time that workers take to start."""


def check_all(
    articles: Iterable[Item | str | None],
    *,
    model: str | os.PathLike[str] | None = None,
    db: str | os.PathLike[str] | None = None,
    google: bool = False,
    quick: bool = False,
    workers: int | None = None,
    ray: str | None = None,
) -> Generator[Result]:
    """A result per article, in order and in flat memory. A bad row, None or NaN gives a `Failure`.

    A long run spreads over `workers` processes, by default one a core. With `ray`, which is
    "local" or a cluster's address, they are Ray's. The other arguments are those of `Checker`.
    Given what `read` returns, the workers also extract the text of pages, pictures and the like.
    """
    if workers is not None and workers < 1:
        raise ContrastaError(Words("error_no_workers", workers=workers))
    settings = Settings(Path(model) if model else None, Path(db) if db else None, google, quick)
    found = articles.found if isinstance(articles, Reading) else articles
    items = (_item(given, place) for place, given in enumerate(each_of(found), 1))
    chunks = chunked(items, quick=quick)
    if ray is None:
        return _on_this_machine(chunks, settings, workers)
    with needing_ray(ray):
        from contrasta.batch.cluster import on_ray
    return on_ray(chunks, settings, ray, workers)


def _item(given: Item | str, place: int) -> Item:
    try:
        return Article(given) if isinstance(given, str) else given
    except InputError as error:
        return Failure(str(place), str(error))


@contextmanager
def needing_ray(address: str) -> Iterator[None]:
    """Around the import of Ray, which reads these settings then."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == "local":  # Despite its name, this keeps Ray to the loopback address on Linux too.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError("--ray", "ray") from error


def _on_this_machine(
    chunks: Iterator[Chunk], settings: Settings, workers: int | None
) -> Generator[Result]:
    ahead = list(islice(chunks, _CHUNKS_WORTH_SHARING if workers != 1 else 0))
    chunks = chain(ahead, chunks)
    # A worker of the caller's own pool may start no process.
    if len(ahead) == _CHUNKS_WORTH_SHARING and not current_process().daemon:
        from contrasta.batch.processes import cpu_count, in_processes

        if (workers := workers or cpu_count()) > 1:
            if not (settings.quick or Store(settings.db).is_indexed()):
                # This indexes it once and on every core, where each worker would do it all.
                yield from Worker(settings, threads=workers).check(next(chunks))
            yield from in_processes(chunks, settings, workers)
            return
    alone = Worker(settings, threads=workers)
    for chunk in chunks:
        yield from alone.check(chunk)
