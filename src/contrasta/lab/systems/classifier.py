"""scikit-learn's classifiers, kept as plain arrays so that saving one needs no pickle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.special import softmax
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from contrasta.lab.metrics import Array

Kind = Literal["logistic", "tree", "svm", "bayes", "linear-svm", "forest"]

_FILE = "classifier.safetensors"


@dataclass(frozen=True)
class Classifier:
    """Either trees, or a linear layer over the features or over their RBF kernel."""

    arrays: dict[str, Array]

    @classmethod
    def fit(cls, kind: Kind, features: Any, labels: Array, seed: int = 0) -> Self:
        match kind:
            case "bayes":
                bayes = MultinomialNB().fit(features, labels)
                odds = (np.diff(bayes.feature_log_prob_, axis=0), np.diff(bayes.class_log_prior_))
                margins = np.diff(held_out(bayes, features, labels, "predict_log_proba"))
                return cls(_calibrated(*odds, margins.ravel(), labels))
            case "logistic":
                linear = LogisticRegression(max_iter=1000).fit(features, labels)
                return cls({"weights": linear.coef_, "bias": linear.intercept_})
            case "tree":
                tree = DecisionTreeClassifier(random_state=seed).fit(features, labels)
                return cls(_nodes([tree]))
            case "forest":
                forest = RandomForestClassifier(random_state=seed).fit(features, labels)
                return cls(_nodes(forest.estimators_))
            case "svm":
                gamma = 1 / (features.shape[1] * (features.var() or 1.0))
                svm = SVC(gamma=gamma).fit(features, labels)
                kernel = {"support": svm.support_vectors_, "gamma": np.array([gamma])}
                margins = held_out(svm, features, labels, "decision_function")
                return cls(kernel | _calibrated(svm.dual_coef_, svm.intercept_, margins, labels))
            case "linear-svm":
                scaler = StandardScaler().fit(features)
                scaled = scaler.transform(features)
                svm = LinearSVC(dual=False).fit(scaled, labels)
                scaling = {"mean": scaler.mean_, "scale": scaler.scale_}
                margins = held_out(svm, scaled, labels, "decision_function")
                return cls(scaling | _calibrated(svm.coef_, svm.intercept_, margins, labels))

    @classmethod
    def load(cls, folder: Path, name: str = _FILE) -> Self:
        return cls(load_file(folder / name))

    def save(self, folder: Path, name: str = _FILE) -> None:
        save_file({key: np.ascontiguousarray(a) for key, a in self.arrays.items()}, folder / name)

    def probabilities(self, features: Any) -> Array:
        """A column for each label seen in training, in their order."""
        arrays = self.arrays
        if "roots" in arrays:
            return _descend(arrays, features.astype(np.float32))
        if "mean" in arrays:
            features = (features - arrays["mean"]) / arrays["scale"]
        if "support" in arrays:
            features = rbf_kernel(features, arrays["support"], arrays["gamma"].item())
        scores = features @ arrays["weights"].T + arrays["bias"]
        if scores.shape[1] == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        return np.asarray(softmax(scores, axis=1))

    def p_fake(self, features: Any) -> Array:
        return self.probabilities(features)[:, 1]


def held_out(estimator: Any, features: Any, labels: Array, method: str) -> Array:
    """Each training case's score from a copy of `estimator` that did not see it."""
    folds = StratifiedKFold(min(5, *np.bincount(labels)), shuffle=True, random_state=0)
    return np.asarray(
        cross_val_predict(clone(estimator), features, labels, cv=folds, method=method)
    )


def platt_slope(margins: Array, labels: Array) -> float:
    """The factor that turns held-out margins into log-odds. It never changes a decision."""
    spread = margins.std() or 1.0
    fitted = LogisticRegression(fit_intercept=False).fit(margins[:, None] / spread, labels)
    return float(max(fitted.coef_.item(), 0.1) / spread)


def _calibrated(weights: Array, bias: Array, margins: Array, labels: Array) -> dict[str, Array]:
    slope = platt_slope(margins, labels)
    return {"weights": slope * weights, "bias": slope * bias}


def _nodes(estimators: list[Any]) -> dict[str, Array]:
    """The nodes of all the trees in one list. A leaf is its own child."""
    trees = [estimator.tree_ for estimator in estimators]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
    own = np.arange(len(children))[:, None]
    return {
        "roots": roots,
        "children": np.where(children < 0, own, children + np.repeat(roots, sizes)[:, None]),
        "feature": np.concatenate([tree.feature.clip(0) for tree in trees]),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "shares": np.vstack([tree.value[:, 0] for tree in trees]),
    }


def _descend(nodes: dict[str, Array], features: Array) -> Array:
    rows = np.arange(len(features))[:, None]
    at = np.tile(nodes["roots"], (len(features), 1))
    while True:
        right = features[rows, nodes["feature"][at]] > nodes["threshold"][at]
        below = nodes["children"][at, right.astype(int)]
        if np.array_equal(below, at):
            return np.asarray(nodes["shares"][at].mean(axis=1))
        at = below
