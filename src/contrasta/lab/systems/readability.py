"""The readability system of Pérez-Rosas et al. (2018): ten measures into a linear SVM."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from typing import Self

import numpy as np
from tqdm import tqdm

from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.settings import Common
from contrasta.lab.systems.terms import words_of
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model
from contrasta.text.sentences import sentences_of

Settings = Common

# A syllable has one strong or stressed vowel, with any weak ones beside it, or only weak ones.
_NUCLEUS = re.compile(r"[iuü]*[aeoáéóàèòâêôãõäö][iuü]*|[íú]|[iuü]+")


def syllables(word: str) -> int:
    """By the rules of Spanish, which are an estimate in other languages."""
    return max(len(_NUCLEUS.findall(word)), 1)


@dataclass(frozen=True, slots=True)
class Measures:
    characters: int
    syllables: int
    words: int
    word_types: int
    long_words: int
    complex_words: int
    sentences: int
    paragraphs: int

    @classmethod
    def of(cls, text: str) -> Self:
        words, sentences = words_of(text), sentences_of(text)
        sizes = [syllables(word) for word in words]
        return cls(
            characters=sum(map(len, words)),
            syllables=sum(sizes),
            words=max(len(words), 1),
            word_types=len(set(words)),
            long_words=sum(len(word) > 6 for word in words),
            complex_words=sum(size > 2 for size in sizes),
            sentences=max(len(sentences), 1),
            paragraphs=sentences[-1].paragraph + 1 if sentences else 1,
        )

    def scores(self) -> dict[str, float]:
        """Ten readability formulas."""
        length, weight = self.words / self.sentences, self.syllables / self.words
        letters, hard = self.characters / self.words, self.complex_words / self.words
        return {
            "flesch_kincaid": 0.39 * length + 11.8 * weight - 15.59,
            "flesch": 206.835 - 1.015 * length - 84.6 * weight,
            "gunning_fog": 0.4 * (length + 100 * hard),
            "ari": 4.71 * letters + 0.5 * length - 21.43,
            "coleman_liau": 5.88 * letters - 29.6 / length - 15.8,
            "smog": 1.043 * sqrt(30 * self.complex_words / self.sentences) + 3.1291,
            "lix": length + 100 * self.long_words / self.words,
            "rix": self.long_words / self.sentences,
            "strain": 0.3 * self.syllables / self.sentences,
            "szigriszt": 206.835 - length - 62.3 * weight,
        }


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    Classifier.fit("linear-svm", _features(tqdm(texts, "readability")), labels).save(folder)


def load(folder: Path, settings: Settings) -> Model:
    classifier = Classifier.load(folder)
    return text_model(settings, lambda texts: classifier.p_fake(_features(texts)))


def _features(texts: Iterable[str]) -> Array:
    rows = []
    for m in map(Measures.of, texts):
        sizes = (m.characters, m.complex_words, m.long_words, m.syllables, m.word_types)
        scores = map(m.scores().get, ("flesch_kincaid", "flesch", "gunning_fog", "ari"))
        rows.append([*sizes, m.paragraphs, *scores])
    return np.array(rows)
