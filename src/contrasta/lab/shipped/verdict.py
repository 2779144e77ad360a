"""Trains the verdict: a phrasing model, then a calibration on its out-of-source scores."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from contrasta.document import Document, PartLabel
from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.model.head import FEATURE_COUNT
from contrasta.model.tagging import Floats
from contrasta.veracity.cues import CUES
from contrasta.veracity.judge import StyleJudge
from contrasta.veracity.phrasing import Phraser, Phrasing
from contrasta.veracity.scorer import TERMS, Scorer, terms
from contrasta.veracity.signals import SIGNALS, WEIGHED, Counts, count_signals, sightings_of
from contrasta.veracity.tokens import TOKEN
from contrasta.veracity.tone import tone_vector

_FREQUENT_WORDS = 300
_MIN_TEXTS = 3
_INVERSE_PENALTY = 10.0
_FOLDS = 5
_WRITTEN_WEIGHT = 0.5
_OPENING_WEIGHT = 0.25
_SIGNAL_PENALTY = 0.005
_TONE_INVERSE_PENALTY = 0.005

OPTIONAL_TERMS = ("tone", *WEIGHED)


def train_judge(
    examples: Sequence[Example],
    written: Sequence[Example] = (),
    seed: int = 0,
    signals: Collection[str] = OPTIONAL_TERMS,
) -> StyleJudge:
    """A judge with one scorer, whose vocabulary is that of the texts it learns from."""
    phraser, idf = vocabulary([example.text for example in (*examples, *written)])
    return StyleJudge(phraser, idf, train_scorer(phraser, idf, examples, written, seed, signals))


def vocabulary(texts: Sequence[str]) -> tuple[Phraser, Floats]:
    phraser = _phraser(texts)
    return phraser, _idf(phraser(texts))


def train_scorer(
    phraser: Phraser,
    idf: Floats,
    examples: Sequence[Example],
    written: Sequence[Example],
    seed: int = 0,
    signals: Collection[str] = OPTIONAL_TERMS,
) -> Scorer:
    """Learn from `examples`, whose documents have been through phases 1 and 2.

    `written` texts teach phrasing and tone but cannot calibrate, being invented or all of a class.
    `signals` are those that the calibration may use besides phrasing.
    """
    everything = [*examples, *written]
    fake = np.array([example.fake for example in everything])
    weights = np.concatenate([_even_weights(examples), np.full(len(written), _WRITTEN_WEIGHT)])
    matrix = _matrix(phraser([example.text for example in everything]), idf)
    vectors = np.array([tone_vector(example.document) for example in everything])

    def fit(without: Sequence[int] = ()) -> tuple[Array, Array]:
        """The weights of phrasing and of tone."""
        rows = np.setdiff1d(np.arange(len(everything)), without).astype(int)
        model = LogisticRegression(
            C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=1e-2, random_state=seed
        )
        model.fit(matrix[rows], fake[rows], sample_weight=weights[rows])
        return np.ravel(model.coef_), _tone_weights(vectors[rows], fake[rows], weights[rows])

    # Each example, whole and cut short, is scored by a model that never saw its source.
    cuts = [(i, cut) for i, example in enumerate(examples) for cut in _openings(example.document)]
    origins = np.array([*range(len(examples)), *(index for index, _ in cuts)])
    documents = [*(example.document for example in examples), *(cut for _, cut in cuts)]
    phrasing = phraser([document.text for document in documents])
    scored = _matrix(phrasing, idf)
    heard = np.array([*vectors[: len(examples)], *(tone_vector(cut) for _, cut in cuts)])
    scores, tones = np.zeros((2, len(documents)))
    for held_out in _folds(examples, seed):
        rows = np.isin(origins, held_out)
        slopes, tone = fit(held_out)
        scores[rows], tones[rows] = scored[rows] @ slopes, heard[rows] @ tone

    counts = count_signals(phrasing, [sightings_of(document) for document in documents])
    usual = _usual_rates(counts)
    table = terms(scores, tones, phrasing.sizes, counts.excess(usual))
    shares = weights[origins]
    shares[len(examples) :] *= _OPENING_WEIGHT
    full = _calibrate(table, fake[origins], shares, signals)
    quick = _calibrate(table, fake[origins], shares, CUES.keys() & set(signals))
    by_feature = np.zeros(FEATURE_COUNT, np.float32)
    by_feature[idf > 0], tone = fit()
    return Scorer(by_feature, tone, usual, full, quick)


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


def _idf(phrasing: Phrasing) -> Floats:
    present = phrasing.weighted(np.ones(FEATURE_COUNT, np.float32)).features
    texts = np.bincount(present, minlength=FEATURE_COUNT)
    idf = 1 + np.log(len(phrasing.sizes) / np.maximum(texts, 1))
    return np.where(texts >= _MIN_TEXTS, idf, 0).astype(np.float32)


def _matrix(phrasing: Phrasing, idf: Floats) -> sparse.csr_matrix:
    """A row for each text, and a column for each feature that has a weight."""
    entries = phrasing.weighted(idf)
    cells = (entries.values, (entries.owners, entries.features))
    return sparse.csr_matrix(cells, shape=(len(phrasing.sizes), FEATURE_COUNT))[:, idf > 0]


def _tone_weights(vectors: Array, fake: Array, weights: Array) -> Array:
    """Logistic regression on the vectors, with its intercept as the weight of their final 1."""
    mean = vectors[:, :-1].mean(axis=0)
    scale = vectors[:, :-1].std(axis=0).mean() or 1.0
    model = LogisticRegression(C=_TONE_INVERSE_PENALTY, max_iter=300)
    model.fit((vectors[:, :-1] - mean) / scale, fake, sample_weight=weights)
    slopes = model.coef_[0] / scale
    return np.append(slopes, model.intercept_[0] - slopes @ mean)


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
    return [_cut(document, part.end) for part in document.parts[:-1] if part.label in cut_after]


def _cut(document: Document, end: int) -> Document:
    sentences = tuple(sentence for sentence in document.sentences if sentence.end <= end)
    return replace(
        document,
        text=document.text[:end],
        sentences=sentences,
        vectors=document.vectors[: len(sentences)],
        parts=tuple(part for part in document.parts if part.end <= end),
        spans=tuple(span for span in document.spans if span.end <= end),
    )


def _usual_rates(counts: Counts) -> Array:
    """Medians, so that lacking something rare is usual, and no reason for anything."""
    columns = zip(counts.found.T, counts.out_of.T, strict=True)
    rates = (found[out_of > 0] / out_of[out_of > 0] for found, out_of in columns)
    return np.array([np.median(rate) if len(rate) else 0.0 for rate in rates])


def _calibrate(table: Array, fake: Array, weights: Array, signals: Collection[str]) -> Array:
    """Logistic regression in which each term can only push the way that its reason says."""
    scale = np.maximum(np.sqrt((table**2).mean(axis=0)), 1e-9)
    x, share = table / scale, weights / weights.sum()
    penalty = np.array([_SIGNAL_PENALTY if t in SIGNALS else 0.5 / len(table) for t in TERMS])

    def loss(w: Array) -> tuple[float, Array]:
        z = x @ w
        value = share @ (np.logaddexp(0, z) - fake * z) + penalty @ w**2
        return value, x.T @ (share * (special.expit(z) - fake)) + 2 * penalty * w

    limits: dict[str, tuple[float, float]] = {"phrasing": (0, np.inf)}
    for name, direction in {"tone": 1, **SIGNALS}.items():
        reach = direction * np.inf if name in signals else 0
        limits[name] = (min(0, reach), max(0, reach))
    bounds = [limits.get(term, (-np.inf, np.inf)) for term in TERMS]
    return np.asarray(
        optimize.minimize(loss, np.zeros(len(TERMS)), jac=True, bounds=bounds).x / scale
    )
