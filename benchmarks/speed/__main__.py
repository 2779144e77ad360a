"""Times Contrasta beside what users run today, in one run and on the same articles."""

import statistics
import tempfile
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.speed import contenders, inputs, scaling
from benchmarks.speed.contenders import Run, rate
from contrasta import read
from contrasta.evidence import Store

MESSAGES = 5
LONG_ARTICLES, LONG_LENGTH = 3, 20_000
SAME_ARTICLES = 32
THOUSANDS, SECONDS = 5_000, 12.0


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--pipeline", type=Path, help="a model from `contrasta train pipeline`")
    parser.add_argument("--db", type=Path, help="a fact-check store (default: an empty one)")
    parser.add_argument("--scale", type=float, default=1.0, help="below 1, a smaller trial")
    parser.add_argument("--only", default="", help="time only the systems whose name holds this")
    options = parser.parse_args()

    def scaled(count: int) -> int:
        return max(1, round(count * options.scale))

    corpus = inputs.articles(options.data)
    articles = [article.content for article in corpus]
    messages = [a.content for a in read(options.data / "articles/short-texts.jsonl")]

    with tempfile.TemporaryDirectory() as scratch:
        db = options.db or Path(scratch, "empty.db")
        # First, since a child's peak memory starts from that of this process.
        timed = scaling.commands(articles, messages, db, Path(scratch), scaled)
        commands = {} if options.only else dict(timed)

        # No text appears twice within reach of a cache.
        unused = iter(articles)
        long = ["\n".join(islice(unused, 15))[:LONG_LENGTH] for _ in range(scaled(LONG_ARTICLES))]
        same = list(islice(unused, scaled(SAME_ARTICLES)))
        many = list(islice(cycle(list(unused)), scaled(THOUSANDS)))
        warm_up, *short = messages[: 1 + scaled(MESSAGES)]

        systems = {}
        for name, system in contenders.everyone(corpus, options.pipeline, db).items():
            if options.only not in name:
                continue
            with system() as run:
                _latency(run, [warm_up])
                systems[name] = {
                    "message_ms": _latency(run, short),
                    "long_ms": _latency(run, long),
                    "same_rate": rate(run, same),
                    "many_rate": rate(run, many, SECONDS * options.scale),
                }

    figures = {
        "fact_checks": len(Store(options.db)) if options.db else 0,
        "sizes": {"long": LONG_LENGTH, "same": len(same), "many": len(many)},
        "systems": systems,
        "rivals": [pair for pair in contenders.RIVALS if set(pair) <= systems.keys()],
        "commands": commands,
    }
    publish("overview", figures, options.record)


def _latency(run: Run, texts: Sequence[str]) -> float:
    """The median time for one text on its own, in milliseconds."""
    return statistics.median(1000 / rate(run, [text]) for text in texts)


if __name__ == "__main__":
    main()
