"""The public texts behind the matcher, and the third of them that is frozen for testing."""

import csv
import hashlib
import json
import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from contrasta.document import normalise
from contrasta.lab.corpora import Example, read_corpora
from contrasta.text.folding import fold

MALDITA = "fact-checks/fakenewsMaldita_old.json"
NEWTRAL = "fact-checks/fakenewsNewtral.json"
RATED = "fact-checks/rated.jsonl"


def digest(text: str) -> str:
    """What stands for a text in the labels. Case, accents, spaces and marks do not count."""
    return hashlib.sha256("".join(filter(str.isalnum, fold(text))).encode()).hexdigest()[:10]


def is_frozen(text: str) -> bool:
    """Whether a claim, a headline or an article is kept out of all training and all choices."""
    return int(digest(text), 16) % 3 == 0


@dataclass(frozen=True)
class Material:
    folder: Path

    def rows(self, name: str) -> list[dict[str, Any]]:
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            if name.endswith(".jsonl"):
                return [json.loads(line) for line in file]
            if name.endswith(".json"):
                rows = json.load(file)
                return list(rows.values() if isinstance(rows, dict) else rows)
            return list(csv.DictReader(file, delimiter="\t" if name.endswith(".tsv") else ","))

    def column(self, name: str, column: str) -> list[str]:
        return _distinct(row[column] for row in self.rows(name))

    def by_claim(self, name: str, *, frozen: bool) -> list[dict[str, Any]]:
        """One side of `posts`, `pairs` or `reviews`. A claim's rows are all on the same side."""
        rows = self.rows(f"matching/{name}.jsonl")
        return [row for row in rows if is_frozen(row["claim"]) == frozen]

    @cached_property
    def articles(self) -> list[Example]:
        return read_corpora(self.folder / f"fakedes/{n}.xlsx" for n in ("train", "development"))

    @cached_property
    def claims(self) -> dict[str, list[str]]:
        """The words of the fact-checks that may be learned from, by their list."""
        lists = {
            "maldita": self.column(MALDITA, "titulo"),
            "newtral": self.column(NEWTRAL, "titulo"),
            "claims": self.column("fact-checks/claims.jsonl", "claim"),
            "posts": self.column("matching/posts.jsonl", "claim"),
            "reviews": self.column("matching/reviews.jsonl", "claim"),
        }
        return {name: [c for c in found if not is_frozen(c)] for name, found in lists.items()}

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        """The texts that may be learned from, by their corpus."""
        speeches = sorted((self.folder / "chequeabot").glob("quesechequea*.txt"))
        return {
            "hoaxes": self.column("posts/hoaxes.jsonl", "text"),
            "social": self.column("posts/test-spa.csv", "post"),
            "posts": _distinct(row["text"] for row in self.by_claim("posts", frozen=False)),
            "reviews": _distinct(row["text"] for row in self.by_claim("reviews", frozen=False)),
            **{name: self.claims[name] for name in ("newtral", "maldita", "claims")},
            "articles": [a.text for a in self.articles if not is_frozen(a.text)],
            "short": self.column("articles/short-texts.jsonl", "text"),
            "politicians": self.column("check-worthy/processed_spanish_train.tsv", "tweet_text"),
            "speeches": _distinct(file.read_text(encoding="utf-8-sig") for file in speeches),
            "diplomats": self.column("posts/train_t1_es.json", "text"),
            "telegram": self.column("posts/dataset_es_test.json", "text"),
        }

    def buried(self, text: str, rng: random.Random) -> str:
        """An article with a text for one of its paragraphs."""
        article = rng.choice(self.texts["articles"])
        cut = article.find(". ", len(article) // 3) + 1
        return f"{article[:cut]}\n{text}\n{article[cut:]}"


def _distinct(texts: Iterable[str]) -> list[str]:
    return list({digest(text): normalise(text) for text in texts if text.strip()}.values())
