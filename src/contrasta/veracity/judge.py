"""Phase 5: a calibrated probability from phrasing, cues and span wording, with its reasons.

The log-odds are a plain sum of terms, and each reason is one of those terms.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from contrasta.document import Document, Message, Passage, Reason, Verdict
from contrasta.model.tagging import Floats
from contrasta.veracity.cues import CUES
from contrasta.veracity.phrasing import FEATURE_COUNT, Phraser, Phrasing, weighted
from contrasta.veracity.scale import probability, verdict_of
from contrasta.veracity.signals import Count, cue_counts, structure_counts
from contrasta.veracity.tokens import TOKEN

_SETTINGS = "verdict.json"
_TABLE = "verdict.safetensors"

_HALF_TRUST_TOKENS = 25
_MAX_LOG_ODDS = 3.5
"""Style alone is never more than 97% sure."""
_MAX_REASONS = 5
_MIN_WEIGHT = 0.1
_MAX_PASSAGES = 5
_TELLING_SENTENCES = 2


@dataclass(frozen=True, slots=True)
class Calibration:
    """The weight of each term, and the usual rate of each signal."""

    weights: Mapping[str, float]
    usual: Mapping[str, float]


def terms(
    score: float, tokens: int, counts: Mapping[str, Count], usual: Mapping[str, float]
) -> dict[str, float]:
    """What a calibration weighs. The shorter the text, the less its phrasing is trusted."""
    trust = tokens / (tokens + _HALF_TRUST_TOKENS)
    return {
        "base": trust,
        "base_short": trust * (1 - trust),
        "phrasing": trust * score,
        **{name: counts[name].excess(rate) for name, rate in usual.items()},
    }


@dataclass(frozen=True, slots=True)
class StyleJudge:
    phraser: Phraser
    idf: Floats
    weights: Floats
    full: Calibration
    quick: Calibration
    """For documents that have been through no other phase."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = json.loads((folder / _SETTINGS).read_bytes())
        table = load_file(folder / _TABLE)
        idf, weights = np.zeros((2, FEATURE_COUNT), np.float32)
        idf[table["features"]], weights[table["features"]] = table["idf"], table["weights"]
        phraser = Phraser(settings["common"].split(), settings["frequent"].split())
        full, quick = (Calibration(**settings[name]) for name in ("full", "quick"))
        return cls(phraser, idf, weights, full, quick)

    def save(self, folder: Path) -> None:
        used = np.flatnonzero(self.idf).astype(np.int32)
        table = {"features": used, "idf": self.idf[used], "weights": self.weights[used]}
        (folder / _TABLE).write_bytes(save(table))
        settings = {
            "full": asdict(self.full),
            "quick": asdict(self.quick),
            "frequent": " ".join(sorted(self.phraser.frequent)),
            "common": " ".join(sorted(self.phraser.common)),
        }
        text = json.dumps(settings, ensure_ascii=False, indent=1)
        (folder / _SETTINGS).write_text(text + "\n", encoding="utf-8")

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        return [self._judge(document) for document in documents]

    def _judge(self, document: Document) -> Verdict:
        phrasing = self.phraser(document.text)
        features, values, repeats = weighted(phrasing, self.idf)
        pulls = self.weights[features] * values
        counts, calibration = cue_counts(phrasing), self.quick
        if document.sentences:
            counts, calibration = counts | structure_counts(document), self.full
        found = terms(float(pulls.sum()), len(phrasing.cues), counts, calibration.usual)
        shares = {name: found[name] * weight for name, weight in calibration.weights.items()}
        p_fake = probability(min(max(sum(shares.values()), -_MAX_LOG_ODDS), _MAX_LOG_ODDS))

        telling = [
            name for name in ("phrasing", *counts) if abs(shares.get(name, 0)) >= _MIN_WEIGHT
        ]
        telling = sorted(telling, key=lambda name: -abs(shares[name]))[:_MAX_REASONS]
        passages: dict[str, Sequence[Passage]] = {}
        if document.sentences:
            per_token = (pulls / repeats)[features.searchsorted(phrasing.features)].sum(axis=0)
            passages = _passages(
                document, phrasing, per_token * np.sign(shares["phrasing"]), counts
            )
        reasons = [
            Reason(
                Message(f"style_{name}_{'high' if found[name] > 0 else 'low'}"),
                round(shares[name], 3),
                tuple(passages.get(name, ())) if found[name] > 0 or name == "phrasing" else (),
            )
            for name in telling
        ]
        if len(phrasing.cues) < _HALF_TRUST_TOKENS:
            reasons.append(Reason(Message("style_short")))
        return verdict_of(p_fake, reasons or [Reason(Message("style_plain"))])


def _passages(
    document: Document, phrasing: Phrasing, pulls: Floats, counts: Mapping[str, Count]
) -> dict[str, Sequence[Passage]]:
    """Where each signal was seen, and the sentences whose phrasing pulls hardest."""
    bounds = np.array([match.span() for match in TOKEN.finditer(document.text)])[phrasing.positions]
    sentences = document.sentences
    owner = np.searchsorted([sentence.end for sentence in sentences], bounds[:, 0], side="right")
    by_sentence = np.bincount(owner, pulls)
    hardest = [i for i in np.argsort(-by_sentence)[:_TELLING_SENTENCES] if by_sentence[i] > 0]
    seen = {name: count.passages[:_MAX_PASSAGES] for name, count in counts.items()}
    seen["phrasing"] = [sentences[index] for index in hardest]
    for index, name in enumerate(CUES):
        seen[name] = [
            Passage(*at) for at in bounds[phrasing.cues == index][:_MAX_PASSAGES].tolist()
        ]
    return {name: [Passage(p.start, p.end) for p in found] for name, found in seen.items()}
