"""The rival's two models, used as their own pages show."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

EMBEDDER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
INFERENCE = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
CANDIDATES = 5


class Models:
    def __init__(self, bfloat16: bool = False) -> None:
        transformers.logging.disable_progress_bar()
        self._precision = torch.autocast("cpu", torch.bfloat16, enabled=bfloat16)
        self._settings = {"device": "cpu", "model_kwargs": {"dtype": torch.float32}}

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        with self._precision:
            return self._embedder.encode(list(texts), normalize_embeddings=True)

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each text and claim, the probability that the text entails the claim."""
        with self._precision:
            logits = self._judge.predict(list(pairs), batch_size=16, convert_to_tensor=True)
        return logits.float().softmax(1)[:, self._judge.config.label2id["entailment"]].numpy()

    @cached_property
    def _embedder(self) -> SentenceTransformer:
        return SentenceTransformer(EMBEDDER, **self._settings)

    @cached_property
    def _judge(self) -> CrossEncoder:
        return CrossEncoder(INFERENCE, max_length=512, **self._settings)


def nearest(vector: np.ndarray, index: np.ndarray) -> list[tuple[int, float]]:
    """The best rows of the index, each with its cosine."""
    cosines = index @ vector
    best = np.argpartition(-cosines, CANDIDATES)[:CANDIDATES]
    return sorted(zip(best.tolist(), cosines[best].tolist(), strict=True), key=lambda hit: -hit[1])
