"""From tagged and plain sentences to an exported encoder."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from contrasta.errors import ModelError
from contrasta.lab.encoder.examples import Targets, gold_targets, tokenise
from contrasta.lab.encoder.export import export
from contrasta.lab.encoder.fit import fit
from contrasta.lab.encoder.network import Recipe, Tagger
from contrasta.lab.encoder.slimming import WIDTH, slimmed
from contrasta.lab.encoder.teacher import Teacher
from contrasta.lab.flares import TaggedSentence
from contrasta.model.encoder import as_read
from contrasta.model.tagging import TAG_COUNT

TEACHER = Recipe("FacebookAI/xlm-roberta-large", 18, 5, 4e-5, batch_size=8, frozen_layers=4)
STUDENT = Recipe(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 6, 8, 4e-4, 24, dropout=0.0
)

_GOLD_REPEATS = 2

_log = logging.getLogger(__name__)


def train_encoder(
    tagged: Sequence[TaggedSentence],
    plain: Sequence[Sequence[str]],
    folder: Path,
    work: Path,
    student: Recipe = STUDENT,
    teacher: Recipe | None = TEACHER,
    seed: int = 0,
    slim_on: Sequence[str] = (),
) -> None:
    """Write an encoder to `folder`. A run that is repeated goes on from its checkpoints in `work`.

    `plain` holds the sentences of each unlabelled corpus, which the teacher labels. With no
    teacher, the student learns from `tagged` alone, and `plain` only shapes its vocabulary.
    Given sentences to `slim_on`, the student is then narrowed.
    """
    torch.manual_seed(seed)
    tagger = Tagger(student)
    if tagger.backbone.config.model_type != "bert":
        raise ModelError(f"{student.backbone} cannot be the student, which must be a BERT")
    texts = [as_read(sentence.text) for sentence in tagged]
    plain = [[as_read(sentence) for sentence in corpus] for corpus in plain]
    gold = [gold_targets(sentence) for sentence in tagged]
    lessons = list(zip(texts, gold, strict=True))
    if teacher:
        work = _workspace(work, teacher, seed, tagged)
        torch.manual_seed(seed)
        master = _trained(Tagger(teacher), lessons, teacher, work, seed)
        lessons = _distilled(Teacher(master, texts, work), lessons, plain)
    work = _workspace(work, student, seed, tagged, plain)
    _trained(tagger, lessons, student, work, seed)
    _correct_wording_prior(tagger, gold)
    if slim_on:
        checkpoint = _workspace(work, WIDTH, slim_on) / "checkpoint.safetensors"
        tagger = slimmed(tagger, list(map(as_read, slim_on)), student, checkpoint)
    export(tagger, [*texts, *(sentence for corpus in plain for sentence in corpus)], folder)


def _workspace(parent: Path, *inputs: object) -> Path:
    """A folder named after all that its checkpoints depend on, so that none is reused wrongly."""
    folder = parent / hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _trained(
    tagger: Tagger, lessons: Sequence[tuple[str, Targets]], recipe: Recipe, work: Path, seed: int
) -> Tagger:
    _log.info("Training %s on %d sentences", recipe.backbone, len(lessons))
    examples = [(tokenise(text, tagger.tokenizer), targets) for text, targets in lessons]
    fit(tagger, examples, recipe, work / "checkpoint.safetensors", seed)
    return tagger


def _distilled(
    teacher: Teacher, gold: Sequence[tuple[str, Targets]], plain: Sequence[Sequence[str]]
) -> list[tuple[str, Targets]]:
    """Gold labels with the teacher's states, and the teacher's labels on the plain sentences."""
    opinions = teacher.label([text for text, _ in gold])
    lessons = _GOLD_REPEATS * [
        (text, replace(targets, states=opinion.states))
        for (text, targets), opinion in zip(gold, opinions, strict=True)
    ]
    for corpus in plain:
        lessons += zip(corpus, teacher.label(corpus), strict=True)
    return lessons


def _correct_wording_prior(tagger: Tagger, gold: Sequence[Targets]) -> None:
    """Undo the imbalance of the wording classes, so that the rare ones are found."""
    seen = np.sum([targets.wording_weight @ targets.wording for targets in gold], axis=0)
    # A class that the corpus lacks is not rare but absent, and gets no help.
    shares = np.where(seen > 0, seen / seen.sum(), 1.0)
    with torch.no_grad():
        tagger.head.bias[TAG_COUNT:] -= torch.tensor(shares).log()
