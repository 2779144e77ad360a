"""Start-up, peak memory, and what ten times the rows or ten times the length costs."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.contenders import COMMAND

ROWS, QUICK_ROWS, LENGTH, REPEATS = 300, 5_000, 20_000, 3


def report(
    articles: Sequence[str],
    messages: Sequence[str],
    db: Path,
    scratch: Path,
    scaled: Callable[[int], int],
) -> None:
    def row(name: str, *arguments: object, repeats: int = 1) -> None:
        seconds, peaks = zip(*(_run(*arguments) for _ in range(repeats)), strict=True)
        print(f"| {name} | {statistics.median(seconds):.2f} | {max(peaks):,.0f} |", flush=True)

    def file(name: str, lines: Sequence[str], count: int = 1) -> Path:
        with (scratch / name).open("w", encoding="utf-8") as stream:
            stream.writelines(f"{line}\n" for line in islice(cycle(lines), count))
        return scratch / name

    print("| Command | Seconds | Peak memory, MB |\n|---|---:|---:|")
    check = ("check", "--db", db, "--quiet")
    page = "<html><h1>{}</h1><p>{}".format(*articles[0].replace("\n", "\n<p>").split("\n<p>", 1))
    row("`--help`", "--help", repeats=REPEATS)
    row("one article, as text", *check, file("a.txt", articles), repeats=REPEATS)
    row("one article, as a page", *check, file("a.html", [page]), repeats=REPEATS)

    # One worker, so that the peak of one process is the peak of the run.
    check += ("--workers", 1, "-o", scratch / "out.jsonl")
    rows = [json.dumps({"text": message}) for message in messages]
    for count, options in ((scaled(ROWS), ()), (scaled(QUICK_ROWS), ("--quick",))):
        for size in (count, 10 * count):
            name = " ".join((f"{size:,} messages", *options))
            row(name, *check, *options, file("rows.jsonl", rows, size))
    for size in (scaled(LENGTH), 10 * scaled(LENGTH)):
        row(f"one text of {size:,} characters", *check, file("a.txt", ["\n".join(articles)[:size]]))
    print()


def _run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of one command."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
