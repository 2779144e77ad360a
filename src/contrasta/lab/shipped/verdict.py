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
from contrasta.errors import InputError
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
_SIGNAL_PENALTY = 0.01


@dataclass(frozen=True, slots=True)
class Case:
    """A document that has been through phases 1 and 2, and its label."""

    document: Document
    fake: bool
    source: str = ""
    weight: float = 1.0
    calibrates: bool = True
    """False for invented texts, which teach phrasing but are too easy to calibrate on."""


@dataclass(frozen=True, slots=True)
class _Row:
    score: float
    tokens: int
    counts: dict[str, Count]
    fake: bool
    weight: float


def train_judge(
    cases: Sequence[Case], seed: int = 0, signals: Iterable[str] = tuple(DIRECTIONS)
) -> StyleJudge:
    """`signals` are those that the calibration may use besides phrasing."""
    fake = np.array([case.fake for case in cases])
    if min(fake.sum(), (~fake).sum()) < _FOLDS:
        raise InputError(f"the verdict needs at least {_FOLDS} fake and {_FOLDS} true articles")
    phraser = _phraser([case.document.text for case in cases])
    phrasings = [phraser(case.document.text) for case in cases]
    idf = _idf(phrasings)
    used = np.flatnonzero(idf)
    matrix = _matrix(phrasings, idf)[:, used]
    weights = _even_weights(cases)

    def fit(rows: Array) -> Floats:
        model = LogisticRegression(
            C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=1e-2, random_state=seed
        )
        model.fit(matrix[rows], fake[rows], sample_weight=weights[rows])
        table = np.zeros(FEATURE_COUNT, np.float32)
        table[used] = model.coef_[0]
        return table

    rows = []
    for held_out in _folds(cases, seed):
        table = fit(np.setdiff1d(np.arange(len(cases)), held_out))
        for index in held_out:
            whole = cases[index].document
            for document in (whole, *_openings(whole)):
                phrasing = phrasings[index] if document is whole else phraser(document.text)
                features, values, _ = weighted(phrasing, idf)
                counts = cue_counts(phrasing) | structure_counts(document)
                weight = weights[index] * (1 if document is whole else 0.25)
                rows.append(
                    _Row(table[features] @ values, len(phrasing.cues), counts, fake[index], weight)
                )
    names = list(signals)
    full, quick = _calibrate(rows, names), _calibrate(rows, [n for n in names if n in CUES])
    return StyleJudge(phraser, idf, fit(np.arange(len(cases))), full, quick)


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


def _even_weights(cases: Sequence[Case]) -> Array:
    """Prolific sources count less per article, and the two classes the same."""
    sizes = Counter(case.source for case in cases)
    weights = np.array([case.weight for case in cases])
    fake = np.array([case.fake for case in cases])
    sourced = np.array([bool(case.source) for case in cases])
    for group in (sourced, ~sourced):
        total = weights[group].sum()
        for side in (group & fake, group & ~fake):
            if side.any():
                if group is sourced:
                    weights[side] /= np.sqrt([sizes[cases[i].source] for i in np.flatnonzero(side)])
                weights[side] *= total / 2 / weights[side].sum()
    return weights


def _folds(cases: Sequence[Case], seed: int) -> list[Array]:
    """The cases that calibrate, in folds that share no source if there are sources enough."""
    chosen = np.flatnonzero([case.calibrates for case in cases])
    fake = [cases[index].fake for index in chosen]
    groups = [cases[index].source or f"#{index}" for index in chosen]
    if min(Counter(label for label, _ in set(zip(fake, groups, strict=True))).values()) < _FOLDS:
        groups = [f"#{index}" for index in chosen]
    splitter = StratifiedGroupKFold(_FOLDS, shuffle=True, random_state=seed)
    return [chosen[held_out] for _, held_out in splitter.split(chosen, fake, groups)]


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
