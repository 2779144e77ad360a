"""The pretrained encoder of the CiTIUS systems."""

import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import transformers
from pydantic import Field
from transformers import AutoConfig, AutoTokenizer

from contrasta.errors import ContrastaError
from contrasta.lab.metrics import Array
from contrasta.lab.systems.settings import Common
from contrasta.lab.systems.terms import masked

_log = logging.getLogger(__name__)

BETO = "dccuchile/bert-base-spanish-wwm-cased"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"


@dataclass(frozen=True)
class EncoderSettings(Common):
    encoder: str = ""
    """A model's name on the Hugging Face hub, or its folder. By default BETO, for Spanish."""
    max_tokens: Annotated[int, Field(ge=8, le=512)] = 512

    def __post_init__(self) -> None:
        name = self.encoder or (_spanish_encoder() if self.language == "es" else MULTILINGUAL_BERT)
        absolute = str(Path(name).resolve()) if Path(name).is_dir() else name
        object.__setattr__(self, "encoder", absolute)


@cache
def _spanish_encoder() -> str:
    try:
        AutoConfig.from_pretrained(BETO)
    except OSError:
        _log.warning("BETO cannot be downloaded, so the encoder is %s", MULTILINGUAL_BERT)
        return MULTILINGUAL_BERT
    return BETO


def open_encoder(kind: Any, name: str, **options: Any) -> tuple[Any, Any]:
    """A tokenizer, and a network of the `AutoModel` class `kind`."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        return AutoTokenizer.from_pretrained(name), kind.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ContrastaError(f"the encoder '{name}' cannot be loaded: {cause}") from error


def encode(texts: list[str], tokenizer: Any, bert: Any, max_tokens: int) -> list[Array]:
    """Token numbers and attention mask of the opening of each text."""
    limit = min(max_tokens, bert.config.max_position_embeddings)
    batch = tokenizer(list(map(masked, texts)), truncation=True, max_length=limit, padding=True)
    return [np.array(batch["input_ids"]), np.array(batch["attention_mask"])]
