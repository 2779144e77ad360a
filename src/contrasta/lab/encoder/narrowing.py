"""Takes whole units and heads out of a trained BERT, and refits what is left to stand in for them.

The method is the "optimal brain surgeon", by least squares on each layer's own inputs.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

_DAMPING = 1e-3


@dataclass(frozen=True, slots=True)
class Width:
    """What each layer keeps."""

    heads: int
    units: int


@torch.no_grad()
def narrow(layers: Iterable[Any], width: Width, run: Callable[[], object]) -> None:
    """`run` passes some typical inputs, with little padding, through the network."""
    layers = list(layers)
    mixers = [own.dense for layer in layers for own in (layer.attention.output, layer.output)]
    moments = _moments(mixers, run)
    for layer in layers:
        attention, mixer = layer.attention.self, layer.attention.output.dense
        kept = _prune(mixer, moments[mixer], attention.attention_head_size, width.heads)
        for view in (attention.query, attention.key, attention.value):
            _set(view, view.weight[kept], view.bias[kept])
        attention.num_attention_heads = width.heads
        widener, mixer = layer.intermediate.dense, layer.output.dense
        kept = _prune(mixer, moments[mixer], 1, width.units)
        _set(widener, widener.weight[kept], widener.bias[kept])


def _moments(linears: list[nn.Linear], run: Callable[[], object]) -> dict[nn.Module, Tensor]:
    """The products of each layer's inputs with one another. A last input of 1 is the bias's."""
    moments: dict[nn.Module, Tensor] = {}

    def add(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = nn.functional.pad(inputs[0].flatten(0, 1).float(), (0, 1), value=1)
        with torch.autocast(rows.device.type, enabled=False):
            moments[linear] = rows.T @ rows + moments.get(linear, 0)

    hooks = [linear.register_forward_pre_hook(add) for linear in linears]
    run()
    for hook in hooks:
        hook.remove()
    return moments


def _prune(linear: nn.Linear, moments: Tensor, size: int, count: int) -> Tensor:
    """Drop the groups of `size` inputs that the rest can best make up for, until `count` remain."""
    ridge = _DAMPING * moments.diagonal()[:-1].mean() * torch.eye(len(moments)).to(moments)
    inverse = torch.linalg.inv((moments + ridge).double()).float()
    weights = torch.vstack([linear.weight.T, linear.bias])
    groups = torch.arange(linear.in_features, device=moments.device).view(-1, size)
    while len(groups) > count:
        blocks = torch.linalg.inv(inverse[groups[:, :, None], groups[:, None]])
        own = weights[groups]
        least = int((own * (blocks @ own)).sum((1, 2)).argmin())
        change = blocks[least] @ inverse[groups[least]]
        weights.addmm_(change.T, own[least], alpha=-1)
        inverse.addmm_(inverse[:, groups[least]], change, alpha=-1)
        groups = torch.cat([groups[:least], groups[least + 1 :]])
    _set(linear, weights[groups.flatten()].T.contiguous(), weights[-1])
    return groups.flatten()


def _set(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(weight.clone()), nn.Parameter(bias.clone())
    linear.out_features, linear.in_features = weight.shape
