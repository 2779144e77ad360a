"""The shipped model's figures for parts, quotes, spans and wording."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from contrasta.document import Document, Part, PartLabel
from contrasta.lab import scoring
from contrasta.lab.corpora import Example, read_corpora
from contrasta.lab.evaluation import phase_scores
from contrasta.lab.scoring import Scores
from contrasta.lab.shipped import sources
from contrasta.lab.shipped.parts import labelled_parts
from contrasta.phases import Model, Phase
from contrasta.readers.tables import Field, read_records


def span_scores(model: Model, data: Path) -> Scores:
    scores = phase_scores(model, read_corpora([f"{data / sources.FLARES.path}#test"]))
    spans = {name: value for name, value in scores.items() if name.startswith("span_")}
    return spans | {"wording": _overall(scores["wording"])}


def _overall(scores: Scores) -> Scores:
    return {name: value for name, value in scores.items() if name.startswith(("accuracy", "macro"))}


def part_scores(segmenter: Phase, data: Path) -> Scores:
    """On the held-out labels: the segmenter, two baselines that see only position, and quotes."""
    train, held_out = labelled_parts(data / "fakedes")
    gold = [Example(document) for document in held_out]
    found = segmenter([example.bare for example in gold])
    lead_ends = [
        (part.end - len(d.article.headline)) / len(d.article.text)
        for d in train
        for part in d.parts
        if part.label is PartLabel.LEAD
    ]
    share = float(np.median(lead_ends))
    by_share = [_lead_until(d, len(d.text) - int((1 - share) * len(d.article.text))) for d in found]
    by_paragraph = [
        _lead_until(d, f"{d.text}\n".find("\n", len(d.article.headline) + 1)) for d in found
    ]
    return {
        "count": len(gold),
        "learned": _overall(scoring.score_parts(gold, found)),
        "by_share": _overall(scoring.score_parts(gold, by_share)),
        "by_paragraph": _overall(scoring.score_parts(gold, by_paragraph)),
        "quote_precision": _share_overlapping(found, held_out),
        "quote_recall": _share_overlapping(held_out, found),
    }


def _lead_until(document: Document, end: int) -> Document:
    bounds = pairwise((0, end, len(document.text)))
    labels = (PartLabel.LEAD, PartLabel.BODY)
    return replace(
        document, parts=tuple(Part(*at, x) for at, x in zip(bounds, labels, strict=True))
    )


def _share_overlapping(these: Sequence[Document], those: Sequence[Document]) -> float:
    pairs = zip(these, those, strict=True)
    return float(np.mean([any(map(q.overlaps, b.quotes)) for a, b in pairs for q in a.quotes]))


def run_as_agreement(segmenter: Phase, data: Path) -> dict[str, Scores]:
    """Whether an article has each part, by RUN-AS's annotators and by the segmenter."""
    file = data / sources.RUN_AS.path
    counts = [json.loads(record["counts"]) for record in read_records(file, [Field("counts")])]
    found = [
        {part.label.lower() for part in d.parts} | ({"quote"} if d.quotes else set())
        for d in segmenter([example.bare for example in read_corpora([file])])
    ]
    scores = {}
    for name in ("subtitle", "lead", "conclusion", "quote"):
        people = np.array([count[name] > 0 for count in counts])
        model = np.array([name in labels for labels in found])
        scores[name] = {
            "people": float(people.mean()),
            "model": float(model.mean()),
            "agreement": float((people == model).mean()),
        }
    return scores
