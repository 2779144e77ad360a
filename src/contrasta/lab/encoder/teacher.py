"""A trained teacher's opinion on plain sentences, kept on disk as it is costly to get."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save
from torch import Tensor
from tqdm import tqdm

from contrasta.batch.output import replacing
from contrasta.lab.encoder.examples import Targets, tokenise
from contrasta.lab.encoder.network import STATE_SIZE, Tagger
from contrasta.model.tagging import TAG_COUNT

_SHARD_SIZE = 1000
_TEMPERATURE = 1.5


class Teacher:
    """`sample` are sentences from which to learn the main axes of the teacher's hidden states."""

    def __init__(self, tagger: Tagger, sample: Sequence[str], cache: Path) -> None:
        self._tagger = tagger.requires_grad_(False)
        self._cache = cache
        file = cache / "axes.safetensors"
        if not file.exists():
            _write(file, _main_axes(torch.cat(self._states(sample))))
        self._axes = {name: torch.from_numpy(array) for name, array in load_file(file).items()}

    def label(self, sentences: Sequence[str]) -> list[Targets]:
        starts = tqdm(range(0, len(sentences), _SHARD_SIZE), "labelling")
        return [t for start in starts for t in self._shard(sentences[start : start + _SHARD_SIZE])]

    def _shard(self, sentences: Sequence[str]) -> list[Targets]:
        digest = hashlib.sha256("\n".join(sentences).encode()).hexdigest()
        file = self._cache / f"{digest[:16]}.safetensors"
        if not file.exists():
            each = self._states(sentences)
            states = torch.cat(each)
            reduced = (states - self._axes["mean"]) @ self._axes["axes"]
            lengths = torch.tensor([len(words) for words in each])
            scores = self._tagger.head(states)
            _write(file, {"scores": scores, "states": reduced.half(), "lengths": lengths})
        shard = load_file(file)
        scores = torch.from_numpy(shard["scores"]) / _TEMPERATURE
        tags = scores[:, :TAG_COUNT].softmax(1).numpy()
        wording = scores[:, TAG_COUNT:].softmax(1).numpy()
        # Wording matters as far as the word is inside a span.
        columns = (tags, wording, 1 - tags[:, 0], shard["states"])
        cuts = np.cumsum(shard["lengths"])[:-1]
        return [Targets(*row) for row in zip(*(np.split(c, cuts) for c in columns), strict=True)]

    def _states(self, sentences: Sequence[str]) -> list[Tensor]:
        tokens = [tokenise(sentence, self._tagger.tokenizer) for sentence in sentences]
        return self._tagger.read(tokens)


def _main_axes(states: Tensor) -> dict[str, Tensor]:
    """Half-whitened principal axes, so that a few huge dimensions do not drown the rest."""
    variances, axes = torch.linalg.eigh(states.T.cov())
    variances, axes = variances[-STATE_SIZE:].clamp_min(1e-8), axes[:, -STATE_SIZE:]
    axes = axes / variances**0.25 / variances.sqrt().mean().sqrt()
    padded = torch.nn.functional.pad(axes, (0, STATE_SIZE - axes.shape[1]))
    return {"mean": states.mean(0), "axes": padded}


def _write(file: Path, tensors: dict[str, Tensor]) -> None:
    with replacing(file) as stream:
        stream.write(save({name: t.contiguous().numpy() for name, t in tensors.items()}))
