"""Runs many inputs through a network together, and each one only once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Generic, TypeVar

import numpy as np

from contrasta.model.runtime import mapper
from contrasta.model.tagging import Ints

Row = Mapping[str, Ints]
"""One input's `ids`, and anything else that the graph takes for each token."""

FIXED_RANGES = "fixed_ranges"
"""The mark of a graph that rounds every input alike. Others go by the largest value in a batch."""

_K = TypeVar("_K", bound=Hashable)
_V = TypeVar("_V")
_TOKENS_IN_A_BATCH = 320


def run_rows(
    session: Any, rows: Sequence[Row], result: Callable[..., _V], threads: int | None
) -> list[_V]:
    """`result` of each row's number and outputs. They never depend on the row's neighbours."""
    room = _TOKENS_IN_A_BATCH * (FIXED_RANGES in session.get_modelmeta().custom_metadata_map)
    by_length = defaultdict(list)  # Padding would cost more than it saves.
    for number, row in enumerate(rows):
        by_length[len(row["ids"])].append(number)
    batches = []
    for length, numbers in sorted(by_length.items(), reverse=True):
        size = max(1, room // length)
        batches += [numbers[start : start + size] for start in range(0, len(numbers), size)]

    def run(batch: list[int]) -> list[tuple[int, _V]]:
        outputs = session.run(None, stacked([rows[number] for number in batch]))
        return list(zip(batch, map(result, batch, *outputs), strict=True))

    found = dict(chain.from_iterable(mapper(threads)(run, batches)))
    return [found[number] for number in range(len(rows))]


def stacked(rows: Sequence[Row]) -> dict[str, Any]:
    """A graph's inputs. Short rows are padded."""
    lengths = np.array([len(row["ids"]) for row in rows], np.int32)
    inputs = {name: np.zeros((len(rows), lengths.max()), np.int64) for name in rows[0]}
    for name, matrix in inputs.items():
        for line, row in zip(matrix, rows, strict=True):
            line[: len(row[name])] = row[name]
    return {**inputs, "lengths": lengths}


class Memo(Generic[_K, _V]):
    """The latest results of some work. Threads can share it."""

    def __init__(self, size: int) -> None:
        self._cell: Callable[[_K], list[_V]] = lru_cache(size)(lambda key: [])

    def results(self, keys: Sequence[_K], work: Callable[[list[_K]], Iterable[_V]]) -> list[_V]:
        """`work` is given the keys that are new, all at once."""
        cells = {key: self._cell(key) for key in keys}
        if new := [key for key, cell in cells.items() if not cell]:
            for key, result in zip(new, work(new), strict=True):
                cells[key].append(result)
        return [cells[key][0] for key in keys]
