"""The training loop of every encoder, with a checkpoint after every epoch."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from contrasta.batch.output import replacing
from contrasta.batches import batched
from contrasta.lab.encoder.examples import Targets, Tokens
from contrasta.lab.encoder.network import Recipe, Tagger
from contrasta.model.tagging import TAG_COUNT

Example = tuple[Tokens, Targets]
Step = Callable[[], Tensor]

_T = TypeVar("_T")
_HEAD_RATE = 1e-3
_WARM_UP = 0.06
_IMITATION_WEIGHT = 2.0


def fit(
    tagger: Tagger,
    examples: Sequence[Example],
    recipe: Recipe,
    checkpoint: Path,
    seed: int = 0,
) -> None:
    """Train `tagger`. If `checkpoint` exists, go on from the epoch that it holds."""

    def steps(rng: random.Random) -> list[Step]:
        batches = like_sized(examples, lambda example: len(example[0].ids), recipe.batch_size, rng)
        return [partial(_loss, tagger, batch) for batch in batches]

    optimise(tagger, steps, recipe, checkpoint, seed)


def optimise(
    network: nn.Module,
    steps: Callable[[random.Random], list[Step]],
    recipe: Recipe,
    checkpoint: Path,
    seed: int = 0,
) -> None:
    """`steps` gives an epoch's losses, which are taken in random order."""
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    done = 0
    if checkpoint.exists():
        saved = load_file(checkpoint)
        done = int(saved.pop("epochs_done"))
        network.load_state_dict(saved, strict=False)
    optimiser = torch.optim.AdamW(
        [
            {"params": [p for name, p in trained.items() if name.startswith("backbone")]},
            {"params": [p for name, p in trained.items() if not name.startswith("backbone")]},
        ],
        fused=True,
    )
    for epoch in range(done, recipe.epochs):
        torch.manual_seed(seed + epoch)
        rng = random.Random(seed + epoch)
        batches = steps(rng)
        rng.shuffle(batches)
        network.train()
        for step, loss in enumerate(tqdm(batches, f"epoch {epoch + 1}/{recipe.epochs}")):
            progress = (epoch + (step + 0.5) / len(batches)) / recipe.epochs
            scale = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            for group, rate in zip(optimiser.param_groups, (recipe.rate, _HEAD_RATE), strict=True):
                group["lr"] = rate * scale
            torch.autograd.backward(loss())
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
        weights = {name: parameter.detach() for name, parameter in trained.items()}
        with replacing(checkpoint) as stream:
            stream.write(save({**weights, "epochs_done": torch.tensor(epoch + 1)}))


def like_sized(
    items: Iterable[_T], length: Callable[[_T], int], size: int, rng: random.Random
) -> Iterator[list[_T]]:
    """Batches of similar length, so that little is padding."""
    return batched(sorted(items, key=lambda item: length(item) * rng.uniform(0.9, 1.1)), size)


def divergence(logits: Tensor, goal: Tensor, temperature: float = 1.0) -> Tensor:
    """How far their probabilities are from those of `goal`, along the last axis, which stays."""
    own, other = ((rows / temperature).log_softmax(-1) for rows in (logits, goal))
    each = functional.kl_div(own, other, reduction="none", log_target=True)
    return each.sum(-1, keepdim=True) * temperature**2


def _loss(tagger: Tagger, batch: Sequence[Example]) -> Tensor:
    # A very long sentence is cut, and teacher and student may cut it at different words.
    batch = [
        (replace(tokens, firsts=tokens.firsts[: len(targets)]), targets)
        for tokens, targets in batch
    ]

    def stacked(name: str) -> Tensor:
        rows = [getattr(targets, name)[: len(tokens.firsts)] for tokens, targets in batch]
        return torch.from_numpy(np.concatenate(rows)).float()

    states = tagger([tokens for tokens, _ in batch])
    scores = tagger.head(states)
    wording = functional.cross_entropy(scores[:, TAG_COUNT:], stacked("wording"), reduction="none")
    loss = functional.cross_entropy(scores[:, :TAG_COUNT], stacked("tags"))
    loss = loss + (wording * stacked("wording_weight")).mean()
    if all(targets.states is not None for _, targets in batch):
        imitation = functional.mse_loss(tagger.imitation(states), stacked("states"))
        loss = loss + _IMITATION_WEIGHT * imitation
    return loss
