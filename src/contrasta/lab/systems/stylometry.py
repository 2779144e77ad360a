"""The style model of Potthast et al. (2018): n-grams, readability and layout into a forest."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize
from tqdm import tqdm

from contrasta.document import Article, Document
from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.dictionary import Dictionary
from contrasta.lab.systems.parsing import SpacySettings, parse
from contrasta.lab.systems.readability import Measures
from contrasta.lab.systems.terms import Vocabulary, masked, ngrams
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model
from contrasta.structure.quotes import find_quotes
from contrasta.text.folding import LINK
from contrasta.text.sentences import sentences_of

_LONGEST = 3
_MIN_SHARE = 0.1
"""An n-gram found in a smaller share of the training articles is left out."""


@dataclass(frozen=True)
class Settings(SpacySettings):
    dictionary: str = ""
    """A LIWC-format file, in place of the General Inquirer's English word lists."""


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    given = settings.dictionary
    dictionary = Dictionary.read(Path(given)) if given else Dictionary({}, {})
    terms = [_terms(text, settings) for text in tqdm(texts, "parsing")]
    vocabulary = Vocabulary.fit(terms, min_texts=_MIN_SHARE * len(texts))
    features = _features(texts, terms, vocabulary, dictionary)
    for piece in vocabulary, dictionary, Classifier.fit("forest", features, labels, settings.seed):
        piece.save(folder)


def load(folder: Path, settings: Settings) -> Model:
    vocabulary, dictionary = Vocabulary.load(folder), Dictionary.load(folder)
    classifier = Classifier.load(folder)

    def p_fake(texts: list[str]) -> Array:
        terms = [_terms(text, settings) for text in texts]
        return classifier.p_fake(_features(texts, terms, vocabulary, dictionary))

    return text_model(settings, p_fake)


def _terms(text: str, settings: Settings) -> list[str]:
    """N-grams of characters, of stop words and of parts of speech."""
    text = masked(text)
    document = Document(Article(text), text, sentences_of(text))
    tokens = [token for sentence in parse(document, settings) for token in sentence]
    return [
        *ngrams(text, _LONGEST, "c:"),
        *ngrams([token.text.lower() for token in tokens if token.is_stop], _LONGEST, "s:"),
        *ngrams([token.pos for token in tokens], _LONGEST, "p:"),
    ]


def _features(
    texts: list[str], terms: list[list[str]], vocabulary: Vocabulary, dictionary: Dictionary
) -> Array:
    rates = normalize(vocabulary.counts(terms), "l1").toarray()
    return np.hstack([rates, [[*_layout(text), *dictionary.percentages(text)] for text in texts]])


def _layout(text: str) -> list[float]:
    measures = Measures.of(text)
    quoted = sum(len(quote.of(text).split()) for quote in find_quotes(text, sentences_of(text)))
    return [
        *measures.scores().values(),
        quoted / measures.words,
        len(LINK.findall(text)) / measures.words,
        measures.paragraphs,
        measures.words / measures.paragraphs,
    ]
