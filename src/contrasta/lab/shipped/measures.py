"""Every figure of a model of the shipped kind, on texts that shaped neither it nor any choice."""

from pathlib import Path

from contrasta.checker import Checker
from contrasta.errors import InputError
from contrasta.lab import overlap
from contrasta.lab.scoring import Scores
from contrasta.lab.shipped import held_out, sources, structure_scores
from contrasta.lab.shipped.data import Data
from contrasta.lab.shipped.robustness import mean_shifts
from contrasta.loading import load_model


def measure(folder: Path, model_folder: Path | None = None) -> Scores:
    """Each set of scores has the `count` of the texts behind it."""
    model = load_model(model_folder)
    if not (model.segmenter and model.extractor):
        raise InputError(f"{model_folder} finds no parts or spans: score it with evaluate")
    data = Data.load(folder)
    edited = [example.document.article for example in data.development[::3]]
    spans = structure_scores.span_scores(model, folder)
    scores = {
        "articles": held_out.article_scores(model, data),
        "spans": {"count": len(data.flares.test), **spans},
        "parts": structure_scores.part_scores(model.segmenter, folder),
        "shifts": {"count": len(edited), **mean_shifts(Checker(model, matcher=list), edited)},
    }
    if data.has_posts:
        scores |= held_out.post_scores(model, data.posts(frozen=True))
    if sources.RUN_AS in data.corpora:
        texts = [example.text for example in data.validation["RUN-AS"]]
        seen = overlap.fingerprints(sentence.text for sentence in data.flares.train)
        scores["run_as"] = {
            "count": len(texts),
            "in_flares": overlap.count_shared(texts, seen) / len(texts),
            **structure_scores.run_as_agreement(model.segmenter, folder),
        }
    return scores
