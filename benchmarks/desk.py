"""The desk on loopback: one check, many clients, and a long queue. `python -m benchmarks.desk`"""

import json
import random
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

import httpx
import psutil

from benchmarks.desk_server import serving
from benchmarks.figures import Figures, parser_for, publish
from contrasta.desk import items
from contrasta.desk.database import Database
from contrasta.document import Article, Report
from contrasta.evidence import Store
from contrasta.veracity.scale import verdict_of

WORDS = (Path(__file__).parents[1] / "examples/cronica.txt").read_text(encoding="utf-8").split()
# Half of the items are alone, and the rest in narratives of every size. `benchmarks.narratives`
# times the grouping itself.
NARRATIVES = (
    """INSERT INTO desk_members (item, wording, narrative, day, source)
       SELECT item, -item, 1000000 + iif(item % 2, item, 2 * (100000 / (item / 2) + item % 14)),
           date('2026-03-01', (item * item % 29) || ' days'), 'archivo.csv' FROM desk_ungrouped""",
    """INSERT OR IGNORE INTO desk_narratives (id, unsettled, claim)
       SELECT narrative, 0, title FROM desk_members JOIN desk_items ON id = item""",
    "DELETE FROM desk_ungrouped",
)
QUEUE_VIEWS = {
    "first page": "/",
    "narratives by urgency, unchecked": "/?sort=urgency&unchecked=true",
    "the queue": "/queue",
    "first page, as JSON": "/api/items",
    "a middle page": "/queue?page={middle}",
    "likely fakes": "/queue?kind=likely_fake",
    "search for the commonest word": "/queue?q=de",
    "search for a rare word": "/queue?q=palabra9000",
}


def article(chance: random.Random, words: int = 500) -> str:
    """Stretches of a real style, spliced so that no cache has seen the sentences."""
    starts = (chance.randrange(len(WORDS) - 5) for _ in range(words // 5))
    return " ".join(word for start in starts for word in WORDS[start : start + 5])


def timed(client: httpx.Client, path: str, text: str = "") -> float:
    started = time.perf_counter()
    (client.post(path, json={"text": text}) if text else client.get(path)).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def one_client(client: httpx.Client, name: str) -> float:
    chance = random.Random(name)
    times = [timed(client, "/api/check", article(chance)) for _ in range(41)]
    return statistics.median(times[1:])


def during_an_upload(client: httpx.Client) -> float:
    chance = random.Random(0)
    rows = "\n".join(json.dumps({"text": article(chance)}) for _ in range(2000))
    job = client.post("/api/uploads", files={"file": ("archivo.jsonl", rows)}).json()["id"]
    milliseconds = one_client(client, "during an upload")
    if client.delete(f"/api/jobs/{job}").json()["state"] != "cancelled":
        raise RuntimeError("the upload ended before the checks did")
    return milliseconds


def many_clients(url: str, server: psutil.Process, clients: int, seconds: float) -> Figures:
    deadline = time.monotonic() + seconds

    def keep_checking(seed: int) -> Counter[object]:
        chance, answers = random.Random(seed), Counter()
        with httpx.Client(base_url=url, timeout=60) as client:
            while time.monotonic() < deadline:
                try:
                    answers[
                        client.post("/api/check", json={"text": article(chance)}).status_code
                    ] += 1
                except httpx.HTTPError as error:
                    answers[type(error).__name__] += 1
        return answers

    with ThreadPoolExecutor(clients) as pool:
        results = pool.map(keep_checking, range(1, clients + 1))
        memory = []
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(server.memory_info().rss // 10**6)
        answers = sum(results, Counter())
    return {
        "clients": clients,
        "seconds": seconds,
        "answers": answers[200],
        "errors": answers.total() - answers[200],
        "megabytes": [memory[0], memory[-1]],
    }


def fill_queue(db: Path, count: int) -> None:
    """Messages of 60 words, with word frequencies as in prose. One in ten is a near-copy."""
    chance, revision = random.Random(0), Store(db).revision()
    vocabulary = ["de", *(f"palabra{rank}" for rank in range(2, 50_000))]
    weights = list(accumulate(1 / rank for rank in range(1, 50_000)))
    with Database(db).writing() as connection:
        text = ""
        for number in range(count):
            fresh = " ".join(chance.choices(vocabulary, cum_weights=weights, k=60))
            text = f"{text} hoy" if number % 10 == 9 else fresh
            report = Report(Article(text), text, verdict=verdict_of(chance.random()))
            items.add(connection, report, "archivo.csv", revision)
        for statement in NARRATIVES:
            connection.execute(statement)


def long_queue(client: httpx.Client, count: int) -> Figures:
    first, *others = (
        statistics.median(timed(client, path.format(middle=count // 50 + 1)) for _ in range(9))
        for path in QUEUE_VIEWS.values()
    )
    return {"count": count, "first_page_ms": first, "slowest_view_ms": max(others)}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--items", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        db = Path(scratch, "desk.db")
        with serving(db) as (url, process), httpx.Client(base_url=url, timeout=60) as client:
            server = psutil.Process(process.pid)
            figures = {
                "alone_ms": one_client(client, "alone"),
                "load": many_clients(url, server, options.clients, options.seconds),
                "during_upload_ms": during_an_upload(client),
            }
            fill_queue(db, options.items)
            figures["queue"] = long_queue(client, options.items)
    publish("desk", figures, options.record)


if __name__ == "__main__":
    main()
