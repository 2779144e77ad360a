"""What a large store adds to start-up, to memory and to each article.

python -m benchmarks.matching CORPUS [--sizes 10000 300000]

Claims and titles are spliced from the corpus's own sentences, so they share its vocabulary and
resemble its articles more than real fact-checks would.
"""

import argparse
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from contrasta.document import Article, Document, FactCheck, Ruling
from contrasta.evidence import Store, open_matcher
from contrasta.readers import read
from contrasta.text.sentences import split_sentences

ARTICLES = 200


def invented(articles: list[Article], count: int) -> Iterator[FactCheck]:
    words = [word for article in articles for word in article.text.split()]
    generator = random.Random(0)

    def spliced() -> str:
        starts = (generator.randrange(len(words)) for _ in range(generator.randint(4, 8)))
        return " ".join(word for start in starts for word in words[start : start + 3])

    for number in range(count):
        url = f"https://lupa.example/{number}"
        yield FactCheck(spliced(), url, "Lupa", "Falso", Ruling.FALSE, spliced(), "2024-03-05")


def measure(db: Path, articles: list[Article]) -> str:
    """Run in a new process, so that start-up is cold and the peak of memory is this phase's."""
    documents = [split_sentences(Document(article, article.content)) for article in articles]
    started = time.perf_counter()
    evidence = open_matcher(db)
    evidence([Document(Article("hola"), "hola")])
    start_up = time.perf_counter() - started
    milliseconds = []
    for document in documents:
        started = time.perf_counter()
        evidence([document])
        milliseconds.append(1000 * (time.perf_counter() - started))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    median, slow = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]
    return f"{start_up:.2f} s | {median:.1f} ms | {slow:.1f} ms | {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path, help="a table or a folder of Spanish articles")
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 10_000, 300_000])
    options = parser.parse_args()
    articles = [item for item in read(options.corpus) if isinstance(item, Article)]
    print("| Fact-checks | Import | Start-up | Median article | 95th percentile | Peak memory |")
    print("|---|---|---|---|---|---|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            store = Store(Path(folder, "store.db"))
            started = time.perf_counter()
            store.add(invented(articles, size))
            seconds = time.perf_counter() - started
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                figures = pool.submit(measure, store.path, articles[:ARTICLES]).result()
        print(f"| {size:,} | {seconds:.1f} s | {figures} |", flush=True)


if __name__ == "__main__":
    main()
