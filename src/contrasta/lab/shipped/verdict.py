"""Trains the verdict: a phrasing model, then a calibration on its out-of-source scores."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from contrasta.document import Document, PartLabel
from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.model.tagging import Floats
from contrasta.veracity.cues import CUES
from contrasta.veracity.judge import Calibration, StyleJudge, terms
from contrasta.veracity.phrasing import FEATURE_COUNT, Phraser, Phrasing, weighted
from contrasta.veracity.signals import DIRECTIONS, Count, cue_counts, structure_counts
from contrasta.veracity.tokens import TOKEN

_FREQUENT_WORDS = 300
_MIN_TEXTS = 3
_INVERSE_PENALTY = 10.0
_FOLDS = 5
_WRITTEN_WEIGHT = 0.5
_OPENING_WEIGHT = 0.25
_SIGNAL_PENALTY = 0.01


@dataclass(frozen=True, slots=True)
class _Row:
    """What the calibration knows of a text that the phrasing model did not learn from."""

    score: float
    tokens: int
    counts: dict[str, Count]
    fake: bool
    weight: float


def train_judge(
    examples: Sequence[Example],
    written: Sequence[Example] = (),
    seed: int = 0,
    signals: Iterable[str] = tuple(DIRECTIONS),
) -> StyleJudge:
    """Learn from `examples`, whose documents have been through phases 1 and 2.

    `written` texts are invented: they teach phrasing, but are too easy to calibrate on.
    `signals` are those that the calibration may use besides phrasing.
    """
    everything = [*examples, *written]
    fake = np.array([example.fake for example in everything])
    weights = np.concatenate([_even_weights(examples), np.full(len(written), _WRITTEN_WEIGHT)])
    phraser = _phraser([example.text for example in everything])
    phrasings = [phraser(example.text) for example in everything]
    idf = _idf(phrasings)
    used = np.flatnonzero(idf)
    matrix = _matrix(phrasings, idf)[:, used]

    def fit(without: Sequence[int] = ()) -> Floats:
        rows = np.setdiff1d(np.arange(len(everything)), without).astype(int)
        model = LogisticRegression(
            C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=1e-2, random_state=seed
        )
        model.fit(matrix[rows], fake[rows], sample_weight=weights[rows])
        table = np.zeros(FEATURE_COUNT, np.float32)
        table[used] = model.coef_[0]
        return table

    def row(
        table: Floats, index: int, document: Document, phrasing: Phrasing, share: float
    ) -> _Row:
        features, values, _ = weighted(phrasing, idf)
        counts = cue_counts(phrasing) | structure_counts(document)
        score = float(table[features] @ values)
        return _Row(score, len(phrasing.cues), counts, fake[index], share * weights[index])

    rows = []
    for held_out in _folds(examples, seed):
        table = fit(held_out)
        for index in held_out:
            whole = examples[index].document
            rows.append(row(table, index, whole, phrasings[index], 1))
            rows += [
                row(table, index, d, phraser(d.text), _OPENING_WEIGHT) for d in _openings(whole)
            ]
    names = list(signals)
    full, quick = _calibrate(rows, names), _calibrate(rows, [n for n in names if n in CUES])
    return StyleJudge(phraser, idf, fit(), full, quick)


def _phraser(texts: Sequence[str]) -> Phraser:
    """A word is common if, inside a sentence, it is not much oftener written with a capital."""
    lower, capital, spread = Counter[str](), Counter[str](), Counter[str]()
    for text in texts:
        tokens = TOKEN.findall(text)
        words = [token for token in tokens if token.islower() and token.isalpha()]
        lower.update(words)
        spread.update(sorted(set(words)))
        capital.update(b.lower() for a, b in pairwise(tokens) if a.islower() and b.istitle())
    common = [word for word, count in lower.items() if 2 * count >= capital[word]]
    return Phraser(common, [word for word, _ in spread.most_common(_FREQUENT_WORDS)])


def _idf(phrasings: Sequence[Phrasing]) -> Floats:
    present = np.concatenate([np.unique(phrasing.features) for phrasing in phrasings])
    texts = np.bincount(present, minlength=FEATURE_COUNT)
    idf = 1 + np.log(len(phrasings) / np.maximum(texts, 1))
    return np.where(texts >= _MIN_TEXTS, idf, 0).astype(np.float32)


def _matrix(phrasings: Sequence[Phrasing], idf: Floats) -> sparse.csr_matrix:
    features, values, _ = zip(*(weighted(phrasing, idf) for phrasing in phrasings), strict=True)
    ends = np.cumsum([0, *map(len, features)])
    parts = (np.concatenate(values), np.concatenate(features), ends)
    return sparse.csr_matrix(parts, shape=(len(phrasings), FEATURE_COUNT))


def _even_weights(examples: Sequence[Example]) -> Array:
    """A prolific source counts less per article, and in each corpus both classes count alike."""
    sizes = Counter(example.source for example in examples)
    weights = np.array([sizes[e.source] ** -0.5 if e.source else 1.0 for e in examples])
    fake = np.array([example.fake for example in examples])
    corpora = np.array([example.corpus for example in examples])
    for corpus in set(corpora):
        inside = corpora == corpus
        for side in (inside & fake, inside & ~fake):
            if side.any():
                weights[side] *= inside.sum() / 2 / weights[side].sum()
    return weights


def _folds(examples: Sequence[Example], seed: int) -> list[list[int]]:
    """Folds that share no source, if each class has sources enough."""
    fake = [example.fake for example in examples]
    groups = [example.source or f"#{index}" for index, example in enumerate(examples)]
    if min(Counter(label for label, _ in set(zip(fake, groups, strict=True))).values()) < _FOLDS:
        groups = [f"#{index}" for index in range(len(examples))]
    count = min(_FOLDS, *Counter(fake).values())
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    return [held_out.tolist() for _, held_out in splitter.split(fake, fake, groups)]


def _openings(document: Document) -> list[Document]:
    """An article cut after its headline and after its lead: short texts of both classes."""
    cut_after = (PartLabel.HEADLINE, PartLabel.LEAD)
    if not document.parts or document.parts[0].label is not PartLabel.HEADLINE:
        return []
    return [
        replace(
            document,
            text=document.text[: part.end],
            parts=document.parts[:number],
            spans=tuple(span for span in document.spans if span.end <= part.end),
        )
        for number, part in enumerate(document.parts[:-1], 1)
        if part.label in cut_after
    ]


def _calibrate(rows: Sequence[_Row], signals: Sequence[str]) -> Calibration:
    """Logistic regression in which each signal can only push the way that its reason says."""
    usual = {}
    for name in signals:
        counts = [row.counts[name] for row in rows if row.counts[name].out_of]
        usual[name] = float(np.mean([c.found / c.out_of for c in counts])) if counts else 0.0
    table = [terms(row.score, row.tokens, row.counts, usual) for row in rows]
    names = list(table[0])
    x = np.array([list(row.values()) for row in table])
    scale = np.maximum(np.sqrt((x**2).mean(axis=0)), 1e-9)
    x /= scale
    y = np.array([row.fake for row in rows])
    share = np.array([row.weight for row in rows])
    share /= share.sum()
    penalty = np.array([_SIGNAL_PENALTY if name in usual else 0.5 / len(rows) for name in names])

    def loss(w: Array) -> tuple[float, Array]:
        z = x @ w
        value = share @ (np.logaddexp(0, z) - y * z) + penalty @ w**2
        return value, x.T @ (share * (special.expit(z) - y)) + 2 * penalty * w

    limits = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [limits[{**DIRECTIONS, "phrasing": 1}.get(name, 0)] for name in names]
    best = optimize.minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x / scale
    return Calibration(dict(zip(names, best.tolist(), strict=True)), usual)
