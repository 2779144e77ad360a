"""A narrower copy of a trained tagger, which gives nearly the same states in less time."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from contrasta.lab.encoder.examples import Tokens, tokenise
from contrasta.lab.encoder.fit import Step, divergence, like_sized, optimise
from contrasta.lab.encoder.narrowing import Width, narrow
from contrasta.lab.encoder.network import Recipe, Tagger
from contrasta.model.tagging import TAG_COUNT

WIDTH = Width(heads=8, units=768)

_EPOCHS, _RATE, _BATCH_SIZE = 3, 2e-4, 32
_SAMPLE = 1500


def slimmed(tagger: Tagger, sentences: Sequence[str], recipe: Recipe, checkpoint: Path) -> Tagger:
    """`recipe` is the tagger's own. The copy learns from its states on `sentences`."""
    # A sentence of names alone is known by the state of its opening token.
    tokenised = (tokenise(sentence, tagger.tokenizer) for sentence in sentences)
    inputs = [replace(tokens, firsts=np.append(0, tokens.firsts)) for tokens in tokenised]
    examples = list(zip(inputs, tagger.read(inputs), strict=True))
    slim = deepcopy(tagger)
    sample = random.Random(0).sample(inputs, min(len(inputs), _SAMPLE))
    narrow(slim.backbone.encoder.layer, WIDTH, partial(slim.read, sample))
    slim.head.requires_grad_(False)

    def steps(rng: random.Random) -> list[Step]:
        batches = like_sized(examples, lambda example: len(example[0].ids), _BATCH_SIZE, rng)
        return [partial(_loss, slim, batch) for batch in batches]

    optimise(slim, steps, replace(recipe, epochs=_EPOCHS, rate=_RATE), checkpoint)
    return slim


def _loss(slim: Tagger, batch: Sequence[tuple[Tokens, Tensor]]) -> Tensor:
    states, goal = slim([tokens for tokens, _ in batch]), torch.cat([own for _, own in batch])
    own, other = (slim.head(rows).tensor_split([TAG_COUNT], 1) for rows in (states, goal))
    tags, wording = map(divergence, own, other)
    return functional.mse_loss(states, goal) / goal.var(0).mean() + (tags + wording).mean()
