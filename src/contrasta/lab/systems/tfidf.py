"""The baseline of Bonet-Jover et al.: TF-IDF of the article's words, into logistic regression."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from contrasta.lab.corpora import Example
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.settings import Common
from contrasta.lab.systems.terms import Vocabulary, words_of
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model

Settings = Common


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    words = [words_of(text) for text in tqdm(texts, "words")]
    vocabulary = Vocabulary.fit(words)
    vocabulary.save(folder)
    Classifier.fit("logistic", vocabulary.tfidf(words), labels).save(folder)


def load(folder: Path, settings: Settings) -> Model:
    words, classifier = Vocabulary.load(folder), Classifier.load(folder)
    return text_model(settings, lambda texts: classifier.p_fake(words.tfidf(map(words_of, texts))))
