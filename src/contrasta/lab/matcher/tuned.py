"""The matcher's network in torch, and its export."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel

from contrasta.lab.encoder.export import Graph
from contrasta.lab.encoder.network import Recipe, mixed_precision
from contrasta.lab.encoder.ranges import fix_ranges, sample_of
from contrasta.lab.encoder.vocabulary import prune
from contrasta.lab.systems.pretrained import open_encoder
from contrasta.matching.network import EDITS, MARKS, Tokens, alone, together
from contrasta.model.batching import stacked
from contrasta.model.encoder import INT8_GRAPH, TOKENIZER
from contrasta.model.tagging import Ints


class Batch(NamedTuple):
    ids: Ints
    marks: Ints
    lengths: Ints

    @classmethod
    def of(cls, inputs: Sequence[Tokens]) -> Self:
        padded = stacked([tokens.row for tokens in inputs])
        # Each new shape costs the processor's kernels a compilation.
        more = ((0, 0), (0, -padded["ids"].shape[1] % 8))
        return cls(np.pad(padded["ids"], more), np.pad(padded["marks"], more), padded["lengths"])


class Reading(NamedTuple):
    """Each token's state after each layer, its outputs, and which tokens are not padding."""

    states: list[Tensor]
    outputs: Tensor
    real: Tensor

    @property
    def means(self) -> Tensor:
        return self.mean_of(self.outputs)

    def mean_of(self, values: Tensor) -> Tensor:
        return (values * self.real[..., None]).sum(1) / self.real.sum(1, keepdim=True)


class Tuned(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        # On a processor, the plain attention trains a third faster than the fused one.
        tokenizer, self.backbone = open_encoder(
            AutoModel, recipe.backbone, attn_implementation="eager"
        )
        self.backbone.pooler = None
        del self.backbone.encoder.layer[recipe.layers :]
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.frozen = recipe.frozen_layers
        self.backbone.embeddings.requires_grad_(False)
        self.backbone.encoder.layer[: self.frozen].requires_grad_(False)
        width = self.backbone.config.hidden_size
        self.marks = nn.Embedding.from_pretrained(torch.zeros(MARKS, width), False, padding_idx=0)  # type: ignore[no-untyped-call]
        self.head = nn.Linear(width, EDITS.stop)

    def read(self, batch: Batch) -> Reading:
        """The marks join after the frozen layers."""
        ids, marks, lengths = map(torch.from_numpy, batch)
        real = torch.arange(ids.shape[1]) < lengths[:, None]
        mask = torch.where(real, 0.0, -1e4)[:, None, None]
        self.backbone.eval()
        with mixed_precision():
            x, states = self.backbone.embeddings(input_ids=ids), []
            for number, layer in enumerate(self.backbone.encoder.layer):
                x = layer(x + self.marks(marks) if number == self.frozen else x, mask)
                states.append(x.float())
        return Reading(states, self.head(states[-1]), real)


@torch.no_grad()
def export(network: Tuned, texts: Sequence[str], folder: Path) -> None:
    """Write the graph, and the tokenizer cut to the languages of `texts`."""
    tokenizer, kept = prune(network.tokenizer, [text.lower() for text in texts])
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    graph, layers = Graph(int8=True), network.backbone.encoder.layer
    x = graph.encoded(graph.embedded(network.backbone.embeddings, kept), layers[: network.frozen])
    x = graph.apply("Add", x, graph.apply("Gather", graph.constant(network.marks.weight), "marks"))
    x = graph.encoded(x, layers[network.frozen :])
    graph.save(folder / INT8_GRAPH, [graph.exact(x, network.head)], ["marks"])
    samples = sample_of(texts)
    singles = (alone(tokenizer, text) for text in samples[::2])
    pairs = map(partial(together, tokenizer), samples[::2], samples[1::2])
    fix_ranges(folder / INT8_GRAPH, [tokens.row for tokens in (*singles, *pairs)])
