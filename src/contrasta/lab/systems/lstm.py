"""The network of Rashkin et al. (2017), with the sizes that Bonet-Jover et al. give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_model
from torch import Tensor, nn

from contrasta.errors import InputError
from contrasta.lab.corpora import Example
from contrasta.lab.systems.neural import Schedule, fit, initialise, probabilities, save_weights
from contrasta.lab.systems.settings import Common, Count
from contrasta.lab.systems.terms import Vocabulary, words_of
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model

_FILE = "network.safetensors"


@dataclass(frozen=True)
class Settings(Common):
    vectors: str = ""
    """A text file of GloVe or fastText vectors to start from, of size `embedding`."""
    embedding: Count = 100
    hidden: Count = 300
    vocabulary: Count = 20_000
    max_tokens: Count = 200
    epochs: Count = 10
    batch_size: Count = 64


class _Network(nn.Module):
    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words + 1, settings.embedding)
        self.lstm = nn.LSTM(settings.embedding, settings.hidden, batch_first=True)
        self.output = nn.Linear(settings.hidden, 2)
        initialise(self)

    def forward(self, words: Tensor) -> Tensor:
        states, _ = self.lstm(self.embedding(words))
        scores: Tensor = self.output(states[:, -1])
        return scores


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    words = [words_of(text) for text in texts]
    vocabulary = Vocabulary.fit(words, size=settings.vocabulary)
    torch.manual_seed(settings.seed)
    network = _Network(len(vocabulary), settings)
    if settings.vectors:
        _copy_vectors(Path(settings.vectors), vocabulary, network.embedding.weight.detach())
    inputs = [vocabulary.sequences(words, settings.max_tokens)]
    fit(network, inputs, labels, Schedule(settings.epochs, settings.batch_size))
    vocabulary.save(folder)
    save_weights(network, folder / _FILE)


def load(folder: Path, settings: Settings) -> Model:
    vocabulary = Vocabulary.load(folder)
    network = _Network(len(vocabulary), settings)
    load_model(network, folder / _FILE)

    def p_fake(text: str) -> float:
        words = vocabulary.sequences([words_of(text)], settings.max_tokens)
        return float(probabilities(network, [words])[0, 1])

    return text_model(settings, lambda texts: map(p_fake, texts))


def _copy_vectors(path: Path, vocabulary: Vocabulary, weights: Tensor) -> None:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            word, _, values = line.partition(" ")
            # fastText's first line gives the table's size.
            if word not in vocabulary.index or word.isdecimal():
                continue
            try:
                vector = torch.tensor([float(value) for value in values.split()])
                weights[vocabulary.index[word] + 1] = vector.reshape(weights.shape[1])
            except (ValueError, RuntimeError) as error:
                raise InputError(
                    f"{path}, line {number}: expected a word and {weights.shape[1]} numbers; "
                    "for vectors of another size, give --set embedding=SIZE"
                ) from error
