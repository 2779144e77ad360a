"""Fine-tunes the matcher's network on all of its tasks at once, and exports it."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from contrasta.lab.encoder.export import Graph
from contrasta.lab.encoder.fit import Step, optimise
from contrasta.lab.encoder.network import Recipe, mixed_precision
from contrasta.lab.encoder.ranges import fix_ranges, sample_of
from contrasta.lab.encoder.vocabulary import prune
from contrasta.lab.matcher.labelled import Headline, Pair
from contrasta.lab.matcher.lessons import Lessons
from contrasta.lab.systems.pretrained import open_encoder
from contrasta.matching.network import (
    ACTS,
    DIMENSIONS,
    EDITS,
    FORMS,
    MARKS,
    VECTOR,
    Tokens,
    alone,
    together,
)
from contrasta.model.encoder import INT8_GRAPH, TOKENIZER

RECIPE = Recipe(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    layers=12,
    epochs=5,
    rate=1e-4,
    batch_size=32,
    frozen_layers=4,
    dropout=0.0,
)

_T = TypeVar("_T")
_SHARPNESS = 20.0
_BANK = 2048
"""Vectors of recent claims, which a text must be told from besides those of its batch."""
_SMOOTHING = 0.03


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
        self.bank = torch.zeros(0, DIMENSIONS)
        self.banked: list[str] = []

    def states(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """Each token's state, and each row's mean. The marks join after the frozen layers."""
        ids, marks = (
            pad_sequence([torch.from_numpy(getattr(t, name)) for t in batch], batch_first=True)
            for name in ("ids", "marks")
        )
        # Each new shape costs the processor's kernels a compilation.
        ids, marks = (functional.pad(rows, (0, -ids.shape[1] % 8)) for rows in (ids, marks))
        real = torch.arange(ids.shape[1]) < torch.tensor([len(t.ids) for t in batch])[:, None]
        mask = torch.where(real, 0.0, -1e4)[:, None, None]
        self.backbone.eval()
        with mixed_precision():
            x = self.backbone.embeddings(input_ids=ids)
            for number, layer in enumerate(self.backbone.encoder.layer):
                x = layer(x + self.marks(marks) if number == self.frozen else x, mask)
        return x.float(), (x.float() * real[..., None]).sum(1) / real.sum(1, keepdim=True)

    def means(self, texts: Sequence[str]) -> Tensor:
        """In two runs of like length, which saves padding."""
        tokens = [alone(self.tokenizer, text) for text in texts]
        order = torch.tensor([len(t.ids) for t in tokens]).argsort()
        runs = (self.states([tokens[i] for i in run])[1] for run in torch.split(order, 24))
        return torch.cat(list(runs))[order.argsort()]

    @torch.no_grad()
    def start_vectors(self, texts: Sequence[str]) -> None:
        """They start as the principal components of the pretrained network's."""
        means = self.means(texts)
        axes = torch.linalg.svd(means - means.mean(0))[2][:DIMENSIONS]
        self.head.weight[VECTOR], self.head.bias[VECTOR] = axes, -axes @ means.mean(0)

    def pair_loss(self, batch: Sequence[Pair]) -> Tensor:
        _, means = self.states([together(self.tokenizer, p.claim, p.text) for p in batch])
        acts = torch.tensor([pair.act for pair in batch])
        return functional.cross_entropy(self.head(means)[:, ACTS], acts, label_smoothing=_SMOOTHING)

    def like_loss(self, batch: Sequence[tuple[str, str, str]]) -> Tensor:
        claims, texts, misses = map(list, zip(*batch, strict=True))
        vectors = functional.normalize(
            self.head(self.means([*claims, *texts, *filter(None, misses)]))[:, VECTOR]
        )
        own, others = vectors[: len(claims)], vectors[len(claims) :]
        twins = torch.tensor([[a == b for b in (*claims, *self.banked)] for a in claims])
        twins.fill_diagonal_(False)
        to_claims = (others[: len(claims)] @ torch.cat([own, self.bank]).T).masked_fill(twins, -1)
        to_texts = (own @ others.T).masked_fill(
            functional.pad(twins[:, : len(claims)], (0, len(others) - len(claims))), -1
        )
        self.bank = torch.cat([self.bank, own.detach()])[-_BANK:]
        self.banked = [*self.banked, *claims][-_BANK:]
        right = torch.arange(len(claims))
        return (
            sum(
                (functional.cross_entropy(_SHARPNESS * s, right) for s in (to_claims, to_texts)),
                torch.zeros(()),
            )
            / 2
        )

    def wording_loss(self, batch: Sequence[Headline]) -> Tensor:
        tokens = [alone(self.tokenizer, headline.words) for headline in batch]
        states, means = self.states(tokens)
        forms = torch.tensor([headline.form for headline in batch])
        loss = functional.cross_entropy(
            self.head(means)[:, FORMS], forms, label_smoothing=_SMOOTHING
        )
        words = [
            (row, first, edit)
            for row, (read, headline) in enumerate(zip(tokens, batch, strict=True))
            for first, edit in zip(read.firsts.tolist(), headline.edits, strict=False)
        ]
        if not words:
            return loss
        rows, firsts, edits = torch.tensor(words).T
        return loss / 2 + 2 * functional.cross_entropy(
            self.head(states[rows, firsts])[:, EDITS], edits
        )


def train(lessons: Lessons, checkpoint: Path, recipe: Recipe = RECIPE) -> Tuned:
    """If `checkpoint` exists, go on from the epoch that it holds."""
    torch.manual_seed(0)
    network = Tuned(recipe)
    if not checkpoint.exists():
        network.start_vectors(random.Random(0).sample(lessons.claims, 1500))

    def steps(rng: random.Random) -> list[Step]:
        def of(
            loss: Callable[[Sequence[_T]], Tensor], items: list[_T], size: Callable[[_T], float]
        ) -> Iterator[Step]:
            items.sort(key=lambda item: size(item) * rng.uniform(0.85, 1.15))
            starts = range(0, len(items), recipe.batch_size)
            return (partial(loss, items[at : at + recipe.batch_size]) for at in starts)

        return [
            *of(network.pair_loss, lessons.pairs(rng), lambda p: len(p.claim) + len(p.text)),
            *of(network.like_loss, lessons.likes(rng), lambda _: 1),
            *of(network.wording_loss, lessons.wordings(rng), lambda h: len(h.words)),
        ]

    optimise(network, steps, recipe, checkpoint)
    return network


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
