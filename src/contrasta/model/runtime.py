"""onnxruntime, set up once for every network."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

from contrasta.messages import Words

_GPU = "CUDAExecutionProvider"
_log = logging.getLogger(__name__)


def open_on_gpu(file: Path, trial: Mapping[str, Any]) -> Any | None:
    """A session on a GPU that has run `trial`, or None.

    onnxruntime lists CUDA whenever it was built with it. With no driver it takes the processor
    unasked, and with no cuDNN it fails only when first run.
    """
    if _GPU not in library().get_available_providers():
        return None
    try:
        session = open_graph(file, _GPU)
        if _GPU in session.get_providers():
            session.run(None, trial)
            return session
    except Exception as error:  # Its errors share no base.
        _log.debug("CUDA failed", exc_info=error)
    _log.warning(Words("log_no_cuda"))
    return None


def open_graph(file: Path, *providers: str) -> Any:
    """A session that runs each call on one core. Threads can share it."""
    onnxruntime = library()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The export is fused already, and further fusing would slow it down.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        file, options, providers=[*providers, "CPUExecutionProvider"], enable_fallback=False
    )


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(threads)


def mapper(threads: int | None) -> Callable[..., Iterator[Any]]:
    """`map`, on so many threads, by default one for each core."""
    threads = threads or _usable_cores()
    if threads == 1:
        return map
    return partial(_map, threads)


def _map(threads: int, work: Callable[..., Any], *inputs: Iterable[Any]) -> Iterator[Any]:
    """The caller does any task that no thread has begun, since all of them may be waiting on it."""
    pool = _pool(threads, os.getpid())
    tasks = deque((pool.submit(work, *values), values) for values in zip(*inputs, strict=False))
    try:
        while tasks:
            future, values = tasks.popleft()
            yield work(*values) if future.cancel() else future.result()
    finally:
        for future, _ in tasks:
            future.cancel()


def library() -> Any:
    """onnxruntime. Call this before using a package that imports it."""
    # Unless told before it loads, onnxruntime reports its use to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
