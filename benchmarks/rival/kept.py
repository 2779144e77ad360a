"""The rival's results, kept on disk as they come, so that a run that is stopped can go on."""

import json
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.speed.inputs import CACHE

FILE = CACHE / "rival.db"

_AT_ONCE = 64


def kept(work: Callable[[list], np.ndarray], inputs: Sequence, file: Path = FILE) -> np.ndarray:
    """A row of `work`'s results for each input."""
    keys = [json.dumps(value) for value in inputs]
    with closing(_open(file)) as connection:
        known = dict(connection.execute("SELECT input, result FROM results"))
        new = sorted(set(keys) - known.keys(), key=len)  # Neighbours then need little padding.
        for start in tqdm(range(0, len(new), _AT_ONCE), work.__name__, disable=not new):
            batch, started = new[start : start + _AT_ONCE], time.process_time()
            results = [row.astype(np.float32).tobytes() for row in work([*map(json.loads, batch)])]
            seconds = (time.process_time() - started) / len(batch)
            known.update(rows := dict(zip(batch, results, strict=True)))
            with connection:
                connection.executemany(
                    "INSERT OR IGNORE INTO results VALUES (?, ?, ?)",
                    ((key, result, seconds) for key, result in rows.items()),
                )
    return np.array([np.frombuffer(known[key], np.float32) for key in keys])


def processor_minutes(file: Path = FILE) -> float:
    """What all the kept results cost."""
    with closing(_open(file)) as connection:
        return connection.execute("SELECT total(seconds) FROM results").fetchone()[0] / 60


def _open(file: Path) -> sqlite3.Connection:
    file.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(file)
    connection.execute("CREATE TABLE IF NOT EXISTS results (input PRIMARY KEY, result, seconds)")
    return connection
