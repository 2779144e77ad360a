"""A classifier of whole texts, with a head for each mode."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from contrasta.model.head import Bags, Doubles, Head


@dataclass(frozen=True, slots=True)
class Classifier:
    full: Head
    """It reads the words and the tone."""
    quick: Head
    """It reads the words alone."""

    @classmethod
    def load(cls, folder: Path, name: str) -> Self | None:
        """None if the model has no such classifier."""
        full, quick = _files(folder, name)
        return cls(Head.load(full), Head.load(quick)) if full.is_file() else None

    def save(self, folder: Path, name: str) -> None:
        for head, file in zip((self.full, self.quick), _files(folder, name), strict=True):
            head.save(file)

    @property
    def width(self) -> int:
        """That of a tone vector."""
        return len(self.full.dense) + 1

    def __call__(self, bags: Bags, tones: Doubles) -> Doubles:
        """A row of logits for each text, given its `tone_vectors`."""
        heard = tones[:, -1] > 0
        if not heard.any():
            return self.quick(bags)
        logits = self.full(bags, tones[:, :-1])
        if not heard.all():
            logits[~heard] = self.quick(bags)[~heard]
        return logits


def _files(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / f"{name}.safetensors", folder / f"{name}-quick.safetensors"
