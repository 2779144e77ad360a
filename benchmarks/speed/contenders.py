"""The systems that are timed. Each loads once, then gives the size of every batch it finishes."""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from os import cpu_count
from pathlib import Path

from contrasta import Article

Run = Callable[[Sequence[str]], Generator[int]]

COMMAND = [sys.executable, "-m", "contrasta"]
BASE_ENCODER = "google-bert/bert-base-multilingual-cased"

ENCODER = "base-size encoder, first 512 tokens"
PIPELINE = "the paper's pipeline"
TFIDF = "character TF-IDF"
LIBRARY, QUICK = "Contrasta, library", "Contrasta --quick, library"
RIVALS = ((LIBRARY, ENCODER), (LIBRARY, PIPELINE), (QUICK, TFIDF))


def everyone(
    corpus: Sequence[Article], pipeline: Path | None, db: Path
) -> dict[str, Callable[[], AbstractContextManager[Run]]]:
    return {
        LIBRARY: partial(library, db=db),
        "Contrasta, command, with its start-up": partial(command, "--db", str(db)),
        "Contrasta, API": partial(api, db),
        QUICK: partial(library, batch=256, quick=True),
        "Contrasta --quick, command, with its start-up": partial(command, "--quick"),
        TFIDF: partial(tfidf, corpus),
        **({PIPELINE: partial(library, model=pipeline, db=db)} if pipeline else {}),
        ENCODER: encoder,
    }


def rate(run: Run, texts: Sequence[str], seconds: float = float("inf")) -> float:
    """Texts a second, over all of them or up to the first batch that ends after `seconds`."""
    done, start = 0, time.perf_counter()
    with closing(run(texts)) as batches:
        for size in batches:
            done += size
            elapsed = time.perf_counter() - start
            if elapsed > seconds:
                break
    return done / elapsed


def in_batches(work: Callable[[Sequence[str]], object], size: int) -> Run:
    def run(texts: Sequence[str]) -> Generator[int]:
        for start in range(0, len(texts), size):
            work(batch := texts[start : start + size])
            yield len(batch)

    return run


@contextmanager
def library(batch: int = 32, **settings: object) -> Iterator[Run]:
    from contrasta import Checker

    checker = Checker(**settings)
    yield in_batches(lambda texts: list(checker.check_many(texts)), batch)


@contextmanager
def matching(db: Path, batch: int = 32) -> Iterator[Run]:
    """From a text to its matches, and no more."""
    from contrasta.document import Document
    from contrasta.evidence import open_matcher
    from contrasta.text.sentences import split_sentences

    matcher = open_matcher(db)

    def match(texts: Sequence[str]) -> None:
        matcher([split_sentences(Document(Article(text), text)) for text in texts])

    yield in_batches(match, batch)


@contextmanager
def command(*options: str) -> Iterator[Run]:
    def run(texts: Sequence[str]) -> Generator[int]:
        with tempfile.TemporaryFile() as rows:
            rows.writelines(json.dumps({"text": text}).encode() + b"\n" for text in texts)
            rows.seek(0)
            arguments = [*COMMAND, "check", "--format", "jsonl", "--quiet", *options]
            with subprocess.Popen(arguments, stdin=rows, stdout=subprocess.PIPE) as process:
                yield from (1 for _ in process.stdout)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, arguments)

    yield run


@contextmanager
def api(db: Path) -> Iterator[Run]:
    """One client a core, over loopback."""
    import httpx

    arguments = [*COMMAND, "serve", "--port", "0", "--db", str(db)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            client = httpx.Client(base_url=address, timeout=60, trust_env=False)

            def post(text: str) -> None:
                client.post("/api/check", json={"text": text}).raise_for_status()

            with client, ThreadPoolExecutor(cpu_count()) as clients:
                yield in_batches(lambda texts: list(clients.map(post, texts)), 32)
        finally:
            server.terminate()


@contextmanager
def tfidf(corpus: Sequence[Article]) -> Iterator[Run]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    grams = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), lowercase=False, min_df=2)
    model = make_pipeline(grams, LogisticRegression())
    model.fit([a.content for a in corpus], [a.extra["Category"] for a in corpus])
    yield in_batches(model.predict_proba, 256)


@contextmanager
def encoder() -> Iterator[Run]:
    """A label and nothing else. An untrained head costs the same as a trained one."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(BASE_ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(BASE_ENCODER).eval()

    @torch.inference_mode()
    def classify(texts: Sequence[str]) -> None:
        model(**tokenizer(texts, truncation=True, max_length=512, return_tensors="pt"))

    # On a processor one text at a time is its fastest way, since nothing is padded.
    yield in_batches(classify, 1)
