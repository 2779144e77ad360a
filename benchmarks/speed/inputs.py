"""The texts and the store that the benchmarks share."""

import random
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from contrasta import Article, read
from contrasta.evidence import Store
from contrasta.model.folder import MANIFEST, MATCHER, sha256

CACHE = user_cache_path("contrasta") / "benchmarks"


def articles(data: Path) -> list[Article]:
    found = [a for name in ("train", "development") for a in read(data / f"fakedes/{name}.xlsx")]
    random.Random(0).shuffle(found)
    return found


def messages(data: Path) -> list[str]:
    """Real hoaxes, many of them from chats. No two are the same."""
    found = list(dict.fromkeys(a.content for a in read(data / "posts/hoaxes.jsonl")))
    random.Random(0).shuffle(found)
    return found


def typical(texts: Sequence[str], count: int) -> list[str]:
    """A sample with the lengths of the whole, for a system that is too slow to be given it all."""
    ordered, count = sorted(texts, key=len), min(count, len(texts))
    return [ordered[(2 * n + 1) * len(texts) // (2 * count)] for n in range(count)]


def public_store(data: Path) -> Store:
    """The fact-checks that matching is measured on, imported once for each shipped matcher."""
    from contrasta.lab.matcher.material import Material
    from contrasta.lab.matcher.measures import fill

    file = CACHE / f"public-{sha256(MATCHER / MANIFEST)[:12]}.db"
    if not (filled := file.with_suffix(".filled")).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        fill(Store(file), Material(data))
        filled.touch()
    return Store(file)


def existing_store(file: str) -> Store:
    """For an argument. A mistyped name would give an empty store, and a flattering figure."""
    if not Path(file).is_file():
        raise ValueError(file)
    return Store(file)
