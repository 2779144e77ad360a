"""A batch on Ray Data. Workers need Contrasta installed, and no files in common with the driver."""

import json
import logging
import tempfile
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import ray
import ray.data

from contrasta.batch.job import ATTEMPTS, Chunk, Result, Settings, Worker, given_up
from contrasta.document import Failure
from contrasta.errors import ContrastaError
from contrasta.messages import Words, pack, unpack
from contrasta.readers.pending import from_plain, to_plain, with_faults
from contrasta.storage.file import backup, default_path
from contrasta.writers.json import encode, from_dict, to_dict

_WINDOW_BYTES = 128_000_000
"""How much input the cluster holds at once. Ray Data takes no endless stream from the driver."""

_CHUNKS_PER_BLOCK = 4
_STORE, _MODEL = "store.db", "model"


def on_ray(
    chunks: Iterator[Chunk], settings: Settings, address: str, workers: int | None
) -> Generator[Result]:
    _ = Worker(settings, threads=1).checker  # A damaged model or store is better refused here.
    with _connected(address, workers):
        files = ray.put(_files(settings))
        while blocks := _window(chunks):
            try:
                yield from _check(blocks, settings, files, workers)
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise ContrastaError(Words("error_ray_failed", cause=cause)) from error


def _check(
    blocks: list[pa.Table], settings: Settings, files: Any, workers: int | None
) -> Iterator[Result]:
    most = min(workers or len(blocks), len(blocks))
    cores = max(1, int(ray.cluster_resources().get("CPU", 0)))
    attempts = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(Attempts).remote()
    dataset: Any = ray.data.from_arrow(blocks)
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    checked = dataset.map_batches(
        RayWorker,
        fn_constructor_args=(settings,),
        # In a list, so that Ray passes a reference with each block and not the files themselves.
        fn_args=([files], attempts),
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(
            min_size=1, initial_size=min(cores, most), max_size=most
        ),
        num_cpus=1,
    )
    for batch in checked.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from map(_result, batch["json"].to_pylist())


def _plain_result(result: Result) -> dict[str, Any]:
    """Its faults are left for the driver to word, in whichever language it writes."""
    if isinstance(result, Failure):
        return to_plain(result)
    return with_faults(to_dict(result) | {"extra": result.article.extra}, pack)


def _result(row: bytes) -> Result:
    return from_dict(with_faults(json.loads(row), unpack))


class Attempts:
    """Counts work that was begun and not finished. Ray retries for ever what kills its worker."""

    def __init__(self) -> None:
        self._begun: Counter[object] = Counter()

    def begin(self, work: object) -> bool:
        """Whether it is worth another try."""
        self._begun[work] += 1
        return self._begun[work] <= ATTEMPTS

    def finish(self, work: object) -> None:
        del self._begun[work]


class RayWorker:
    """One process of the cluster, with its own model and its own read-only copy of the store."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._scratch = tempfile.TemporaryDirectory(prefix="contrasta-")
        self._worker: Worker | None = None

    def __call__(self, block: pa.Table, files: list[Any], attempts: Any) -> pa.Table:
        self._worker = worker = self._worker or self._unpack(ray.get(files[0]))
        rows = map(json.loads, block["json"].to_pylist())
        items = list(map(from_plain, rows))
        number = block["block"][0].as_py()

        def attempt(work: object, some: Chunk) -> list[Result]:
            if not ray.get(attempts.begin.remote(work)):
                return []
            results = worker.check(some)
            ray.get(attempts.finish.remote(work))
            return results

        results = attempt(number, items) or [
            (attempt((number, index), [item]) or [given_up(item)])[0]
            for index, item in enumerate(items)
        ]
        return _block(number, map(_plain_result, results))

    def _unpack(self, files: dict[str, bytes]) -> Worker:
        folder = Path(self._scratch.name)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            (folder / name).chmod(0o400)
        model = folder / _MODEL if self._settings.model else None
        return Worker(replace(self._settings, model=model, db=folder / _STORE), threads=1)


@contextmanager
def _connected(address: str, workers: int | None) -> Iterator[None]:
    """Join the cluster or start one, unless the caller has done so."""
    if ray.is_initialized():
        yield
        return
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    local: dict[str, Any] = {"num_cpus": workers, "include_dashboard": False}
    try:
        ray.init(
            address,
            logging_level=logging.ERROR,
            log_to_driver=False,
            **(local if address == "local" else {}),
        )
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise ContrastaError(Words("error_no_ray", address=address, cause=error)) from error
    try:
        yield
    finally:
        ray.shutdown()


def _files(settings: Settings) -> dict[str, bytes]:
    """The store, and the model unless it is the shipped one."""
    files = {}
    if not settings.quick:
        with tempfile.TemporaryDirectory() as scratch:
            backup(settings.db or default_path(), Path(scratch, _STORE))
            files[_STORE] = Path(scratch, _STORE).read_bytes()
    if settings.model:
        for file in filter(Path.is_file, settings.model.rglob("*")):
            files[f"{_MODEL}/{file.relative_to(settings.model).as_posix()}"] = file.read_bytes()
    return files


def _window(chunks: Iterator[Chunk]) -> list[pa.Table]:
    blocks: list[pa.Table] = []
    size = 0
    while size < _WINDOW_BYTES and (group := list(islice(chunks, _CHUNKS_PER_BLOCK))):
        blocks.append(_block(len(blocks), (to_plain(item) for chunk in group for item in chunk)))
        size += blocks[-1].nbytes
    return blocks


def _block(number: int, rows: Iterable[object]) -> pa.Table:
    encoded = pa.array(map(encode, rows), pa.binary())
    return pa.table({"json": encoded, "block": [number] * len(encoded)})
