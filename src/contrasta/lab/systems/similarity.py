"""The similarity system of CiTIUS: fake if, on average, more like the fakes than the true texts.

The mean cosine with a class is one product with the mean of the class's unit vectors, so the
model is a single direction and keeps none of the training articles.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel

from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.lab.systems.classifier import Classifier, platt_slope
from contrasta.lab.systems.neural import device, half_precision
from contrasta.lab.systems.pretrained import EncoderSettings, encode, open_encoder
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model

Settings = EncoderSettings


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    classifier, _ = fit_direction(embed(tqdm(texts, "embedding"), settings), labels)
    classifier.save(folder)


def load(folder: Path, settings: Settings) -> Model:
    classifier = Classifier.load(folder)
    return text_model(settings, lambda texts: classifier.p_fake(embed(texts, settings)))


def fit_direction(vectors: Array, labels: Array) -> tuple[Classifier, Array]:
    """The classifier, and each training article's log-odds when it is left out of the means."""
    fakes, trues = vectors[labels == 1], vectors[labels == 0]
    gaps = _mean_cosine(vectors, fakes, labels) - _mean_cosine(vectors, trues, 1 - labels)
    slope = platt_slope(gaps, labels)
    direction = slope * (fakes.mean(axis=0) - trues.mean(axis=0))
    return Classifier({"weights": direction[None], "bias": np.zeros(1)}), slope * gaps


def embed(texts: Iterable[str], settings: Settings) -> Array:
    """The mean of the encoder's output vectors for each text, at unit length."""
    return np.array([_embed(text, settings.encoder, settings.max_tokens) for text in texts])


def _mean_cosine(vectors: Array, members: Array, is_member: Array) -> Array:
    return np.asarray((vectors @ members.sum(axis=0) - is_member) / (len(members) - is_member))


# Every fold, and the hybrid system, asks for the same articles.
@lru_cache(maxsize=16384)
def _embed(text: str, encoder: str, max_tokens: int) -> Array:
    tokenizer, bert = _encoder(encoder)
    ids, _ = encode([text], tokenizer, bert, max_tokens)
    with torch.no_grad(), half_precision():
        states = bert(input_ids=torch.from_numpy(ids).to(device())).last_hidden_state
    mean = states[0].double().mean(dim=0).cpu().numpy()
    return np.asarray(mean / np.linalg.norm(mean))


@lru_cache(maxsize=1)
def _encoder(name: str) -> tuple[Any, Any]:
    tokenizer, bert = open_encoder(AutoModel, name)
    return tokenizer, bert.to(device())
