"""Builds the shipped model from the public corpora, measures it and writes its card."""

import logging
from dataclasses import asdict
from pathlib import Path

from contrasta.checker import Checker
from contrasta.lab import overlap
from contrasta.lab.encoder.training import STUDENT, TEACHER, train_encoder
from contrasta.lab.scoring import Scores
from contrasta.lab.shipped import sources, structure_scores
from contrasta.lab.shipped.card import model_card
from contrasta.lab.shipped.data import Data
from contrasta.lab.shipped.parts import labelled_parts, train_segmenter
from contrasta.lab.shipped.robustness import mean_shifts
from contrasta.lab.shipped.system import copy_encoder
from contrasta.lab.shipped.verdict import train_judge
from contrasta.lab.shipped.verdict_scores import verdict_scores
from contrasta.loading import SYSTEM
from contrasta.model.encoder import Encoder
from contrasta.model.folder import Manifest, new_model
from contrasta.phases import Model
from contrasta.structure.spans import SpanExtractor

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "scikit-learn", "tokenizers", "torch", "transformers")

_log = logging.getLogger(__name__)


def build(data_folder: Path, folder: Path, work: Path, encoder_from: Path | None = None) -> None:
    """`work` keeps the encoder's checkpoints. `encoder_from` is a model whose encoder to reuse."""
    data = Data.load(data_folder)
    learned = [c.path for c in data.corpora if c not in (sources.ZULES, sources.RUN_AS)]
    settings = {"teacher": asdict(TEACHER), "student": asdict(STUDENT)}
    manifest = Manifest(SYSTEM, "es", [*learned, "model-written cases"], settings)
    with new_model(folder, manifest, _LIBRARIES) as draft:
        if encoder_from:
            copy_encoder(encoder_from, draft)
        else:
            train_encoder(data.flares.train, data.plain(), draft, work)
        extractor = SpanExtractor(Encoder(draft))
        segmenter = train_segmenter(labelled_parts(data_folder / "fakedes")[0])
        segmenter.save(draft)

        _log.info("Training the verdict")
        data = data.analysed(segmenter, extractor)
        articles = [*data.train, *data.development, *data.short]
        judge = train_judge(articles, data.written)
        judge.save(draft)
        texts = [example.text for example in (*articles, *data.written)]
        overlap.remember(draft, texts + [sentence.text for sentence in data.flares.train])

        _log.info("Measuring")
        model = Model("es", judge, segmenter, extractor)
        development = [example.document.article for example in data.development]
        scores: Scores = {
            "spans": structure_scores.span_scores(model, data_folder),
            "parts": structure_scores.part_scores(segmenter, data_folder),
            "verdict": verdict_scores(judge, data),
            "shifts": mean_shifts(Checker(model, matcher=list), development),
        }
        if sources.RUN_AS in data.corpora:
            scores["run_as"] = structure_scores.run_as_agreement(segmenter, data_folder)
        (draft / "README.md").write_text(model_card(data, scores), encoding="utf-8")
