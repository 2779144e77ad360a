"""Trains the scam head, on model-written scams against written and real texts that are none."""

from collections.abc import Iterator, Sequence

import numpy as np

from contrasta.lab.shipped.heads import Lesson, designs, fit_classes, rows_of
from contrasta.lab.shipped.post_data import Posts, framed, sample
from contrasta.veracity.classifier import Classifier
from contrasta.veracity.scams import KINDS, LONGEST, features_of

_MIN_TEXTS = 2
_INVERSE_PENALTY = 100.0
_VECTOR_SCALE = 0.015
_LOG_ODDS = (0.85, 1.1)
"""Added to those of a scam, in each head. About one honest written message in 100 then passes."""
_SAMPLE = 1000
_REAL_WEIGHT = 0.08


def scam_texts(posts: Posts) -> Iterator[tuple[str, list[str], float]]:
    """Honest messages that look like scams count most."""
    for kind, texts in posts.honest.items():
        yield "warning" if kind == "warning" else "none", texts, 2.0
    for kind, texts in posts.scams.items():
        yield kind, texts, 1.0
        yield kind, framed(texts[::2], "question"), 0.3
        yield "warning", framed(texts[1::2], "warning"), 0.3
    yield "none", framed(sample(posts.hoaxes, 60), "question"), 0.3
    yield "none", sample(posts.diplomats, _SAMPLE), _REAL_WEIGHT
    yield "none", sample((marked.text for marked in posts.politicians), _SAMPLE), _REAL_WEIGHT
    yield "none", sample((marked.text for marked in posts.transcripts), _SAMPLE), _REAL_WEIGHT
    yield "none", [*posts.replies, *posts.written_hoaxes], 0.3
    # A few of the hoaxes are scams.
    yield "none", [*posts.hoaxes, *posts.checked_posts], _REAL_WEIGHT / 2


def train_scams(lessons: Sequence[Lesson]) -> Classifier:
    names, examples, weights = rows_of(
        (name, [example for example in found if len(example.text) <= LONGEST], weight)
        for name, found, weight in lessons
    )
    is_scam = np.isin(names, KINDS)
    kinds = np.array([KINDS.index(name) if name in KINDS else 0 for name in names])
    tasks = ((is_scam, weights), (names == "warning", weights), (kinds, weights * is_scam))
    bags = features_of([example.text for example in examples])
    heads = []
    both = designs(bags, examples, _MIN_TEXTS, _VECTOR_SCALE)
    for design, log_odds in zip(both, _LOG_ODDS, strict=True):
        fits = [fit_classes(design, labels, by, _INVERSE_PENALTY) for labels, by in tasks]
        slopes, biases = (np.hstack(columns) for columns in zip(*fits, strict=True))
        biases[0] += log_odds
        heads.append(design.head(slopes, biases))
    return Classifier(*heads)
