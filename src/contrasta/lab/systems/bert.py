"""The fine-tuned system of CiTIUS: a dense layer on BERT, trained on 80% and checked on 20%."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from contrasta.lab.corpora import Example
from contrasta.lab.systems.neural import Schedule, fit, half_precision, probabilities
from contrasta.lab.systems.pretrained import EncoderSettings, encode, open_encoder
from contrasta.lab.systems.settings import Count, Rate
from contrasta.lab.systems.whole_text import text_model, texts_and_labels
from contrasta.phases import Model


@dataclass(frozen=True)
class Settings(EncoderSettings):
    epochs: Count = 3
    batch_size: Count = 8
    rate: Rate = 3e-5
    freeze_embeddings: bool = True


class _Network(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        with half_precision():
            scores: Tensor = self.bert(input_ids=ids, attention_mask=mask).logits
        return scores


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    texts, labels = texts_and_labels(examples)
    torch.manual_seed(settings.seed)
    tokenizer, bert = open_encoder(
        AutoModelForSequenceClassification,
        settings.encoder,
        num_labels=2,
        ignore_mismatched_sizes=True,
    )
    bert.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    schedule = Schedule(settings.epochs, settings.batch_size, settings.rate, 0.2, decay=True)
    fit(_Network(bert), encode(texts, tokenizer, bert, settings.max_tokens), labels, schedule)
    tokenizer.save_pretrained(folder)
    bert.save_pretrained(folder)


def load(folder: Path, settings: Settings) -> Model:
    tokenizer, bert = open_encoder(AutoModelForSequenceClassification, str(folder))
    network = _Network(bert)

    def p_fake(text: str) -> float:
        """One at a time: in sixteen bits, padding to a neighbour's length would move the score."""
        return float(
            probabilities(network, encode([text], tokenizer, bert, settings.max_tokens))[0, 1]
        )

    return text_model(settings, lambda texts: map(p_fake, texts))
