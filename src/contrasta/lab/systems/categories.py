"""The share of an article's words in each category of a LIWC-format dictionary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from contrasta.errors import ContrastaError
from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.lab.systems.classifier import Classifier, Kind
from contrasta.lab.systems.dictionary import Dictionary
from contrasta.lab.systems.settings import Common
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model


@dataclass(frozen=True)
class Settings(Common):
    dictionary: str = ""
    classifier: Kind = "linear-svm"


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    if not settings.dictionary:
        raise ContrastaError("word-categories needs a LIWC-format file: give --dictionary FILE")
    dictionary = Dictionary.read(Path(settings.dictionary))
    dictionary.save(folder)
    texts, labels = texts_and_labels(examples)
    features = _features(tqdm(texts, "categories"), dictionary)
    Classifier.fit(settings.classifier, features, labels, settings.seed).save(folder)


def load(folder: Path, settings: Settings) -> Model:
    dictionary, classifier = Dictionary.load(folder), Classifier.load(folder)
    return text_model(settings, lambda texts: classifier.p_fake(_features(texts, dictionary)))


def _features(texts: Iterable[str], dictionary: Dictionary) -> Array:
    return np.array([dictionary.percentages(text) for text in texts])
