"""The Naive Bayes system of CiTIUS, on n-grams of words and punctuation marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.settings import Common, Count
from contrasta.lab.systems.terms import Vocabulary, ngrams, tokens_of
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model


@dataclass(frozen=True)
class Settings(Common):
    ngrams: Count = 2
    min_texts: Count = 2
    """An n-gram found in fewer training texts is left out."""


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    terms = [_terms(text, settings) for text in tqdm(texts, "n-grams")]
    vocabulary = Vocabulary.fit(terms, min_texts=settings.min_texts)
    vocabulary.save(folder)
    Classifier.fit("bayes", vocabulary.counts(terms), labels).save(folder)


def load(folder: Path, settings: Settings) -> Model:
    vocabulary, classifier = Vocabulary.load(folder), Classifier.load(folder)

    def p_fake(texts: list[str]) -> Array:
        return classifier.p_fake(vocabulary.counts(_terms(text, settings) for text in texts))

    return text_model(settings, p_fake)


def _terms(text: str, settings: Settings) -> list[str]:
    """Each n-gram counts once per text, so that one repeated word cannot decide."""
    return list(dict.fromkeys(ngrams(tokens_of(text), settings.ngrams)))
