"""Trains a `Pooling` of the frozen encoder's word states, by which texts hold a claim."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from contrasta.lab.encoder.network import mixed_precision
from contrasta.lab.metrics import Array
from contrasta.model.pooling import FLOOR, PADDING, Pooling

_UNITS = 128
_EPOCHS = 6
_BATCH_SIZE = 64
_RATE = 3e-3
_WARM_UP_STEPS = 30
_DECAY = 0.1
_WORD_DROPOUT, _STATE_DROPOUT, _GIST_DROPOUT = 0.09, 0.25, 0.3
_MEAN_SCALE, _PEAK_SCALE, _MEASURE_SCALE = 2.0, 0.5, 3.0


class Text(NamedTuple):
    states: Sequence[Array]
    """For each sentence, a row for each word."""
    measures: Array
    """A row for each sentence."""
    worthy: bool
    weight: float
    line: int


class Fitted(NamedTuple):
    pooling: Pooling
    slopes: Array
    """Of a sentence's log-odds, on its measures and then on its pooled states."""
    bias: float


class _Network(nn.Module):
    def __init__(self, texts: Sequence[Text]) -> None:
        super().__init__()
        words = torch.from_numpy(np.concatenate([text.states[0] for text in texts[::5]])).float()
        self.mean, self.spread = words.mean(0), words.std(0) + 1e-6
        self.usual = np.concatenate([text.measures for text in texts]).mean(axis=0)
        sizes = (len(self.usual), _UNITS, _UNITS)
        self.scale = torch.tensor(np.repeat((_MEASURE_SCALE, _MEAN_SCALE, _PEAK_SCALE), sizes))
        self.units = nn.Linear(len(self.mean), _UNITS)
        self.slopes = nn.Parameter(0.005 * torch.randn(sum(sizes)))
        lines = 1 + max(text.line for text in texts)
        self.biases = nn.Parameter(torch.tensor([-3.0] + [-1.75] * (lines - 1)))

    def forward(self, batch: Sequence[Text]) -> Tensor:
        """The loss, where a text is worthy if any of its sentences is."""
        sentences = [states for text in batch for states in text.states]
        usual = np.concatenate([text.measures for text in batch]) - self.usual
        gists = functional.dropout(self._pooled(sentences), _GIST_DROPOUT)
        inputs = torch.cat([torch.from_numpy(usual), gists], 1) * self.scale
        _, _, worthy, weights, lines = zip(*batch, strict=True)
        owners = torch.repeat_interleave(torch.tensor([len(text.states) for text in batch]))
        logits = inputs.float() @ self.slopes + self.biases[torch.tensor(lines)[owners]]
        hazards = torch.zeros(len(batch)).index_add(0, owners, functional.softplus(logits))
        surprises = -torch.log(-torch.expm1(-hazards.clamp(1e-6)))
        losses = torch.where(torch.tensor(worthy), surprises, hazards)
        return (torch.tensor(weights) * losses).mean()

    def _pooled(self, sentences: Sequence[Array]) -> Tensor:
        sizes = torch.tensor(list(map(len, sentences)))
        kept = torch.rand(int(sizes.sum())) > _WORD_DROPOUT
        owners = torch.repeat_interleave(sizes)[kept]
        words = torch.from_numpy(np.concatenate(sentences))[kept] - self.mean
        masks = functional.dropout((1 / self.spread).repeat(len(sizes), 1), _STATE_DROPOUT)
        with mixed_precision():
            units = self.units(words * masks[owners]).float().relu()
        empty = torch.zeros(len(sizes), _UNITS)
        peaks = (empty.index_add(0, owners, units.square().square()) + FLOOR) ** 0.25
        return torch.cat([empty.index_add(0, owners, units) / (sizes[:, None] + PADDING), peaks], 1)

    @torch.no_grad()
    def fitted(self) -> Fitted:
        weights = (self.units.weight / self.spread).T.contiguous()
        pooling = Pooling(weights.numpy(), (self.units.bias - self.mean @ weights).numpy())
        slopes = (self.slopes * self.scale).numpy()
        bias = float(self.biases[0]) - self.usual @ slopes[: len(self.usual)]
        return Fitted(pooling, slopes, bias)


def fit_network(texts: Sequence[Text]) -> Fitted:
    """The bias is that of the texts whose `line` is 0."""
    torch.manual_seed(0)
    network = _Network(texts)
    orders = (torch.randperm(len(texts)) for _ in range(_EPOCHS))
    batches = [batch.tolist() for order in orders for batch in torch.split(order, _BATCH_SIZE)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    for step, batch in enumerate(batches):
        pace = min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
        optimiser.param_groups[0]["lr"] = _RATE * pace
        network([texts[index] for index in batch]).backward()
        optimiser.step()
        optimiser.zero_grad()
    return network.fitted()
