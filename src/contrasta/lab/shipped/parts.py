"""The model-labelled parts of 515 FakeDeS articles, and the segmenter learned from them.

`part_labels.csv` holds only ids and offsets, which count in the normalised `Text` cell: where each
part starts, and the sentences that quote someone, with the stance as A, D or U.
"""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import optimize
from sklearn.feature_extraction import DictVectorizer

from contrasta.document import Article, Document, Part, PartLabel, Quote, Stance, normalise
from contrasta.lab.metrics import Array
from contrasta.readers.articles import FIELDS
from contrasta.readers.tables import Record, read_records
from contrasta.structure.boundaries import Features
from contrasta.structure.parts import LEARNED, Segmenter, headline_size, layout_of
from contrasta.text.sentences import split_sentences

_LABELS = Path(__file__).with_name("part_labels.csv")
_STANCES = {"A": Stance.AGREES, "D": Stance.DISAGREES, "U": Stance.UNKNOWN}
_PENALTY = 0.5
_CONCLUSION_BONUS = 0.75
"""The chance of a conclusion is split among its possible starts, so "none" would always win."""


def labelled_parts(fakedes: Path) -> tuple[list[Document], list[Document]]:
    """Documents with gold parts and quotes: those to learn from, and those held out."""
    with _LABELS.open(encoding="utf-8") as lines:
        labels = {(row["file"], row["id"]): row for row in csv.DictReader(lines)}

    splits: dict[str, list[Document]] = {"train": [], "test": []}
    for file in ("train", "development"):
        for record in read_records(fakedes / f"{file}.xlsx", FIELDS):
            if row := labels.get((file, record["id"])):
                splits[row["split"]].append(_labelled(record, row))
    return splits["train"], splits["test"]


def _labelled(record: Record, labels: dict[str, str]) -> Document:
    article = Article(record["text"], record["headline"], id=record["id"])
    text = article.content
    shift = len(text) - len(normalise(record["text"]))
    starts = {PartLabel.HEADLINE: 0}
    starts |= {label: int(labels[label]) + shift for label in PartLabel if labels.get(label)}
    parts = [
        Part(start, len(text[:end].rstrip()), label)
        for label, (start, end) in zip(starts, pairwise([*starts.values(), len(text)]), strict=True)
    ]
    quotes = [
        Quote(max(0, int(start) + shift), int(end) + shift, _STANCES[stance])
        for start, end, stance in re.findall(r"(\d+)-(\d+)(\w)", labels["quotes"])
    ]
    return split_sentences(Document(article, text, parts=tuple(parts), quotes=tuple(quotes)))


def train_segmenter(documents: Sequence[Document]) -> Segmenter:
    """For each boundary, a softmax over the places where it could be."""
    choices: dict[PartLabel, list[tuple[list[Features], int]]] = {label: [] for label in LEARNED}
    for document in documents:
        layout = layout_of(document)
        sentences = document.sentences[headline_size(document) :]
        earliest = 0
        for label in LEARNED:
            later = list(PartLabel)[list(PartLabel).index(label) :]
            start = min(
                (p.start for p in document.parts if p.label in later), default=len(document.text)
            )
            gold = sum(sentence.end <= start for sentence in sentences)
            candidates = layout.candidates(label, earliest)
            if gold in candidates:
                choices[label].append((list(candidates.values()), list(candidates).index(gold)))
            earliest = gold
    weights = {label.value: _fit_choice(found) for label, found in choices.items()}
    if "conclusion" in weights[PartLabel.CONCLUSION]:
        weights[PartLabel.CONCLUSION]["conclusion"] += _CONCLUSION_BONUS
    return Segmenter(weights)


def _fit_choice(choices: Sequence[tuple[list[Features], int]]) -> dict[str, float]:
    if not any(features for candidates, _ in choices for features in candidates):
        return {}
    vectoriser = DictVectorizer(sparse=False)
    x = vectoriser.fit_transform([features for candidates, _ in choices for features in candidates])
    sizes = np.array([len(candidates) for candidates, _ in choices])
    starts = np.cumsum(sizes) - sizes
    chosen = x[starts + [gold for _, gold in choices]].sum(axis=0)

    def loss(w: Array) -> tuple[float, Array]:
        scores = x @ w
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - np.repeat(totals, sizes)) @ x
        return totals.sum() - chosen @ w + _PENALTY * w @ w, expected - chosen + 2 * _PENALTY * w

    best = optimize.minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectoriser.feature_names_, np.round(best, 4).tolist(), strict=True))
