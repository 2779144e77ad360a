"""What a phase is, and the set of phases that a model folder provides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from contrasta.document import Document, Verdict


class Phase(Protocol):
    """Returns a fuller copy of each document. A document's result never depends on the others."""

    def __call__(self, documents: Sequence[Document], /) -> list[Document]: ...


class Judge(Protocol):
    """Phase 5: a verdict for each document."""

    def __call__(self, documents: Sequence[Document], /) -> list[Verdict]: ...


@dataclass(frozen=True, slots=True)
class Model:
    """A trained system. One that classifies whole texts has a judge and nothing else."""

    language: str
    judge: Judge
    segmenter: Phase | None = None
    """Phase 1: parts and quotes."""
    extractor: Phase | None = None
    """Phase 2: 5W1H spans."""
    labeller: Phase | None = None
    """Phase 4: span labels, where the extractor does not give them."""
    reads_matches: bool = False
    """Whether the judge was trained on phase 3's matches, which are then not weighed again."""
    claim_finder: Phase | None = None
    """The claims worth checking. Without it, they are guessed from the spans."""
