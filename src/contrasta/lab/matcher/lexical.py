"""Fits the matcher's two models of words: how rare each is, and which of them rebut."""

import json
import math
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from contrasta.lab.matcher.lessons import Lessons, is_learnable_review, plain_sentences
from contrasta.lab.matcher.material import Material
from contrasta.matching.network import Act, Form
from contrasta.model import rebuttal
from contrasta.text.terms import RAREST, words_of

_FEWEST_SENTENCES = 3
_SAMPLE = 2500
_SMALLEST_WEIGHT = 0.05


def known_texts(material: Material, lessons: Lessons) -> list[str]:
    """Sentences in each language that is matched."""
    rng = random.Random(0)
    corpora = [plain_sentences(texts, 400) for texts in material.texts.values()]
    corpora += [
        [t for pair in pairs for t in (pair.claim, pair.text)] for pairs in lessons.foreign.values()
    ]
    corpora += [[pair.text for case in lessons.cases for pair in case], *material.claims.values()]
    return [text for texts in corpora for text in rng.sample(texts, min(len(texts), 3 * _SAMPLE))]


def write_rarity(material: Material, file: Path) -> None:
    texts = known_texts(material, Lessons(material))
    counts = Counter(
        key for text in texts for key in {w.key for w in words_of(text) if not w.is_number}
    )
    rarity = {key: round(math.log(len(texts) / count), 1) for key, count in sorted(counts.items())}
    common = {key: value for key, value in rarity.items() if value < RAREST}
    file.write_text(json.dumps(common, separators=(",", ":")) + "\n", encoding="utf-8")


def write_rebuttal(material: Material, lessons: Lessons, folder: Path) -> None:
    sentences, labels, weights = zip(*_rebuttal_examples(material, lessons), strict=True)
    rows = [rebuttal.features_of(sentence) for sentence in sentences]
    counts = Counter(feature for row in rows for feature in row)
    encoder = DictVectorizer()
    matrix = encoder.fit_transform(
        {f: len(row) ** -0.25 for f in row if counts[f] >= _FEWEST_SENTENCES} for row in rows
    )
    fitted = LogisticRegression(C=2.0, max_iter=500).fit(matrix, labels, np.array(weights))
    found = zip(encoder.feature_names_, fitted.coef_[0].tolist(), strict=True)
    model = {
        "weights": {name: round(w, 2) for name, w in found if abs(w) >= _SMALLEST_WEIGHT},
        "bias": round(float(fitted.intercept_[0]), 3),
    }
    (folder / rebuttal.FILE).write_text(
        json.dumps(model, separators=(",", ":")) + "\n", encoding="utf-8"
    )


def _rebuttal_examples(material: Material, lessons: Lessons) -> Iterator[tuple[str, bool, float]]:
    """Each correction comes with its own hoax, so that no subject counts as a rebuttal."""
    for headline in lessons.corrections:
        if headline.form is not Form.NEGATION:
            yield headline.words, True, 0.6
            yield headline.hoax, False, 0.6
        if headline.correction:
            yield headline.correction, True, 1.0
    for act, replies in lessons.replies.items():
        yield from ((reply, act is Act.DENIES, 2.0) for reply in replies)
    for pair in (pair for case in lessons.cases for pair in case):
        if pair.act is Act.ASSERTS:
            yield pair.text, False, 1.0
        elif pair.act is Act.DENIES and len(said := plain_sentences([pair.text], 400, 0)) > 1:
            yield said[-1], True, 1.0
    rng = random.Random(0)
    # Few sentences of a fact-check article rebut, so each counts for little.
    reviews = material.by_claim("reviews", frozen=False)
    prose = plain_sentences(
        [row["text"] for row in reviews if is_learnable_review(row["claim"])], 400
    )
    yield from (
        (sentence, True, 0.15) for sentence in rng.sample(prose, min(len(prose), 2 * _SAMPLE))
    )
    for name in (
        "hoaxes",
        "social",
        "newtral",
        "articles",
        "articles",
        "politicians",
        "diplomats",
        "telegram",
    ):
        sentences = plain_sentences(material.texts[name], 400, 0)
        yield from ((s, False, 1.0) for s in rng.sample(sentences, min(len(sentences), _SAMPLE)))
