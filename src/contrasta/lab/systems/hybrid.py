"""The hybrid system of CiTIUS: similarity decides, but for borderline cases, where cues do.

The paper names the cues and gives neither the rule nor the margin. Here the rule is a logistic
regression, and the margin is the one that scores best on held-out training articles.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from contrasta.lab.corpora import Example, read_text
from contrasta.lab.metrics import THRESHOLD, Array, macro_f1, verdict_confusions
from contrasta.lab.systems.classifier import Classifier, held_out
from contrasta.lab.systems.pretrained import EncoderSettings
from contrasta.lab.systems.similarity import embed, fit_direction
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model
from contrasta.text.folding import fold
from contrasta.text.sentences import sentences_of

_CUES = "cues.safetensors"
_RULE = "rule.json"
_PHRASES = (
    *("5g", "microchip", "plandemia", "nuevo orden mundial", "chemtrails", "illuminati"),
    *("dioxido de cloro", "cura el cancer", "cura milagrosa", "remedio casero", "bill gates"),
    *("no quieren que sepas", "los medios ocultan", "antes de que lo borren", "maxima difusion"),
    *("comparte", "difunde", "pasalo", "reenvia"),
)


@dataclass(frozen=True)
class Settings(EncoderSettings):
    phrases: str = ""
    """A file of known hoax phrases, one a line, in place of the Spanish ones built in."""


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    lines = read_text(Path(settings.phrases)).splitlines() if settings.phrases else _PHRASES
    phrases = [_spaced(line) for line in lines if line.strip()]
    similarity, log_odds = fit_direction(embed(tqdm(texts, "embedding"), settings), labels)
    cues = _cues(texts, phrases)
    first = expit(log_odds)
    second = held_out(LogisticRegression(), cues, labels, "predict_proba")[:, 1]
    margins = [0.0, *np.quantile(abs(first - THRESHOLD), np.linspace(0.05, 0.5, 10))]
    margin = max(
        margins,
        key=lambda m: float(macro_f1(verdict_confusions(labels, decide(first, second, m)).sum(0))),
    )
    similarity.save(folder)
    Classifier.fit("logistic", cues, labels).save(folder, _CUES)
    (folder / _RULE).write_text(json.dumps({"margin": margin, "phrases": phrases}))


def load(folder: Path, settings: Settings) -> Model:
    similarity, by_cues = Classifier.load(folder), Classifier.load(folder, _CUES)
    rule = json.loads((folder / _RULE).read_bytes())

    def p_fake(texts: list[str]) -> Array:
        first = similarity.p_fake(embed(texts, settings))
        return decide(first, by_cues.p_fake(_cues(texts, rule["phrases"])), rule["margin"])

    return text_model(settings, p_fake)


def decide(by_similarity: Array, by_cues: Array, margin: float) -> Array:
    return np.where(abs(by_similarity - THRESHOLD) < margin, by_cues, by_similarity)


def _cues(texts: list[str], phrases: list[str]) -> Array:
    """Each text's length, whether a sentence is in capitals, and whether it has a hoax phrase."""
    rows = []
    for text in texts:
        sentences = (sentence.of(text) for sentence in sentences_of(text))
        shouts = any(sentence.isupper() and len(sentence.split()) > 2 for sentence in sentences)
        words = _spaced(text)
        rows.append([np.log1p(len(text.split())), shouts, any(p in words for p in phrases)])
    return np.array(rows)


def _spaced(text: str) -> str:
    """Folded words with a space on each side, so that a phrase matches only whole words."""
    return re.sub(r"\W+", " ", f" {fold(text)} ")
