"""Builds the folder of the models that group messages. It takes about two minutes."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from contrasta.lab.matcher.material import Material
from contrasta.lab.metrics import Array
from contrasta.lab.narratives import aside_head, sets
from contrasta.matching import comparison
from contrasta.matching.network import DIMENSIONS
from contrasta.matching.scorers import Linear
from contrasta.model.folder import Manifest, new_model
from contrasta.narratives.affinity import Affinities, Table
from contrasta.narratives.asides import Asides
from contrasta.narratives.models import ASIDES, WEIGHTS, Models

_LEARNED_FROM = ["public corpora", "model-labelled pairs", "model-written cases and asides"]
_USUAL_SIZE = 300
"""Pairs on two claims are weighed as if each set had so many messages."""


def build(data: Path, folder: Path) -> None:
    material, matcher = Material(data), comparison.shipped()
    with new_model(folder, Manifest("narratives", "es", _LEARNED_FROM), ["scikit-learn"]) as draft:
        head, by_meaning = aside_head.fit(material, aside_head.written_asides(), matcher.network)
        unfitted = Affinities(Linear({}, 0), Linear({}, 0))
        models = Models(Asides(head, by_meaning, matcher.network), unfitted, matcher)
        saved = {"asides": by_meaning.tolist(), **_affinities(material, models)}
        head.save(draft / ASIDES)
        (draft / WEIGHTS).write_text(json.dumps(saved) + "\n", encoding="utf-8")


def _affinities(material: Material, models: Models) -> dict[str, dict[str, Any]]:
    messages = [
        _pairs(sets.real(material, frozen=False), 2, models),
        _pairs(sets.retold(material), 1, models),
        _pairs(sets.mined(material), 1, models),
        _pairs([(pair.text, pair.claim) for pair in sets.written()], 0.5, models),
    ]
    distinct = _pairs([(claim, claim) for claim in sets.distinct(material)], 4, models)
    return {"broad": asdict(_fitted(messages)), "strict": asdict(_fitted([*messages, distinct]))}


def _fitted(lessons: Sequence[tuple[dict[str, Array], Array, Array]]) -> Linear:
    features, labels, weights = zip(*lessons, strict=True)
    columns = _joined(features)
    model = LogisticRegression(C=10, max_iter=500)
    model.fit(np.column_stack([*columns.values()]), np.concatenate(labels), np.concatenate(weights))
    fitted = dict(zip(columns, model.coef_[0].round(4).tolist(), strict=True))
    return Linear(fitted, round(float(model.intercept_[0]), 4))


def _pairs(
    rows: sets.Labelled, weight: float, models: Models
) -> tuple[dict[str, Array], Array, Array]:
    """Each pair's features, whether it is on one claim, and a weight that tames large claims."""
    found = ((models.asides.removed_from(text), claim) for text, claim in rows)
    distinct = {wording.key: (wording, claim) for wording, claim in found if wording.sentences}
    wordings, claims = zip(*distinct.values(), strict=True)
    vectors = np.frombuffer(b"".join(models.vectors(wordings, None)), np.int8).reshape(
        -1, DIMENSIONS
    )
    table = Table([wording.terms for wording in wordings])
    *ends, blocks = zip(*table.features(np.arange(len(wordings)), vectors), strict=True)
    ones, others = map(np.concatenate, ends)
    features = _joined(blocks)
    _, names, counts = np.unique(claims, return_inverse=True, return_counts=True)
    sizes = counts[names]
    is_same = names[ones] == names[others]
    shares = np.where(is_same, 1, _USUAL_SIZE / len(wordings))
    return features, is_same, weight / 2 * shares / (sizes[ones] * sizes[others]) ** 0.25


def _joined(blocks: Sequence[Any]) -> dict[str, Array]:
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
