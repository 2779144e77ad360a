"""Saved pages and screenshots, with one worker and with two.

python -m benchmarks.speed.workers
"""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.tipline.measures import check, write_pages
from benchmarks.tipline.screenshots import draw


def rate(folder: Path, count: int, workers: int) -> float:
    run = check(folder, "--quick", "--workers", str(workers))
    if sum("verdict" in report for report in run.reports) != count:
        raise RuntimeError(f"not every file of {folder} was checked")
    return count / run.seconds


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--screenshots", type=int, default=50)
    options = parser.parse_args()
    kinds = {}
    for kind, count, write in (
        ("saved pages", options.pages, write_pages),
        ("screenshots", options.screenshots, partial(draw, seed=1)),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "files")).mkdir()
            write(folder, count)
            one, two = (rate(folder, count, workers) for workers in (1, 2))
        kinds[kind] = {"count": count, "one": one, "two": two}
    publish("workers", {"kinds": kinds}, options.record)


if __name__ == "__main__":
    main()
