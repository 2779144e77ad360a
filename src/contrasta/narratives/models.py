"""The small models that narratives lay over the matcher's."""

import json
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from contrasta.batches import batched
from contrasta.matching import comparison
from contrasta.matching.keys import quantised
from contrasta.matching.scorers import Linear
from contrasta.model.folder import MANIFEST, MATCHER, NARRATIVES, read_manifest
from contrasta.model.head import Head
from contrasta.narratives.affinity import Affinities
from contrasta.narratives.asides import Asides
from contrasta.narratives.wording import Wording

ASIDES, WEIGHTS = "asides.safetensors", "weights.json"

_BATCH = 2000


class Models:
    def __init__(self, asides: Asides, affinities: Affinities, matcher: comparison.Models) -> None:
        self.asides, self.affinities, self.matcher = asides, affinities, matcher

    def vectors(self, wordings: Sequence[Wording], threads: int | None = 1) -> list[bytes]:
        batches = batched((wording.opening for wording in wordings), _BATCH)
        gists = (gist for own in batches for gist in self.matcher.network.read_all(own, threads))
        return [quantised(gist.vector).tobytes() for gist in gists]


def load(folder: Path) -> Models:
    read_manifest(folder)
    matcher, saved = comparison.shipped(), json.loads((folder / WEIGHTS).read_bytes())
    asides = Asides(
        Head.load(folder / ASIDES), np.array(saved["asides"], np.float32), matcher.network
    )
    return Models(
        asides, Affinities(*(Linear(**saved[name]) for name in Affinities._fields)), matcher
    )


@cache
def shipped() -> Models:
    return load(NARRATIVES)


@cache
def edition() -> str:
    """It changes with either folder of models. What was stored under another is out of date."""
    manifests = b"".join((folder / MANIFEST).read_bytes() for folder in (MATCHER, NARRATIVES))
    return sha256(manifests).hexdigest()[:16]
