"""Trains the network that ships: the teacher, narrowed, and taught to read as it did before."""

import random
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from contrasta.lab.encoder.fit import Step, divergence, optimise
from contrasta.lab.encoder.narrowing import Width, narrow
from contrasta.lab.matcher.drills import UNLABELLED, Drill, Drills, Task
from contrasta.lab.matcher.finetuning import SMOOTHING, TEACHER
from contrasta.lab.matcher.tuned import Tuned
from contrasta.matching.network import ACTS, EDITS, FORMS, VECTOR

STUDENT = replace(TEACHER, epochs=6, rate=2e-4)
WIDTH = Width(heads=8, units=512)

_SAMPLE = 25
"""Batches that narrowing goes by."""
_GUIDED_LAYERS = slice(2, None, 3)
_STATES, _VECTORS, _LABELS = 3.0, 4.0, 0.7
"""What each counts for, beside the teacher's probabilities."""
_divergence = partial(divergence, temperature=1.5)


def distil(teacher: Tuned, drills: Drills, checkpoint: Path) -> Tuned:
    """If `checkpoint` exists, go on from the epoch that it holds."""
    student, rng = deepcopy(teacher), random.Random(-1)
    epoch = partial(drills.epoch, student.tokenizer, STUDENT.batch_size)
    sample = rng.sample(epoch(rng), _SAMPLE)
    narrow(student.backbone.encoder.layer, WIDTH, partial(_read, student, sample))
    student.backbone.encoder.requires_grad_(True)

    def steps(rng: random.Random) -> list[Step]:
        return [partial(_loss, student, teacher, drill) for drill in epoch(rng)]

    optimise(student, steps, STUDENT, checkpoint)
    return student


def _read(network: Tuned, drills: list[Drill]) -> None:
    for drill in drills:
        network.read(drill.batch)


def _loss(student: Tuned, teacher: Tuned, drill: Drill) -> Tensor:
    with torch.no_grad():
        goal = teacher.read(drill.batch)
    own = student.read(drill.batch)
    distances = list(map(_distance, own.states[_GUIDED_LAYERS], goal.states[_GUIDED_LAYERS]))
    loss = _STATES * own.mean_of(torch.stack(distances).mean(0)).mean()
    means, wanted = own.means, goal.means
    if drill.task is Task.PAIRS:
        acts = torch.tensor(drill.acts)
        labels = functional.cross_entropy(
            means[:, ACTS],
            acts,
            ignore_index=UNLABELLED,
            reduction="none",
            label_smoothing=SMOOTHING,
        )
        # Where a label and the teacher disagree, the label is heeded.
        heeded = (acts == UNLABELLED) | (acts == wanted[:, ACTS].argmax(1))
        opinions = heeded * _divergence(means[:, ACTS], wanted[:, ACTS])[:, 0]
        return loss + (_LABELS * labels + opinions).mean()
    loss = loss + _VECTORS * _distance(means[:, VECTOR], wanted[:, VECTOR]).mean()
    if drill.task is Task.HEADLINES:
        edits = own.mean_of(_divergence(own.outputs[..., EDITS], goal.outputs[..., EDITS]))
        loss = loss + (_divergence(means[:, FORMS], wanted[:, FORMS]) + 2 * edits).mean()
    return loss


def _distance(own: Tensor, goal: Tensor) -> Tensor:
    return 1 - functional.cosine_similarity(own, goal, -1)[..., None]
