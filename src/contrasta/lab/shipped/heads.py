"""Fits a `Head`."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.model.head import FEATURE_COUNT, Bags, Head
from contrasta.veracity.tone import tone_vector

Lesson = tuple[str, Sequence[Example], float]
"""A class, texts of it that have been through the span extractor, and the weight of each."""

_STEPS = 80
_SMALLEST_WEIGHT = 0.07


class Design:
    """Texts as a matrix: features scaled by their rarity, then measures centred and scaled."""

    def __init__(self, bags: Bags, min_texts: int) -> None:
        texts = np.bincount(bags.features, minlength=FEATURE_COUNT)
        self._features = np.flatnonzero(texts >= min_texts)
        idf = 1 + np.log(bags.size / texts[self._features])
        self._idf = idf / np.average(idf, weights=texts[self._features])
        cells = (bags.scales[bags.owners], (bags.owners, bags.features))
        present = sparse.csr_matrix(cells, (bags.size, FEATURE_COUNT))[:, self._features]
        self.matrix = (present @ sparse.diags(self._idf)).astype(np.float32).tocsr()
        self._mean = self._scale = np.zeros(0)

    def with_measures(self, measures: Array, scale: Array) -> Self:
        """The larger a measure's `scale`, the less the penalty holds back its weight."""
        self._mean, self._scale = measures.mean(axis=0), scale
        dense = sparse.csr_matrix(((measures - self._mean) * scale).astype(np.float32))
        self.matrix = sparse.hstack([self.matrix, dense], format="csr")
        return self

    def head(self, weights: Array, bias: Array) -> Head:
        """From a row of weights for each column of the matrix."""
        by_feature = weights[: len(self._features)] * self._idf[:, None]
        dense = weights[len(self._features) :] * self._scale[:, None]
        kept = abs(by_feature).max(axis=1) >= _SMALLEST_WEIGHT
        return Head.of(self._features[kept], by_feature[kept], dense, bias - self._mean @ dense)


def fit_classes(
    design: Design, labels: Sequence[int] | Array, weights: Array, inverse_penalty: float
) -> tuple[Array, Array]:
    """Weights and biases of a logistic regression: one column for two classes, or one for each."""
    rows = np.flatnonzero(weights)
    model = LogisticRegression(C=inverse_penalty, max_iter=300, tol=1e-4)
    model.fit(design.matrix[rows], np.asarray(labels)[rows], sample_weight=weights[rows])
    return model.coef_.T, model.intercept_


def rows_of(lessons: Iterable[Lesson]) -> tuple[Array, list[Example], Array]:
    """The class of each example, the examples, and the weight of each."""
    rows = [(name, example, weight) for name, found, weight in lessons for example in found]
    names, examples, weights = zip(*rows, strict=True)
    return np.array(names), list(examples), np.array(weights)


def designs(bags: Bags, examples: Sequence[Example], min_texts: int, scale: float) -> list[Design]:
    """For the full head of a `Classifier`, and for the quick one."""
    tones = np.array([tone_vector(example.document)[:-1] for example in examples])
    scales = np.full(tones.shape[1], scale / tones.std(axis=0).mean())
    return [Design(bags, min_texts).with_measures(tones, scales), Design(bags, min_texts)]


def fit_any(
    design: Design, owners: Array, marked: Array, weights: Array, groups: Array, penalty: float
) -> tuple[Array, float]:
    """Learn which rows are positive from whether any row of each owner is.

    Each group of owners has a bias of its own, as each corpus draws its line in another place.
    It gives the weights, and the bias of group 0.
    """
    matrix, size = design.matrix, design.matrix.shape[1]

    def loss(point: Array) -> tuple[float, Array]:
        slopes, biases = point[:size], point[size:]
        logits = matrix @ slopes.astype(np.float32) + biases[groups[owners]]
        hazards = np.clip(np.bincount(owners, np.logaddexp(0, logits), len(marked)), 1e-9, 50)
        losses = np.where(marked, -np.log(-np.expm1(-hazards)), hazards)
        pulls = (weights * np.where(marked, -1 / np.expm1(hazards), 1))[owners]
        pulls *= special.expit(logits)
        by_slope = matrix.T @ pulls.astype(np.float32) + penalty * slopes
        by_bias = np.bincount(groups[owners], pulls, len(biases))
        return weights @ losses + penalty * slopes @ slopes / 2, np.append(by_slope, by_bias)

    start = np.append(np.zeros(size), np.full(groups.max() + 1, -3.0))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return best.x[:size], best.x[size]
