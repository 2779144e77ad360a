"""Phase 5: a calibrated probability from phrasing, tone, a few signals and the genre.

The log-odds are a plain sum of terms, and each reason is a share of that sum.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save

from contrasta.document import Document, Verdict
from contrasta.model.head import FEATURE_COUNT, Bags, Doubles
from contrasta.model.odds import probability
from contrasta.model.tagging import Floats
from contrasta.veracity import genre
from contrasta.veracity.classifier import Classifier
from contrasta.veracity.phrasing import Phraser, Weighted
from contrasta.veracity.reasons import Seen, reasons_for, seen_in
from contrasta.veracity.scale import MAX_LOG_ODDS, verdict_of
from contrasta.veracity.scorer import Observed, Scorer
from contrasta.veracity.signals import count_signals, sightings_of
from contrasta.veracity.tone import tone_vectors

_SETTINGS = "verdict.json"
_TABLE = "verdict.safetensors"
_OF_POSTS = "posts_"
_POST_TOKENS, _ARTICLE_TOKENS = 120, 300
_FULL_RANGE_TOKENS = 40
"""Below this the bound shrinks, so that up to a dozen tokens are never `likely_fake`."""


@dataclass(frozen=True, slots=True)
class StyleJudge:
    phraser: Phraser
    idf: Floats
    scorer: Scorer
    post_scorer: Scorer | None = None
    """It has also learned from hoax posts, and so would hold their topics against an article."""
    genres: Classifier | None = None
    """Without it, every text is taken for a story."""
    least_known: float = 0.0
    """A text with a smaller share of known phrasing is unlike any that was validated."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = json.loads((folder / _SETTINGS).read_bytes())
        table = load_file(folder / _TABLE)
        idf = np.zeros(FEATURE_COUNT, np.float32)
        idf[table["features"]] = table["idf"]
        return cls(
            Phraser(settings["common"].split(), settings["frequent"].split()),
            idf,
            Scorer.restored(settings, table, ""),
            Scorer.restored(settings, table, _OF_POSTS) if f"{_OF_POSTS}tone" in table else None,
            Classifier.load(folder, genre.NAME),
            settings.get("least_known", 0.0),
        )

    def save(self, folder: Path) -> None:
        used = np.flatnonzero(self.idf).astype(np.int32)
        table: dict[str, Any] = {"features": used, "idf": self.idf[used]}
        settings: dict[str, Any] = {"least_known": self.least_known}
        for prefix, scorer in (("", self.scorer), (_OF_POSTS, self.post_scorer)):
            if scorer:
                table |= scorer.table(used, prefix)
                settings |= scorer.settings(prefix)
        settings["frequent"] = " ".join(sorted(self.phraser.frequent))
        settings["common"] = " ".join(sorted(self.phraser.common))
        (folder / _TABLE).write_bytes(save(table))
        text = json.dumps(settings, ensure_ascii=False, indent=1)
        (folder / _SETTINGS).write_text(text + "\n", encoding="utf-8")
        if self.genres:
            self.genres.save(folder, genre.NAME)

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        if not documents:
            return []
        phrasing = self.phraser([document.text for document in documents])
        entries = phrasing.weighted(self.idf)
        sightings = [sightings_of(document) for document in documents]
        tones = tone_vectors(documents, len(self.scorer.tone))
        counts = count_signals(phrasing, sightings)
        shares, pulls = self._scored(Observed(entries, phrasing.sizes, tones, counts))

        seen: list[Seen | None] = [None] * len(documents)
        if any(sightings):
            for i, tokens in enumerate(phrasing.by_text(pulls)):
                seen[i] = seen_in(documents[i], sightings[i], tokens) if sightings[i] else None
        sizes = phrasing.sizes.tolist()
        verdicts = [
            verdict_of(probability(sum(row)), reasons_for(row, size, found))
            for row, size, found in zip(shares.tolist(), sizes, seen, strict=True)
        ]
        if self.genres is None:
            return verdicts
        bags = Bags(len(documents), entries.owners, entries.features)
        chances = genre.chances_of(documents, self.genres(bags, tones))
        familiar = (known_shares(entries, len(documents)) >= self.least_known).tolist()
        return list(map(genre.in_genre, documents, verdicts, chances, sizes, familiar))

    def _scored(self, observed: Observed) -> tuple[Doubles, Doubles]:
        """The scorers blended by length, and scaled down where that is more than style can tell."""
        owners, tokens = observed.entries.owners, observed.tokens
        shares, pulls = self.scorer(observed)
        if self.post_scorer:
            blend = np.interp(tokens, (_POST_TOKENS, _ARTICLE_TOKENS), (1, 0))
            post_shares, post_pulls = self.post_scorer(observed)
            shares = shares + (post_shares - shares) * blend[:, None]
            pulls = pulls + (post_pulls - pulls) * blend[owners]
        limit = MAX_LOG_ODDS * np.clip(tokens / _FULL_RANGE_TOKENS, 0.01, 1)
        shrinkage = limit / np.maximum(abs(shares.sum(axis=1)), limit)
        return shares * shrinkage[:, None], pulls * shrinkage[owners]


def known_shares(entries: Weighted, texts: int) -> Doubles:
    """How much of each text's phrasing was met in training."""
    known = np.bincount(entries.owners, entries.values > 0, texts)
    return np.asarray(known / np.maximum(np.bincount(entries.owners, minlength=texts), 1))
