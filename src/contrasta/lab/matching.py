"""Measures fact-check matching, and fits its thresholds and its table of word rarity.

python -m contrasta.lab.matching DATA_FOLDER [--write-rarity]
"""

import argparse
import json
import math
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from contrasta.checker import Checker
from contrasta.document import Document, FactCheck, Relation, Ruling
from contrasta.evidence import Store
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.matching import Thresholds
from contrasta.evidence.phase import Evidence
from contrasta.evidence.search import search
from contrasta.lab.corpora import read_corpora
from contrasta.lab.metrics import Array, ratio
from contrasta.structure.quotes import find_quotes
from contrasta.text.terms import RARITY_FILE, words_of

LISTS = ("fact-checks/fakenewsMaldita_old.json", "fact-checks/fakenewsNewtral.json")
_FAKEDES = ("fakedes/train.xlsx", "fakedes/development.xlsx")
_PROSE = (*_FAKEDES, "articles/short-texts.jsonl", "flares/5w1h_subtarea_1_train.json")
_SHORTEST_SENTENCE = 30
_FEWEST_SENTENCES = 3
_FOLDS = 5
_WANTED_PRECISION = 0.85
_GRID = [Thresholds(*pair) for pair in product((0.6, 0.64, 0.68), (0.5, 0.54, 0.58))]


def retrieval(data: Path) -> dict[str, dict[str, float]]:
    """How often a post's claim comes first, and in the top ten, among Maldita's and Newtral's."""
    posts = _lines(data / "matching/posts.jsonl")
    claims = dict.fromkeys(post["claim"].strip() for post in posts)
    pool = [FactCheck(claim, f"post:{number}") for number, claim in enumerate(claims)]
    with _store([*_fact_checks(data, LISTS), *pool]) as store:
        found = search(store, (post["text"] for post in posts))
        rankings = [[fact_check.claim for fact_check, _ in results] for results in found]
    wanted = [post["claim"].strip() for post in posts]
    first = np.array([r[:1] == [claim] for claim, r in zip(wanted, rankings, strict=True)])
    top_ten = np.array([claim in r for claim, r in zip(wanted, rankings, strict=True)])
    # These posts were set aside while the ranking was designed.
    held_out = np.array([zlib.crc32(post["claim"].encode()) % 5 < 2 for post in posts])
    return {
        name: {
            "posts": int(rows.sum()),
            "first": first[rows].mean(),
            "top_ten": top_ten[rows].mean(),
        }
        for name, rows in (("all", np.full(len(posts), True)), ("held_out", held_out))
    }


def relations(data: Path, *, titles: bool = True) -> dict[str, Any]:
    """Scores on pairs of a text and a claim, with thresholds fitted on other claims' pairs."""
    pairs = _lines(data / "matching/pairs.jsonl")
    fact_checks = {
        pair["claim"]: FactCheck(
            pair["claim"], "", "", "Falso", Ruling.FALSE, pair["title"] if titles else ""
        )
        for pair in pairs
    }
    gold = np.array([pair["relation"] for pair in pairs])
    folds = np.array([list(fact_checks).index(pair["claim"]) % _FOLDS for pair in pairs])
    # Texts that `check` does not assess have no sentences. They get no match, and count as missed.
    reports = list(Checker(matcher=list).check_many(pair["text"] for pair in pairs))
    with _store(list(fact_checks.values())) as store:
        runs = [Evidence(store, thresholds=thresholds)(reports) for thresholds in _GRID]
    predicted = np.array(
        [[_relation(d, pair["claim"]) for d, pair in zip(run, pairs, strict=True)] for run in runs]
    )
    out_of_fold = predicted[0].copy()
    for fold in range(_FOLDS):
        test = folds == fold
        out_of_fold[test] = predicted[_best(gold[~test], predicted[:, ~test]), test]
    return {**_scores(gold, out_of_fold), "fitted_on_all": asdict(_GRID[_best(gold, predicted)])}


def false_alarms(data: Path) -> dict[str, float]:
    """The share of true FakeDeS articles said to repeat a claim, with every list in the store."""
    examples = read_corpora(data / name for name in _FAKEDES)
    documents = [_with_quotes(example.bare) for example in examples if not example.fake]
    with _store(_fact_checks(data, (*LISTS, "fact-checks/rated.jsonl"))) as store:
        found = [{match.relation for match in d.matches} for d in Evidence(store)(documents)]
    shares = {name.value: np.mean([name in each for each in found]).item() for name in Relation}
    return {"articles": len(documents), **shares}


def write_rarity(data: Path) -> None:
    sentences = [
        sentence.of(example.text)
        for example in read_corpora(data / name for name in _PROSE)
        for sentence in example.document.sentences
        if sentence.end - sentence.start > _SHORTEST_SENTENCE
    ]
    counts = Counter(
        key for text in sentences for key in {w.key for w in words_of(text) if not w.is_number}
    )
    rarity = {
        key: round(math.log(len(sentences) / (count + 1)), 1)
        for key, count in sorted(counts.items())
        if count >= _FEWEST_SENTENCES
    }
    RARITY_FILE.write_text(json.dumps(rarity, separators=(",", ":")) + "\n", encoding="utf-8")


def _with_quotes(document: Document) -> Document:
    """All of a document that matching reads, without the encoder's work."""
    return replace(document, quotes=find_quotes(document.text, document.sentences))


def _relation(document: Document, claim: str) -> str:
    matches = (m for m in document.matches if m.fact_check.claim == claim and document.sentences)
    return next((match.relation.value for match in matches), "nothing")


def _scores(gold: Array, predicted: Array) -> dict[str, float]:
    same, called_same = (np.isin(side, ("repeats", "about")) for side in (gold, predicted))
    repeats, called = gold == "repeats", predicted == "repeats"
    return {
        "same_claim_f1": float(2 * (same & called_same).sum() / (same.sum() + called_same.sum())),
        "repeats_precision": float(ratio((repeats & called).sum(), called.sum())),
        "repeats_recall": float(ratio((repeats & called).sum(), repeats.sum())),
    }


def _best(gold: Array, runs: Array) -> int:
    """The run with the best F1 among those whose `repeats` can be trusted."""
    scores = [_scores(gold, predicted) for predicted in runs]
    merits = [(min(s["repeats_precision"], _WANTED_PRECISION), s["same_claim_f1"]) for s in scores]
    return merits.index(max(merits))


def _lines(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _fact_checks(data: Path, names: Sequence[str]) -> list[FactCheck]:
    entries = (entry for name in names for entry in read_fact_checks(data / name))
    return [entry for entry in entries if isinstance(entry, FactCheck)]


@contextmanager
def _store(fact_checks: Sequence[FactCheck]) -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder, "store.db"))
        store.add(fact_checks)
        yield store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--write-rarity", action="store_true", help="rebuild the table, and stop")
    options = parser.parse_args()
    if options.write_rarity:
        write_rarity(options.data)
        return
    figures = {
        "retrieval": retrieval(options.data),
        "relations": relations(options.data),
        "relations_without_titles": relations(options.data, titles=False),
        "false_alarms": false_alarms(options.data),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
