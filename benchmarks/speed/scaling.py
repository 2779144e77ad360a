"""Start-up, peak memory, and what ten times the rows or ten times the length costs."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.contenders import COMMAND

ROWS, QUICK_ROWS, LENGTH, REPEATS = 300, 5_000, 20_000, 3


def commands(
    articles: Sequence[str],
    messages: Sequence[str],
    db: Path,
    scratch: Path,
    scaled: Callable[[int], int],
) -> Iterator[tuple[str, dict[str, float]]]:
    def file(name: str, lines: Sequence[str], count: int = 1) -> Path:
        with (scratch / name).open("w", encoding="utf-8") as stream:
            stream.writelines(f"{line}\n" for line in islice(cycle(lines), count))
        return scratch / name

    check = ("check", "--db", db, "--quiet")
    page = "<html><h1>{}</h1><p>{}".format(*articles[0].replace("\n", "\n<p>").split("\n<p>", 1))
    yield "`--help`", cost("--help", repeats=REPEATS)
    yield "one article, as text", cost(*check, file("a.txt", articles), repeats=REPEATS)
    yield "one article, as a page", cost(*check, file("a.html", [page]), repeats=REPEATS)

    # One worker, so that the peak of one process is the peak of the run.
    check += ("--workers", 1, "-o", scratch / "out.jsonl")
    rows = [json.dumps({"text": message}) for message in messages]
    for count, options in ((scaled(ROWS), ()), (scaled(QUICK_ROWS), ("--quick",))):
        for size in (count, 10 * count):
            name = " ".join((f"{size:,} messages", *options))
            yield name, cost(*check, *options, file("rows.jsonl", rows, size))
    for size in (scaled(LENGTH), 10 * scaled(LENGTH)):
        text = file("a.txt", ["\n".join(articles)[:size]])
        yield f"one text of {size:,} characters", cost(*check, text)


def cost(*arguments: object, repeats: int = 1) -> dict[str, float]:
    """The median time of a command, and its peak memory."""
    seconds, peaks = zip(*(_run(*arguments) for _ in range(repeats)), strict=True)
    return {"seconds": statistics.median(seconds), "megabytes": max(peaks)}


def _run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of one command."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
