"""Fine-tunes the matcher's teacher on all of its tasks at once."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from contrasta.lab.encoder.fit import Step, like_sized, optimise
from contrasta.lab.encoder.network import Recipe
from contrasta.lab.matcher.labelled import Headline, Pair
from contrasta.lab.matcher.lessons import Lessons
from contrasta.lab.matcher.tuned import Batch, Tuned
from contrasta.matching.network import ACTS, DIMENSIONS, EDITS, FORMS, VECTOR, alone, together

TEACHER = Recipe(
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
SMOOTHING = 0.03


class Teacher(Tuned):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._bank = torch.zeros(0, DIMENSIONS)
        self._banked = torch.zeros(0, dtype=torch.int64)

    def _means(self, texts: Sequence[str]) -> Tensor:
        """Of each text's last states. They are read in runs of like length, which saves padding."""
        tokens = [alone(self.tokenizer, text) for text in texts]
        order = torch.tensor([len(own.ids) for own in tokens]).argsort()
        runs = (self.read(Batch.of([tokens[n] for n in run])) for run in torch.split(order, 24))
        return torch.cat([run.mean_of(run.states[-1]) for run in runs])[order.argsort()]

    @torch.no_grad()
    def start_vectors(self, texts: Sequence[str]) -> None:
        """They start as the principal components of the pretrained network's."""
        means = self._means(texts)
        axes = torch.linalg.svd(means - means.mean(0))[2][:DIMENSIONS]
        self.head.weight[VECTOR], self.head.bias[VECTOR] = axes, -axes @ means.mean(0)

    def pair_loss(self, pairs: Sequence[Pair]) -> Tensor:
        reading = self.read(Batch.of([together(self.tokenizer, p.claim, p.text) for p in pairs]))
        acts = torch.tensor([pair.act for pair in pairs])
        return functional.cross_entropy(reading.means[:, ACTS], acts, label_smoothing=SMOOTHING)

    def like_loss(self, likes: Sequence[tuple[str, str, str]]) -> Tensor:
        claims, texts, misses = zip(*likes, strict=True)
        means = self.head(self._means([*claims, *texts, *filter(None, misses)]))
        vectors, count = functional.normalize(means[:, VECTOR]), len(claims)
        own, others = vectors[:count], vectors[count:]
        keys = torch.tensor(list(map(hash, claims)))
        twins = (keys[:, None] == torch.cat([keys, self._banked])).fill_diagonal_(False)
        to_claims = (others[:count] @ torch.cat([own, self._bank]).T).masked_fill(twins, -1)
        to_texts = (own @ others.T).masked_fill(
            functional.pad(twins[:, :count], (0, len(others) - count)), -1
        )
        self._bank = torch.cat([self._bank, own.detach()])[-_BANK:]
        self._banked = torch.cat([self._banked, keys])[-_BANK:]
        loss = partial(functional.cross_entropy, target=torch.tensor(range(count)))
        return (loss(_SHARPNESS * to_claims) + loss(_SHARPNESS * to_texts)) / 2

    def wording_loss(self, headlines: Sequence[Headline]) -> Tensor:
        tokens = [alone(self.tokenizer, headline.words) for headline in headlines]
        reading = self.read(Batch.of(tokens))
        forms = torch.tensor([headline.form for headline in headlines])
        loss = functional.cross_entropy(reading.means[:, FORMS], forms, label_smoothing=SMOOTHING)
        words = [
            (row, first, edit)
            for row, (read, headline) in enumerate(zip(tokens, headlines, strict=True))
            for first, edit in zip(read.firsts.tolist(), headline.edits, strict=False)
        ]
        if not words:
            return loss
        rows, firsts, edits = torch.tensor(words).T
        return loss / 2 + 2 * functional.cross_entropy(reading.outputs[rows, firsts, EDITS], edits)


def train(lessons: Lessons, checkpoint: Path, recipe: Recipe = TEACHER) -> Teacher:
    """If `checkpoint` exists, go on from the epoch that it holds."""
    torch.manual_seed(0)
    teacher = Teacher(recipe)
    if not checkpoint.exists():
        teacher.start_vectors(random.Random(0).sample(lessons.claims, 1500))

    def steps(rng: random.Random) -> list[Step]:
        def of(
            loss: Callable[[Sequence[_T]], Tensor], items: list[_T], size: Callable[[_T], int]
        ) -> Iterator[Step]:
            return (partial(loss, own) for own in like_sized(items, size, recipe.batch_size, rng))

        return [
            *of(teacher.pair_loss, lessons.pairs(rng), lambda p: len(p.claim) + len(p.text)),
            *of(teacher.like_loss, lessons.likes(rng), lambda _: 1),
            *of(teacher.wording_loss, lessons.wordings(rng), lambda h: len(h.words)),
        ]

    optimise(teacher, steps, recipe, checkpoint)
    return teacher
