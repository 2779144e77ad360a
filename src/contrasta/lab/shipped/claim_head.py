"""Trains the claim finder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from contrasta.lab.metrics import Array
from contrasta.lab.shipped import posts, sources
from contrasta.lab.shipped.claim_network import Fitted, Text, fit_network
from contrasta.lab.shipped.data import analysed, examples_of
from contrasta.lab.shipped.heads import Design, fit_any
from contrasta.lab.shipped.post_data import Posts, tagged_speech
from contrasta.model.encoder import Encoder
from contrasta.model.head import Head
from contrasta.structure.claims import FILE, features_of, said_in
from contrasta.structure.spans import SpanExtractor

_MIN_SENTENCES = 4
_VECTOR_SCALE = 0.04
_QUANTITY_SCALE = 0.4
_PENALTY = 0.5
_NETWORK_SHARE = 0.5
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
        (any_claim, 0.4, 2),
    ):
        yield Worth([text for text, worthy in marked if worthy], True, weight, 0, line)
        yield Worth([text for text, worthy in marked if not worthy], False, weight, 1, line)
    checked = posts.json_lines(folder / sources.CHECKED_CLAIMS.path, "claim")
    yield Worth([text for text in checked if not posts.is_frozen(text)], True, 0, 0.5)
    yield Worth([text for text in learned.hoaxes if len(text) < _HOAX_LENGTH], True, 0, 1)
    yield Worth(learned.written_hoaxes, True, 0, 2)
    written = posts.written("sentences")
    yield Worth(written["claim"], True, 1.5, 4)
    yield Worth(
        [*written["other"], *learned.honest["chat"], *learned.honest["other"]], False, 1.5, 4
    )


def train_claims(lessons: Sequence[Worth], folder: Path) -> None:
    """Write the finder and its pooling beside the encoder in `folder`.

    A post's label does not say which of its sentences earned it, so the fits work that out.
    """
    encoder = Encoder(folder, pool=lambda states: states.astype(np.float16))
    read = [
        (lesson, list(said_in(example.document, encoder)))
        for lesson in lessons
        for example in analysed(examples_of(lesson.texts), SpanExtractor(encoder))
    ]
    taught, said = zip(*read, strict=True)
    sentences = [sentence._replace(gist=sentence.vector[:0]) for own in said for sentence in own]
    bags, measures = features_of(sentences)
    width, sizes = len(sentences[0].vector), list(map(len, said))
    scale = np.full(measures.shape[1], _QUANTITY_SCALE)
    scale[:width] = _VECTOR_SCALE / measures[:, :width].std(axis=0).mean()
    design = Design(bags, _MIN_SENTENCES).with_measures(measures, scale)
    linear = _regressions(design, np.repeat(np.arange(len(said)), sizes), taught)

    quantities = np.split(measures[:, width:], np.cumsum(sizes)[:-1])
    texts = [
        Text([sentence.gist for sentence in own], counts, lesson.worthy, lesson.public, lesson.line)
        for (lesson, own), counts in zip(read, quantities, strict=True)
        if lesson.public
    ]
    network = fit_network(texts)
    network.pooling.save(folder)
    _blended(linear, network, width).save(folder / FILE)


def _regressions(design: Design, owners: Array, taught: Sequence[Worth]) -> Head:
    _, worthy, public, viral, lines = map(
        np.array, zip(*(t._replace(texts=()) for t in taught), strict=True)
    )
    columns = [
        fit_any(design, owners, worthy, weights, by, _PENALTY)
        for weights, by in ((public, lines), (viral, np.zeros_like(lines)))
    ]
    slopes, biases = zip(*columns, strict=True)
    return design.head(np.column_stack(slopes), np.subtract(biases, (0, _VIRAL_CAUTION)))


def _blended(linear: Head, network: Fitted, width: int) -> Head:
    """The first column becomes a mean of both models' log-odds. The network reads no vector."""
    kept = np.array([1 - _NETWORK_SHARE, 1], np.float32)
    dense = np.zeros((width + len(network.slopes), len(kept)), np.float32)
    dense[: len(linear.dense)] = linear.dense * kept
    dense[width:, 0] += _NETWORK_SHARE * network.slopes
    bias = linear.bias * kept + np.array([_NETWORK_SHARE * network.bias, 0], np.float32)
    return Head(linear.rows, linear.weights * kept, dense, bias)
