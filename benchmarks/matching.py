"""What a store adds to start-up, to memory, and to each message and article.

python -m benchmarks.matching STORE MESSAGES ARTICLES

`benchmarks.large_store` makes a large store. Texts are matched one at a time, as on the desk.
"""

import random
import resource
import statistics
import time
from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.large_store import articles_in
from benchmarks.speed.contenders import matching, rate
from contrasta.evidence import Store

TEXTS = 150


def main() -> None:
    parser = parser_for(__doc__)
    for name in ("store", "messages", "articles"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    started = time.perf_counter()
    with matching(options.store) as run:
        rate(run, ["Buenos días"])
        figures = {"start_up": time.perf_counter() - started}
        for name, corpus in (("message", options.messages), ("article", options.articles)):
            # A corpus may open with its longest texts.
            sample = random.Random(0).sample(articles_in(corpus), TEXTS)
            times = [1000 / rate(run, [article.content]) for article in sample]
            slow = statistics.quantiles(times, n=20)[-1]
            figures[name] = {"median_ms": statistics.median(times), "slow_ms": slow}
    figures["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    publish("matching", {"fact_checks": len(Store(options.store)), **figures}, options.record)


if __name__ == "__main__":
    main()
