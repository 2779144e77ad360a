"""What a store adds to start-up, to memory, and to each message and article.

python -m benchmarks.matching STORE MESSAGES ARTICLES

`benchmarks.large_store` makes a large store. Texts are matched one at a time, as on the desk.
"""

import argparse
import resource
import statistics
import time
from pathlib import Path

from benchmarks.large_store import articles_in
from contrasta.document import Article, Document
from contrasta.evidence import open_matcher
from contrasta.text.sentences import split_sentences

TEXTS = 150


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name in ("store", "messages", "articles"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    started = time.perf_counter()
    matcher = open_matcher(options.store)
    matcher([Document(Article("Buenos días"), "Buenos días")])
    print(f"| Start-up | {time.perf_counter() - started:.2f} s |")
    for name, corpus in (("A message", options.messages), ("An article", options.articles)):
        milliseconds = []
        for article in articles_in(corpus)[:TEXTS]:
            document = split_sentences(Document(article, article.content))
            started = time.perf_counter()
            matcher([document])
            milliseconds.append(1000 * (time.perf_counter() - started))
        median, slow = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]
        print(f"| {name}: median / 95th percentile | {median:.0f} / {slow:.0f} ms |")
    print(f"| Peak memory | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB |")


if __name__ == "__main__":
    main()
