"""How much a text sounds like a hoax, from the encoder's vector for each sentence."""

from collections.abc import Sequence

import numpy as np

from contrasta.document import Document
from contrasta.model.head import Doubles


def tone_vector(document: Document) -> Doubles:
    """The mean of the sentence vectors, each weighted by its length, followed by a constant 1."""
    lengths = np.array([sentence.end - sentence.start for sentence in document.sentences])
    mean = (np.array(document.vectors) * (lengths / lengths.sum())[:, None]).sum(axis=0)
    return np.append(mean, 1.0)


def tone_vectors(documents: Sequence[Document], width: int) -> Doubles:
    """A row for each, which is all zeros for one that the encoder has not read."""
    tones = np.zeros((len(documents), width))
    for row, document in enumerate(documents):
        if document.vectors:
            tones[row] = tone_vector(document)
    return tones
