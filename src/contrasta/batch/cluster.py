"""A batch on Ray Data. Workers need Contrasta installed, and are sent the store and the model.

With `on_ray` the driver reads and writes, and nodes need no files in common with it. With
`in_shards` the workers do, on a shared disk.
"""

import errno
import json
import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import ray
import ray.data

from contrasta.batch.job import ATTEMPTS, Chunk, Result, Settings, Worker, given_up
from contrasta.batch.journal import digest
from contrasta.batch.shards import Plain, Plan
from contrasta.batches import batched
from contrasta.causes import lacks_room
from contrasta.document import Failure
from contrasta.errors import ContrastaError
from contrasta.messages import Words, pack, unpack
from contrasta.readers.pending import from_plain, to_plain, with_faults
from contrasta.storage.file import backup, default_path
from contrasta.writers.json import encode, from_dict, to_dict

_WINDOW_BYTES = 128_000_000
"""How much input the cluster holds at once. Ray Data takes no endless stream from the driver."""

_CHUNKS_PER_BLOCK = 4
_SMALL_BLOCK_BYTES = 100_000
_CORES_PER_READER = 4
_STORE, _MODEL = "store.db", "model"


def on_ray(
    chunks: Iterator[Chunk], settings: Settings, address: str, workers: int | None
) -> Generator[Result]:
    with _running(settings, address, workers) as files:
        while blocks := _window(chunks):
            dataset = ray.data.from_arrow(blocks)
            dataset.context.execution_options.preserve_order = True
            most = min(workers or len(blocks), len(blocks))
            yield from map(_result, _on_workers(dataset, settings, files, most))


def in_shards(
    plan: Plan, shards: list[Plain], settings: Settings, address: str, workers: int | None
) -> Iterator[Plain]:
    """Have the shards read and their pieces written, and give the account of each."""
    with _running(settings, address, workers) as files:
        dataset: Any = ray.data.from_arrow([_block(0, [shard]) for shard in shards])
        dataset.context.target_max_block_size = _SMALL_BLOCK_BYTES  # Each piece goes on at once.
        pieces = dataset.map_batches(
            _read,
            fn_args=(plan,),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.TaskPoolStrategy(max(2, (workers or _cores()) // _CORES_PER_READER)),
            num_cpus=0,  # The workers hold every core for as long as they live.
        )
        yield from _on_workers(pieces, settings, files, workers, plan)


def _read(block: pa.Table, plan: Plan) -> Iterator[pa.Table]:
    for shard in _rows(block):
        for piece in _or_fault(partial(plan.read, shard)):
            yield _block(0, [piece])


def _on_workers(
    dataset: Any, settings: Settings, files: Any, most: int | None, plan: Plan | None = None
) -> Iterator[Plain]:
    attempts = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(Attempts).remote()
    dataset.context.enable_progress_bars = False
    checked = dataset.map_batches(
        RayWorker,
        fn_constructor_args=(settings, plan),
        # In a list, so that Ray passes a reference with each block and not the files themselves.
        fn_args=([files], attempts),
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(
            min_size=1, initial_size=min(_cores(), most or _cores()), max_size=most
        ),
        num_cpus=1,
    )
    for batch in checked.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for row in _rows(batch):
            if "fault" in row:
                fault = ContrastaError(Words("error_ray_failed", cause=unpack(row["fault"])))
                raise fault from OSError(errno.ENOSPC, "") if row["lacks_room"] else None
            yield row


def _or_fault(rows: Callable[[], Iterable[Plain]]) -> Iterator[Plain]:
    """What the user can put right travels as a row, since Ray would bury it in a traceback."""
    try:
        yield from rows()
    except Exception as error:
        if not (isinstance(error, ContrastaError | OSError) or lacks_room(error)):
            raise
        yield {"fault": pack(error), "lacks_room": lacks_room(error)}


def _cores() -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 0)))


def _plain_result(result: Result) -> Plain:
    """Its faults are left for the driver to word, in whichever language it writes."""
    if isinstance(result, Failure):
        return to_plain(result)
    return with_faults(to_dict(result) | {"extra": result.article.extra}, pack)


def _result(row: Plain) -> Result:
    return from_dict(with_faults(row, unpack))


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

    def __init__(self, settings: Settings, plan: Plan | None = None) -> None:
        self._settings = settings
        self._plan = plan
        self._scratch = tempfile.TemporaryDirectory(prefix="contrasta-")
        self._worker: Worker | None = None

    def __call__(self, block: pa.Table, files: list[Any], attempts: Any) -> pa.Table:
        return _block(0, _or_fault(partial(self._work, block, files[0], attempts)))

    def _work(self, block: pa.Table, files: Any, attempts: Any) -> Iterable[Plain]:
        self._worker = self._worker or self._unpack(ray.get(files))
        check = partial(_warily, self._worker, attempts)
        if self._plan:
            return [self._plan.write(piece, check) for piece in _rows(block)]
        items = list(map(from_plain, _rows(block)))
        return map(_plain_result, check(block["block"][0].as_py(), items))

    def _unpack(self, files: dict[str, bytes]) -> Worker:
        folder = Path(self._scratch.name)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            (folder / name).chmod(0o400)
        model = folder / _MODEL if self._settings.model else None
        return Worker(replace(self._settings, model=model, db=folder / _STORE), threads=1)


def _warily(worker: Worker, attempts: Any, within: object, items: Chunk) -> list[Result]:
    """The items together or, if that has killed workers, one by one."""

    def attempt(some: Chunk) -> list[Result]:
        work = (within, len(some), digest(some[0]))
        if not ray.get(attempts.begin.remote(work)):
            return []
        results = worker.check(some)
        ray.get(attempts.finish.remote(work))
        return results

    return attempt(items) or [(attempt([item]) or [given_up(item)])[0] for item in items]


@contextmanager
def _running(settings: Settings, address: str, workers: int | None) -> Iterator[Any]:
    """A reference to the files that the workers need."""
    _ = Worker(settings, threads=1).checker  # A damaged model or store is better refused here.
    with _connected(address, workers):
        try:
            yield ray.put(_files(settings))
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ContrastaError(Words("error_ray_failed", cause=cause)) from error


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
    for group in batched(chunks, _CHUNKS_PER_BLOCK):
        blocks.append(_block(len(blocks), (to_plain(item) for chunk in group for item in chunk)))
        if (size := size + blocks[-1].nbytes) >= _WINDOW_BYTES:
            break
    return blocks


def _rows(block: pa.Table) -> Iterator[Plain]:
    return map(json.loads, block["json"].to_pylist())


def _block(number: int, rows: Iterable[object]) -> pa.Table:
    encoded = pa.array(map(encode, rows), pa.binary())
    return pa.table({"json": encoded, "block": [number] * len(encoded)})
