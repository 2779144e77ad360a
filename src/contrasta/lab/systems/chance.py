"""The random baseline: it guesses, in the proportion of the training classes."""

import random
from collections.abc import Sequence
from pathlib import Path

from contrasta.lab.corpora import Example
from contrasta.lab.metrics import THRESHOLD
from contrasta.lab.systems.settings import Common
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model

Settings = Common

_FILE = "fake-share.json"


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    _, labels = texts_and_labels(examples)
    (folder / _FILE).write_text(str(labels.mean()))


def load(folder: Path, settings: Settings) -> Model:
    share = float((folder / _FILE).read_text())

    def guess(text: str) -> float:
        """Always the same for one text, and too close to the threshold to pass for a finding."""
        return THRESHOLD + (share - random.Random(f"{settings.seed} {text}").random()) / 10

    return text_model(settings, lambda texts: map(guess, texts))
