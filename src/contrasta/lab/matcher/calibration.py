"""Fits the small models that lie over the network, on claims that the network never saw."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.labelled import Pair, is_for_calibration
from contrasta.lab.matcher.lessons import SAME_CLAIM, Lessons, is_learnable_review
from contrasta.lab.matcher.material import Material, digest, is_frozen
from contrasta.lab.matcher.traffic import Query, queries
from contrasta.matching.comparison import WEIGHTS, Comparison, Models
from contrasta.matching.network import Act
from contrasta.matching.passages import Subject
from contrasta.matching.relations import WORTH_JUDGING
from contrasta.matching.scorers import Features, Linear
from contrasta.model.odds import probability
from contrasta.model.runtime import mapper
from contrasta.text.disguises import unmask

_PUBLIC_ACTS = {
    "repeats": Act.ASSERTS,
    "about": Act.DENIES,
    "same_topic": Act.SAME_TOPIC,
    "unrelated": Act.UNRELATED,
}
_STANCE_ALONE = ("rebuttal", "rebuttal_throughout", "rebuttal_nearby")
_STANCE = (
    *_STANCE_ALONE,
    "same",
    "denies",
    "questions",
    "swapped_word",
    "text_length",
    "in_order",
    "verbatim",
    "identical",
    "alone",
)
_WEIGHTS = {
    "written": 0.15,
    "copies": 0.4,
    "strangers": 0.5,
    "own posts": 8.0,
    "whole reviews": 2.0,
    "pairs": 3.0,
}
_HIDDEN, _SEEDS, _PENALTY = 8, 3, 10.0
_BURIED, _FAKES, _STRANGERS = 400, 80, 700


@dataclass(frozen=True, slots=True)
class Case:
    pair: Pair
    judged: Features


def calibration_pairs(material: Material) -> Iterator[Pair]:
    rng = random.Random(0)
    real = labelled.real_pairs(material, whole=True)
    # A post's own claim was given by its fact-checker, who also saw its picture.
    posts = material.by_claim("posts", frozen=False)
    own = {(digest(row["text"]), digest(row["claim"])) for row in posts}
    yield from (Pair(r["claim"], r["text"], Act.ASSERTS, "own posts", r["claim"]) for r in posts)
    for pair in real:
        is_unseen = is_for_calibration(pair.words) or pair.corpus == "posts"
        if (
            is_unseen
            and pair.corpus != "reviews"
            and (digest(pair.text), digest(pair.words)) not in own
        ):
            yield pair
    written = [p for case in labelled.written_cases() for p in case if is_for_calibration(p.claim)]
    yield from written
    # In a small store, the nearest claim may have nothing to do with a text.
    for one, other in zip(*(rng.sample(written, _STRANGERS) for _ in range(2)), strict=True):
        if one.claim != other.claim:
            yield Pair(one.claim, other.text, Act.UNRELATED, "strangers", one.words)
    yield from Lessons(material, for_calibration=True).copies(rng)
    for pair in rng.sample(written, _BURIED):
        yield replace(pair, text=material.buried(pair.text, rng), corpus="buried")
    for row in material.by_claim("pairs", frozen=False):
        yield Pair(row["claim"], row["text"], _PUBLIC_ACTS[row["relation"]], "pairs", row["claim"])
    for row in material.by_claim("reviews", frozen=False):
        if not is_learnable_review(row["claim"]):
            yield Pair(row["claim"], row["text"], Act.DENIES, "whole reviews", row["claim"])
    headed = [a for a in material.articles if a.document.article.headline and not is_frozen(a.text)]
    for example in rng.sample([a for a in headed if a.fake], _FAKES):
        title = example.document.article.headline
        yield Pair(title, example.text, Act.ASSERTS, "whole fakes", title)
    for headline in labelled.real_headlines(material):
        if headline.correction and is_for_calibration(headline.words):
            yield Pair(headline.hoax, headline.rebutted, Act.DENIES, "rebutted", headline.words)
    yield from labelled.held_out_retellings(material)


def cases(pairs: Sequence[Pair], models: Models) -> list[Case]:
    def case(pair: Pair) -> Case | None:
        if not (subject := Subject(pair.text)).lines:
            return None
        comparison = Comparison(subject, models)
        found = comparison.candidate(pair.claim, models.network.read(unmask(pair.words)).vector)
        return Case(pair, comparison.judged([found])[0])

    return list(filter(None, mapper(None)(case, pairs)))


def calibrate(material: Material, folder: Path) -> None:
    models = Models(folder)
    traffic = queries(material, models)
    likely = fit_likely(traffic)
    pairs = [*calibration_pairs(material), *near_misses(traffic, likely)]
    write_weights(likely, cases(pairs, models), folder)


def fit_likely(traffic: Sequence[Query]) -> Linear:
    proposals = [proposal for query in traffic for proposal in query.proposals]
    names = list(proposals[0].candidate.features)
    rows = [[proposal.candidate.features[name] for name in names] for proposal in proposals]
    model = LogisticRegression(max_iter=1000).fit(rows, [p.is_own for p in proposals])
    weights = dict(zip(names, model.coef_[0].round(3).tolist(), strict=True))
    return Linear(weights, round(float(model.intercept_[0]), 3))


def near_misses(traffic: Sequence[Query], likely: Linear) -> Iterator[Pair]:
    """What the network will be asked about innocent texts, which are most of what it meets."""
    for query in (query for query in traffic if query.corpus.startswith(("true", "innocent"))):
        ranked = sorted(query.proposals, key=lambda p: -likely(p.candidate.features))
        for proposal, least in zip(ranked, WORTH_JUDGING, strict=False):
            if probability(likely(proposal.candidate.features)) >= least:
                check = proposal.fact_check
                yield Pair(
                    check.under_review, query.text, Act.SAME_TOPIC, query.corpus, check.claim
                )


def write_weights(likely: Linear, found: Sequence[Case], folder: Path) -> None:
    # An article's own headline says how it stands, but is too easy to find.
    paired = [case for case in found if case.pair.corpus != "whole fakes"]
    same = [case for case in found if case.pair.act in SAME_CLAIM]
    about_sameness = [name for name in found[0].judged if name not in _STANCE_ALONE]
    fitted = {
        "likely": asdict(likely),
        "same": _fit(paired, about_sameness, SAME_CLAIM),
        "asserts": _fit(same, _STANCE, [Act.ASSERTS]),
    }
    (folder / WEIGHTS).write_text(
        json.dumps(fitted, separators=(",", ":")) + "\n", encoding="utf-8"
    )


def _fit(found: Sequence[Case], names: Sequence[str], acts: Sequence[Act]) -> dict[str, object]:
    """The mean of a few small networks, written as one that takes the features unscaled."""
    rows = np.array([[case.judged[name] for name in names] for case in found], np.float64)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    labels = [case.pair.act in acts for case in found]
    weights = [_WEIGHTS.get(case.pair.corpus, 1.0) for case in found]
    models = [
        MLPClassifier(
            (_HIDDEN,),
            "tanh",
            solver="lbfgs",
            alpha=_PENALTY,
            tol=1e-3,
            max_iter=2000,
            random_state=seed,
        ).fit((rows - mean) / spread, labels, weights)
        for seed in range(_SEEDS)
    ]
    inputs = np.hstack([model.coefs_[0] for model in models]) / spread[:, None]
    biases = np.hstack([model.intercepts_[0] for model in models]) - mean @ inputs
    outputs = np.hstack([model.coefs_[1][:, 0] for model in models]) / _SEEDS
    return {
        "inputs": dict(zip(names, inputs.round(4).tolist(), strict=True)),
        "biases": biases.round(4).tolist(),
        "outputs": outputs.round(4).tolist(),
        "bias": round(fmean(model.intercepts_[1][0] for model in models), 4),
    }
