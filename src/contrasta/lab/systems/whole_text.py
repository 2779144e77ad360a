"""What the systems that classify an article as a whole have in common."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from contrasta.document import Document, Message, Reason, Verdict
from contrasta.lab.corpora import Example
from contrasta.lab.metrics import Array
from contrasta.lab.systems.settings import Common
from contrasta.phases import Model
from contrasta.veracity.scale import verdict_of


def texts_and_labels(examples: Sequence[Example]) -> tuple[list[str], Array]:
    """The articles that have a label, and 1 for each fake."""
    labelled = [example for example in examples if example.fake is not None]
    return [e.text for e in labelled], np.array([e.fake for e in labelled], dtype=np.int64)


def bare_verdict(p_fake: float) -> Verdict:
    """The papers' systems give no reasons, and a report says so."""
    return verdict_of(float(p_fake), [Reason(Message("research_system"))])


def text_model(settings: Common, p_fake: Callable[[list[str]], Iterable[float]]) -> Model:
    def judge(documents: Sequence[Document]) -> list[Verdict]:
        texts = [document.text for document in documents]
        return [bare_verdict(p) for p in p_fake(texts)] if texts else []

    return Model(settings.language, judge)
