"""Each measure runs the command, start-up included, on files that it makes."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.tipline.screenshots import draw, messages


class Run(NamedTuple):
    reports: list[dict[str, Any]]
    seconds: float
    megabytes: float


def check(path: Path, *options: str) -> Run:
    output = path.with_name(f"{path.name}.jsonl")
    command = [sys.executable, "-m", "contrasta", "check", path, "-q", "-o", output, *options]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    return Run(list(map(json.loads, output.read_bytes().splitlines())), seconds, peak / 1e6)


def errors(found: str, expected: str) -> int:
    """Characters to add, drop or change, where any white space is one space."""
    wanted = np.array(list(map(ord, " ".join(expected.split()))))
    row = steps = np.arange(len(wanted) + 1)
    for character in " ".join(found.split()):
        best = np.minimum(row[1:] + 1, row[:-1] + (wanted != ord(character)))
        row = np.minimum.accumulate(np.append(row[0] + 1, best) - steps) + steps
    return int(row[-1])


def pictures(scratch: Path, count: int = 50, seed: int = 1) -> tuple[float, float]:
    """The share of wrong characters, and pictures a second. A clock or button left in is wrong."""
    (folder := scratch / "screenshots").mkdir()
    expected = draw(folder, count, seed)
    run = check(folder, "--quick")
    wrong = sum(errors(r.get("text", ""), expected[Path(r["id"])]) for r in run.reports)
    return wrong / sum(map(len, expected.values())), count / run.seconds


def speech(scratch: Path, model: str, sentences: int = 9) -> tuple[float, float]:
    """The share of wrong characters, and seconds for a minute of espeak-ng's Spanish."""
    text, file = " ".join(messages(random.Random(1), sentences)), scratch / "note.wav"
    subprocess.run(["espeak-ng", "-v", "es-419", "-s", "150", "-w", file, text], check=True)
    run = check(file, "--quick", "--speech-model", model)
    found, said = (
        "".join(c for c in t.lower() if c.isalnum() or c == " ")
        for t in (run.reports[0]["text"], text)
    )
    return errors(found, said) / len(said), run.seconds * 60 / (file.stat().st_size / 44_100)


def chat(scratch: Path, count: int) -> Run:
    rng, file = random.Random(1), scratch / f"chat-{count}.txt"
    lines = (
        f"13/2/26, 9:00 - +34 600 {n % 999_999:06}: {text}\n"
        for n, text in enumerate(messages(rng, count))
    )
    file.write_text("".join(lines), encoding="utf-8")
    return check(file, "--quick", "--workers", "1")


def write_pages(folder: Path, count: int) -> None:
    rng, menu = random.Random(1), "<li><a href='/a'>Sección</a></li>" * 600
    for number in range(count):
        headline, *rest = messages(rng, 30)
        story = f"<h1>{headline}</h1><p>{'</p><p>'.join(rest)}</p>"
        page = f"<html><body><nav><ul>{menu}</ul></nav><article>{story}</article></body></html>"
        (folder / f"{number}.html").write_text(page, encoding="utf-8")
