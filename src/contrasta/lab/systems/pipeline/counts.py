"""Phase 5: the verdict, from how many spans of each question and label each part has."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from contrasta.document import Document, PartLabel, Question, Verdict
from contrasta.lab.metrics import Array
from contrasta.lab.scoring import SPAN_LABELS
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.lab.systems.whole_text import bare_verdict


def span_counts(
    document: Document, target: str = "veracity", by_part: bool = True
) -> dict[str, int]:
    """The 90 counts, named as in the paper (LEAD_WHAT_TRUE), or the 18 that ignore the part."""
    first = 0 if by_part else 1
    found = Counter((s.part, s.label, getattr(s, target))[first:] for s in document.spans)
    kinds: tuple[Iterable[str], ...] = (PartLabel, Question, SPAN_LABELS[target])
    return {"_".join(key).upper(): found[key] for key in product(*kinds[first:])}


@dataclass(frozen=True)
class CountJudge:
    classifier: Classifier
    target: str
    by_part: bool

    @classmethod
    def fit(
        cls, documents: Sequence[Document], fake: Array, target: str, settings: Settings
    ) -> Self:
        features = _features(documents, target, settings.by_part)
        classifier = Classifier.fit(settings.classifier, features, fake, settings.seed)
        return cls(classifier, target, settings.by_part)

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        if not documents:
            return []
        p_fake = self.classifier.p_fake(_features(documents, self.target, self.by_part))
        return [bare_verdict(p) for p in p_fake.tolist()]


def _features(documents: Sequence[Document], target: str, by_part: bool) -> Array:
    return np.array([list(span_counts(d, target, by_part).values()) for d in documents], float)
