"""The pipeline's settings. The defaults are those of section 4 of the paper, and of its table 13
where section 4 gives none."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from contrasta.lab.systems.parsing import SpacySettings
from contrasta.lab.systems.settings import Count, Share

Optimiser = Literal["lbfgs", "l2sgd", "ap", "pa", "arow"]
Window = Annotated[int, Field(ge=0, le=3)]
Width = Annotated[int, Field(ge=1, le=50)]
LabellerKind = Literal["text", "fact-checks", "combined", "tfidf", "majority"]
ArticleClassifier = Literal["logistic", "tree", "svm", "bayes"]


@dataclass(frozen=True)
class Settings(SpacySettings):
    parts_optimiser: Optimiser = "lbfgs"
    parts_window: Window = 3
    spans_optimiser: Optimiser = "pa"
    spans_window: Window = 3
    iterations: Count = 50

    db: str = ""
    google: bool = False

    labeller: Literal[LabellerKind, "auto"] = "auto"
    """By default "combined" where there are fact-checks to search, and otherwise "text"."""
    target: Literal["veracity", "wording", "auto"] = "auto"
    """The span label to learn: by default veracity, unless the corpus leaves it all unknown."""
    embedding: Count = 32
    filters: Count = 64
    kernel: Width = 5
    pool: Width = 4
    lstm: Count = 70
    dropout: Share = 0.25
    epochs: Count = 30

    classifier: ArticleClassifier = "logistic"
    by_part: bool = True
    counts_from: Literal["predicted", "gold"] = "predicted"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.labeller == "auto":
            object.__setattr__(self, "labeller", "combined" if self.db or self.google else "text")

    @property
    def reads_matches(self) -> bool:
        return self.labeller in ("fact-checks", "combined")
