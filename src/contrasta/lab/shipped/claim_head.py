"""Trains the claim finder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from contrasta.lab.shipped import posts, sources
from contrasta.lab.shipped.data import analysed, examples_of
from contrasta.lab.shipped.heads import Design, fit_any
from contrasta.lab.shipped.post_data import Posts, tagged_speech
from contrasta.model.encoder import Encoder
from contrasta.model.head import Head
from contrasta.structure.claims import features_of, said_in
from contrasta.structure.spans import SpanExtractor

_MIN_SENTENCES = 4
_VECTOR_SCALE = 0.04
_QUANTITY_SCALE = 0.4
_PENALTY = 0.5
_HOAX_LENGTH = 500
_VIRAL_CAUTION = 2.0
"""Log-odds taken from the second column, so that it adds only the claims that it is sure of."""


class Worth(NamedTuple):
    """Texts that all are, or all are not, worth checking, and their weight in each column."""

    texts: Sequence[str]
    worthy: bool
    public: float
    viral: float
    line: int = 0
    """Corpora that draw the line elsewhere than the finder should have a number of their own."""


def claim_lessons(folder: Path, learned: Posts) -> Iterator[Worth]:
    any_claim = posts.politicians(folder / sources.POLITICIANS.path, "train")
    for marked, weight, line in (
        (learned.politicians, 1.5, 0),
        (learned.transcripts, 1.0, 0),
        (tagged_speech(folder), 0.5, 1),
        (any_claim, 0.3, 2),
    ):
        yield Worth([text for text, worthy in marked if worthy], True, weight, 0, line)
        yield Worth([text for text, worthy in marked if not worthy], False, weight, 1, line)
    checked = posts.json_lines(folder / sources.CHECKED_CLAIMS.path, "claim")
    yield Worth([text for text in checked if not posts.is_frozen(text)], True, 0, 0.5)
    yield Worth([text for text in learned.hoaxes if len(text) < _HOAX_LENGTH], True, 0, 1)
    written = posts.written("sentences")
    yield Worth(written["claim"], True, 1.5, 4)
    yield Worth(
        [*written["other"], *learned.honest["chat"], *learned.honest["other"]], False, 1.5, 4
    )


def train_claims(lessons: Sequence[Worth], encoder: Encoder) -> Head:
    """A post's label does not say which of its sentences earned it, so the fit works that out."""
    read = [analysed(examples_of(lesson.texts), SpanExtractor(encoder)) for lesson in lessons]
    said = [list(said_in(example.document, encoder)) for found in read for example in found]
    bags, measures = features_of([sentence for own in said for sentence in own])
    scale = np.full(measures.shape[1], _QUANTITY_SCALE)
    width = len(said[0][0].vector)
    scale[:width] = _VECTOR_SCALE / measures[:, :width].std(axis=0).mean()
    design = Design(bags, _MIN_SENTENCES).with_measures(measures, scale)
    owners = np.repeat(np.arange(len(said)), list(map(len, said)))
    sizes = list(map(len, read))
    _, worthy, public, viral, lines = zip(*lessons, strict=True)
    marked = np.repeat(worthy, sizes)
    columns = [
        fit_any(design, owners, marked, np.repeat(weights, sizes), np.repeat(by, sizes), _PENALTY)
        for weights, by in ((public, lines), (viral, [0] * len(lessons)))
    ]
    slopes, biases = zip(*columns, strict=True)
    return design.head(np.column_stack(slopes), np.subtract(biases, (0, _VIRAL_CAUTION)))
