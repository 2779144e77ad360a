"""The two-layer pipeline of Bonet-Jover et al. (2021), as published."""

from collections.abc import Sequence
from pathlib import Path

from contrasta.lab.corpora import Example
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.pipeline.counts import CountJudge
from contrasta.lab.systems.pipeline.extractor import Extractor
from contrasta.lab.systems.pipeline.labeller import Labeller
from contrasta.lab.systems.pipeline.segmenter import Segmenter
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.lab.systems.pipeline.training import Training
from contrasta.phases import Model

__all__ = ["Settings", "load", "train"]


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    training = Training(examples, settings)
    for phase in training.segmenter, training.extractor, training.labeller:
        phase.save(folder)
    training.judge(settings).classifier.save(folder)


def load(folder: Path, settings: Settings) -> Model:
    labeller = Labeller.load(folder, settings)
    return Model(
        settings.language,
        CountJudge(Classifier.load(folder), labeller.target, settings.by_part),
        Segmenter.load(folder, settings),
        Extractor.load(folder, settings),
        labeller,
        settings.reads_matches,
    )
