"""The training loop that the papers' three networks share."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from contrasta.lab.metrics import Array


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    batch_size: int
    rate: float = 1e-3
    held_out: float = 0.0
    """The share of the training cases whose loss picks the epoch to keep."""
    patience: int = 3
    """Epochs without a better held-out loss before training stops."""
    decay: bool = False
    """Whether the rate warms up and then falls in a straight line."""


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision() -> AbstractContextManager[object]:
    """Sixteen-bit floats, where the hardware has them and they are several times as fast."""
    on_gpu = torch.cuda.is_available()
    has_them = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device().type, torch.bfloat16, has_them)


def initialise(network: nn.Module) -> None:
    """Keras's starting weights, which the papers use. From torch's, a small LSTM learns slowly."""
    for name, parameter in network.named_parameters():
        weights = parameter.detach()
        if name.startswith("embedding"):
            nn.init.uniform_(weights, -0.05, 0.05)
        elif "weight_hh" in name:
            nn.init.orthogonal_(weights)
        elif "weight" in name:
            nn.init.xavier_uniform_(weights)
        else:
            weights.zero_()
            if "bias_ih" in name:
                weights.chunk(4)[1].fill_(1)  # the forget gate starts open


def fit(network: nn.Module, inputs: Sequence[Array], labels: Array, schedule: Schedule) -> None:
    """Train with Adam on cross-entropy. The caller seeds torch before it builds `network`."""
    order = torch.randperm(len(labels))
    held = int(len(labels) * schedule.held_out)
    checked, trained = order[:held], order[held:]
    targets = torch.from_numpy(labels).to(device())
    weights = [weight for weight in network.to(device()).parameters() if weight.requires_grad]
    optimiser = torch.optim.Adam(weights, schedule.rate, fused=True)

    def loss(rows: Tensor) -> Tensor:
        return cross_entropy(_scores(network, [a[rows.numpy()] for a in inputs]), targets[rows])

    best_loss, best_epoch, best_state = float("inf"), 0, None
    for epoch in range(schedule.epochs):
        network.train()
        batches = torch.split(trained[torch.randperm(len(trained))], schedule.batch_size)
        for step, rows in enumerate(tqdm(batches, f"epoch {epoch + 1}", leave=False)):
            if schedule.decay:
                done = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
                optimiser.param_groups[0]["lr"] = schedule.rate * min(done / 0.1, (1 - done) / 0.9)
            torch.autograd.backward(loss(rows))
            nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
        if held:
            network.eval()
            with torch.no_grad():
                total = sum(loss(rows).item() * len(rows) for rows in torch.split(checked, 64))
            if total < best_loss:
                best_loss, best_epoch, best_state = total, epoch, deepcopy(network.state_dict())
            elif epoch - best_epoch >= schedule.patience:
                break
    if best_state:
        network.load_state_dict(best_state)


def probabilities(network: nn.Module, inputs: Sequence[Array]) -> Array:
    with torch.no_grad():
        return _scores(network.to(device()).eval(), inputs).softmax(dim=1).cpu().numpy()


def save_weights(network: nn.Module, file: Path) -> None:
    """Copies, since cuDNN keeps an LSTM's weights in one buffer, which safetensors refuses."""
    save_file({name: w.to("cpu", copy=True) for name, w in network.state_dict().items()}, file)


def _scores(network: nn.Module, inputs: Sequence[Array]) -> Tensor:
    scores: Tensor = network(*(torch.from_numpy(array).to(device()) for array in inputs))
    return scores.float()
