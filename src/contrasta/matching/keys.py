"""What a fact-check is found by. All of it can be worked out again."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contrasta.document import FactCheck, Framing
from contrasta.matching.network import Network
from contrasta.model.tagging import Floats
from contrasta.text.disguises import unmask
from contrasta.text.terms import term_id, words_of

VECTOR_SCALE = 200
TERM = np.dtype("<i4")


class Keys(NamedTuple):
    wording: int
    """The same for fact-checks that review the same words."""
    claim_terms: bytes
    title_terms: bytes
    vector: bytes


def vectors_of(checks: Sequence[FactCheck], network: Network, threads: int | None) -> list[Floats]:
    """A correction's is that of its own words, which the network has just read for its hoax."""
    words = [c.claim if c.framing is Framing.CORRECTION else c.under_review for c in checks]
    return [gist.vector for gist in network.read_all(list(map(unmask, words)), threads)]


def wording_of(check: FactCheck) -> int:
    return int.from_bytes(hashlib.blake2b(check.under_review.encode(), digest_size=7).digest())


def keys_of(
    checks: Sequence[FactCheck], network: Network, threads: int | None = None
) -> Iterator[Keys]:
    for check, vector in zip(checks, vectors_of(checks, network, threads), strict=True):
        title = check.title or (check.claim if check.hoax else "")
        terms = _packed(check.under_review), _packed(title)
        yield Keys(wording_of(check), *terms, quantised(vector).tobytes())


def _packed(text: str) -> bytes:
    return np.array(sorted({term_id(word.key) for word in words_of(unmask(text))}), TERM).tobytes()


def quantised(vectors: Floats) -> NDArray[np.int8]:
    return np.asarray(np.clip(np.rint(vectors * VECTOR_SCALE), -127, 127), np.int8)
