"""Times Contrasta beside what users run today, in one run and on the same articles."""

import argparse
import os
import platform
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed import contenders, scaling
from benchmarks.speed.contenders import Run
from contrasta import read

MESSAGES = 5
LONG_ARTICLES, LONG_LENGTH = 3, 20_000
SAME_ARTICLES = 32
THOUSANDS, SECONDS = 5_000, 12.0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--pipeline", type=Path, help="a model from `contrasta train pipeline`")
    parser.add_argument("--db", type=Path, help="a fact-check store (default: an empty one)")
    parser.add_argument("--scale", type=float, default=1.0, help="below 1, a smaller trial")
    parser.add_argument("--only", default="", help="time only the systems whose name holds this")
    options = parser.parse_args()

    def scaled(count: int) -> int:
        return max(1, round(count * options.scale))

    corpus = [
        a for name in ("train", "development") for a in read(options.data / f"fakedes/{name}.xlsx")
    ]
    random.Random(0).shuffle(corpus)
    articles = [article.content for article in corpus]
    messages = [a.content for a in read(options.data / "articles/short-texts.jsonl")]
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")

    with tempfile.TemporaryDirectory() as scratch:
        db = options.db or Path(scratch, "empty.db")
        if not options.only:
            # First, since a child's peak memory starts from that of this process.
            scaling.report(articles, messages, db, Path(scratch), scaled)

        # No text appears twice within reach of a cache.
        unused = iter(articles)
        long = ["\n".join(islice(unused, 15))[:LONG_LENGTH] for _ in range(scaled(LONG_ARTICLES))]
        same = list(islice(unused, scaled(SAME_ARTICLES)))
        many = list(islice(cycle(list(unused)), scaled(THOUSANDS)))
        warm_up, *short = messages[: 1 + scaled(MESSAGES)]

        print(
            f"| System | One message, ms | {LONG_LENGTH:,} characters, ms "
            f"| The same {len(same)} articles, a second | {len(many):,} articles, a second |"
        )
        print("|---|---:|---:|---:|---:|")
        rates = {}
        for name, system in contenders.everyone(corpus, options.pipeline, db).items():
            if options.only not in name:
                continue
            with system() as run:
                _latency(run, [warm_up])
                latencies = f"{_latency(run, short):,.1f} | {_latency(run, long):,.0f}"
                rates[name] = few, most = (
                    _rate(run, same),
                    _rate(run, many, SECONDS * options.scale),
                )
            print(f"| {name} | {latencies} | {few:,.1f} | {most:,.1f} |", flush=True)

    print("\n| Speed-up | The same articles | Thousands |\n|---|---:|---:|")
    for ours, theirs in contenders.RIVALS:
        if {ours, theirs} <= rates.keys():
            ratios = (a / b for a, b in zip(rates[ours], rates[theirs], strict=True))
            print(f"| {ours} against {theirs} |", *(f"{ratio:.1f} |" for ratio in ratios))


def _latency(run: Run, texts: Sequence[str]) -> float:
    """The median time for one text on its own, in milliseconds."""
    return statistics.median(1000 / _rate(run, [text]) for text in texts)


def _rate(run: Run, texts: Sequence[str], seconds: float = float("inf")) -> float:
    """Texts a second, over all of them or up to the first batch that ends after `seconds`."""
    done, start = 0, time.perf_counter()
    with closing(run(texts)) as batches:
        for size in batches:
            done += size
            elapsed = time.perf_counter() - start
            if elapsed > seconds:
                break
    return done / elapsed


if __name__ == "__main__":
    main()
