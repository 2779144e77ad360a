"""How long grouping takes, and in how much memory.

python -m benchmarks.narratives DATA [--messages 100000] [--threads N] [--save FILE]

Three messages in ten are distinct real texts, as far as the corpora have them. The rest forward
some of those, a few very often: with asides, and half of the time with a word left out.
"""

import csv
import random
import resource
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks.figures import parser_for, publish
from contrasta.document import Article
from contrasta.narratives.finding import group
from contrasta.narratives.models import shipped

OPENINGS = ("", "", "Hola. ", "Me llega esto: ", "URGENTE ", "Buenas tardes, ¿es cierto? ")
CLOSINGS = ("", "", " Pásalo.", " Gracias", " Es un bulo.", "\nSíguenos en nuestro canal")
LENGTH = 600


def messages_from(data: Path, count: int) -> list[Article]:
    from contrasta.lab.matcher.material import Material

    material, rng = Material(data), random.Random(0)
    names = ("hoaxes", "social", "short", "politicians", "diplomats", "telegram", "newtral")
    texts = [text[:LENGTH] for name in names for text in material.texts[name]]
    texts = rng.sample(texts, min(len(texts), count * 3 // 10))
    shares = [1 / rank for rank in range(1, len(texts) + 1)]
    for text in rng.choices(texts[:], shares, k=count - len(texts)):
        words = text.split(" ")
        if len(words) > 1 and rng.random() < 0.5:
            del words[rng.randrange(len(words))]
        texts.append(rng.choice(OPENINGS) + " ".join(words) + rng.choice(CLOSINGS))
    rng.shuffle(texts)
    days = [str(date(2026, 3, 2) + timedelta(day)) for day in range(14)]
    return [Article(text, id=str(at), date=rng.choice(days)) for at, text in enumerate(texts)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--save", type=Path, help="also write the messages to this CSV file")
    options = parser.parse_args()
    messages = messages_from(options.data, options.messages)
    if options.save:
        with options.save.open("w", encoding="utf-8", newline="") as file:
            rows = ((message.id, message.date, message.text) for message in messages)
            csv.writer(file).writerows([("id", "date", "text"), *rows])
    started = time.perf_counter()
    digest = group(messages, shipped(), options.threads)
    figures = {
        "seconds": time.perf_counter() - started,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "messages": len(messages),
        "distinct": len({message.text for message in messages}),
        "narratives": len(digest.narratives),
    }
    publish("grouping", figures, options.record)


if __name__ == "__main__":
    main()
