"""How much a text sounds like a hoax, from the encoder's vector for each sentence."""

import numpy as np
from numpy.typing import NDArray

from contrasta.document import Document


def tone_vector(document: Document) -> NDArray[np.float64]:
    """The mean of the sentence vectors, each weighted by its length, followed by a constant 1."""
    return np.asarray(_shares(document).sum(axis=0))


def tone_pulls(document: Document, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """What each sentence adds to the score of the text."""
    return np.asarray((_shares(document) * weights).sum(axis=1))


def _shares(document: Document) -> NDArray[np.float64]:
    lengths = np.array([sentence.end - sentence.start for sentence in document.sentences])
    rows = np.column_stack([np.array(document.vectors), np.ones(len(lengths))])
    return np.asarray(rows * (lengths / lengths.sum())[:, None])
