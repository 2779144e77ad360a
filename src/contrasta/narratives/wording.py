"""What a message says, by which it is grouped. Messages that differ only in asides share it."""

import hashlib
import math
import re
from collections.abc import Sequence

import numpy as np

from contrasta.readers.link_keys import NETWORKS
from contrasta.text.terms import term_id, words_of

SCALE = 64
"""A term's strength is a whole number up to this, so that sums are the same in any order."""
TERM = np.dtype([("id", "<i4"), ("strength", "<i2")])

_TERMS_LENGTH, _VECTOR_LENGTH = 700, 280
_WEIGHT_OF_A_LINK = 0.4
_SITE = re.compile(r"[^/]{6,}(?=\.\w+/)")
_KEY_BITS = 62


class Wording:
    """The sentences that state something, and the keys of the pages that they link to."""

    __slots__ = ("key", "links", "sentences", "terms")

    def __init__(self, sentences: tuple[str, ...], links: tuple[str, ...] = ()) -> None:
        self.sentences, self.links = sentences, links
        digest = hashlib.blake2b("\n".join([*sentences, "", *links]).encode(), digest_size=8)
        # Keys put wordings in an order that arrival has no part in, with bare links last.
        self.key = int.from_bytes(digest.digest()) % 2**_KEY_BITS + (not sentences) * 2**_KEY_BITS
        # A scam's site often says what its words leave out.
        sites = (_SITE.match(link) for link in links if link.partition("/")[0] not in NETWORKS)
        named = [site[0] for site in sites if site and sentences]
        words = words_of(" ".join([self.text[:_TERMS_LENGTH], *named]))
        weights = {word.key: word.weight for word in words} | dict.fromkeys(
            links, _WEIGHT_OF_A_LINK
        )
        strengths = {
            term_id(key): math.ceil(SCALE * weight**0.5) for key, weight in weights.items()
        }
        self.terms = np.array(sorted(strengths.items()), TERM).tobytes()

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def opening(self) -> str:
        """What the network reads."""
        return self.text[:_VECTOR_LENGTH]


def is_bare(key: int) -> bool:
    """Whether it is the key of a wording with no sentence."""
    return key >= 1 << _KEY_BITS


def nearest(wording: Wording, others: Sequence[Wording]) -> Wording:
    """The one that has the largest share of its terms in common with it."""
    own = set(np.frombuffer(wording.terms, TERM)["id"].tolist())

    def share(other: Wording) -> float:
        theirs = np.frombuffer(other.terms, TERM)["id"].tolist()
        return len(own.intersection(theirs)) / len(own.union(theirs))

    return max(others, key=share)
