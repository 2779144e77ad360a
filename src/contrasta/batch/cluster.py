"""A batch on Ray Data. Workers need Contrasta installed, and no files in common with the driver."""

import json
import logging
import os
import tempfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import ray
import ray.data

from contrasta.batch.job import Chunk, Result, Settings, Worker
from contrasta.document import Article, Failure
from contrasta.errors import ContrastaError
from contrasta.evidence.database import backup, default_path
from contrasta.writers.json import encode, from_dict, to_dict

_WINDOW_BYTES = 256_000_000
"""How much input the cluster holds at once. Ray Data takes no endless stream from the driver."""

_CHUNKS_PER_BLOCK = 4
_ATTEMPTS = 5
_STORE, _MODEL = "store.db", "model"


def on_ray(
    chunks: Iterator[Chunk], settings: Settings, address: str, workers: int | None
) -> Generator[Result]:
    _ = Worker(settings, threads=1).checker  # A damaged model or store is better refused here.
    with _connected(address, workers):
        files = ray.put(_files(settings))
        while blocks := _window(chunks):
            cores = workers or int(ray.cluster_resources().get("CPU", 1))
            pool = ray.data.ActorPoolStrategy(
                min_size=1, initial_size=min(cores, len(blocks)), max_size=workers or len(blocks)
            )
            dataset = ray.data.from_arrow_refs(blocks)
            dataset.context.execution_options.preserve_order = True
            dataset.context.enable_progress_bars = False
            checked = dataset.map_batches(
                RayWorker,
                fn_constructor_args=(settings, [files]),
                batch_format="pyarrow",
                compute=pool,
                num_cpus=1,
                max_task_retries=_ATTEMPTS,
            )
            try:
                for batch in checked.iter_batches(batch_size=None, batch_format="pyarrow"):
                    yield from (from_dict(json.loads(row)) for row in batch["json"].to_pylist())
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise ContrastaError(f"the run on Ray failed: {cause}") from error


class RayWorker:
    """One process of the cluster, with its own model and its own read-only copy of the store."""

    def __init__(self, settings: Settings, files: list[Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="contrasta-")
        folder = Path(self._scratch.name)
        for name, content in ray.get(files[0]).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            (folder / name).chmod(0o400)
        model = folder / _MODEL if settings.model else None
        self._worker = Worker(replace(settings, model=model, db=folder / _STORE), threads=1)

    def __call__(self, block: pa.Table) -> pa.Table:
        rows = map(json.loads, block["json"].to_pylist())
        items = [Failure(**row) if "error" in row else Article(**row) for row in rows]
        return _block([to_dict(result) for result in self._worker.check(items)])


@contextmanager
def _connected(address: str, workers: int | None) -> Iterator[None]:
    """Join the cluster or start one, unless the caller has done so."""
    if ray.is_initialized():
        yield
        return
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    local: dict[str, Any] = {
        "num_cpus": workers,
        "include_dashboard": False,
        "_node_ip_address": "127.0.0.1",
    }
    try:
        ray.init(
            address,
            logging_level=logging.ERROR,
            log_to_driver=False,
            **(local if address == "local" else {}),
        )
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise ContrastaError(f"cannot use Ray at {address}: {error}") from error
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


def _window(chunks: Iterator[Chunk]) -> list[Any]:
    blocks, size = [], 0
    while size < _WINDOW_BYTES and (group := list(islice(chunks, _CHUNKS_PER_BLOCK))):
        block = _block([asdict(item) for chunk in group for item in chunk])
        blocks.append(ray.put(block))
        size += block.nbytes
    return blocks


def _block(rows: list[Mapping[str, Any]] | list[dict[str, Any]]) -> pa.Table:
    return pa.table({"json": pa.array(map(encode, rows), pa.binary())})
