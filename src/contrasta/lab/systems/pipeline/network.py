"""The network of section 4.4: embedding, convolution and LSTM, beside the span's other features."""

import torch
from torch import Tensor, nn

from contrasta.document import PartLabel, Question
from contrasta.lab.systems.neural import initialise
from contrasta.lab.systems.pipeline.settings import Settings

VOCABULARY = 1000
MAX_TOKENS = 100
EVIDENCE_SIZE = 6


class SpanNetwork(nn.Module):
    def __init__(self, settings: Settings, labels: int) -> None:
        super().__init__()
        self._reads_text = settings.labeller != "fact-checks"
        self._reads_matches = settings.reads_matches
        width = 0
        if self._reads_text:
            self.embedding = nn.Embedding(VOCABULARY + 1, settings.embedding)
            self.convolution = nn.Sequential(
                nn.Dropout(settings.dropout),
                nn.Conv1d(settings.embedding, settings.filters, settings.kernel),
                nn.ReLU(),
                nn.MaxPool1d(settings.pool, ceil_mode=True),
                nn.Dropout(settings.dropout),
            )
            self.lstm = nn.LSTM(settings.filters, settings.lstm, batch_first=True)
            self.dropout = nn.Dropout(settings.dropout)
            self.question = nn.Linear(len(Question), len(Question))
            self.part = nn.Linear(len(PartLabel), len(PartLabel))
            width += settings.lstm + len(Question) + len(PartLabel)
        if self._reads_matches:
            self.evidence = nn.Sequential(
                nn.Linear(EVIDENCE_SIZE, 8), nn.ReLU(), nn.Linear(8, 6), nn.ReLU()
            )
            width += 6
        self.output = nn.Linear(width, labels)
        initialise(self)

    def forward(self, tokens: Tensor, question: Tensor, part: Tensor, evidence: Tensor) -> Tensor:
        branches = []
        if self._reads_text:
            pooled = self.convolution(self.embedding(tokens).transpose(1, 2))
            states, _ = self.lstm(pooled.transpose(1, 2))
            branches += [self.dropout(states[:, -1]), self.question(question), self.part(part)]
        if self._reads_matches:
            branches.append(self.evidence(evidence))
        scores: Tensor = self.output(torch.cat(branches, dim=1))
        return scores
