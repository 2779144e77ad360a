"""A pretrained encoder, cut to its first layers, with heads for span tags and wording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from contrasta.document import Wording
from contrasta.lab.encoder.examples import Tokens
from contrasta.lab.systems.pretrained import open_encoder
from contrasta.model.tagging import TAG_COUNT

STATE_SIZE = 256
"""Dimensions of the teacher's hidden states that the student learns to reproduce."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to build and train one network."""

    backbone: str
    layers: int
    epochs: int
    rate: float
    batch_size: int
    frozen_layers: int = 0
    dropout: float = 0.1


def mixed_precision() -> torch.autocast:
    """Sixteen-bit floats are four times as fast where the processor has them, else slower."""
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())


class Tagger(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        tokenizer, self.backbone = open_encoder(
            AutoModel,
            recipe.backbone,
            hidden_dropout_prob=recipe.dropout,
            attention_probs_dropout_prob=0.0,
        )
        self.backbone.pooler = None
        del self.backbone.encoder.layer[recipe.layers :]
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        # Frozen embeddings keep words that training never saw in step with those that it did.
        self.backbone.embeddings.requires_grad_(False)
        self.backbone.encoder.layer[: recipe.frozen_layers].requires_grad_(False)
        width = self.backbone.config.hidden_size
        self.head = nn.Linear(width, TAG_COUNT + len(Wording))
        self.imitation = nn.Linear(width, STATE_SIZE)

    def forward(self, batch: Sequence[Tokens]) -> Tensor:
        """The hidden state of every word in the batch, sentence after sentence."""
        rows = [torch.from_numpy(tokens.ids) for tokens in batch]
        ids = pad_sequence(rows, batch_first=True, padding_value=self.backbone.config.pad_token_id)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        with mixed_precision():
            states: Tensor = self.backbone(input_ids=ids, attention_mask=mask).last_hidden_state
        firsts = np.concatenate([row * ids.shape[1] + t.firsts for row, t in enumerate(batch)])
        return states.flatten(0, 1)[torch.from_numpy(firsts)].float()

    def read(self, sentences: Sequence[Tokens]) -> list[Tensor]:
        """The word states of each sentence, computed in batches of similar length."""
        self.eval()
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index].ids))
        found: dict[int, Tensor] = {}
        for start in range(0, len(order), 32):
            chosen = order[start : start + 32]
            batch = [sentences[index] for index in chosen]
            with torch.no_grad():
                states = self(batch).split([len(tokens.firsts) for tokens in batch])
            found.update(zip(chosen, states, strict=True))
        return [found[index] for index in range(len(sentences))]
