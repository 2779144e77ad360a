"""Builds the shipped model from the public corpora, and writes its card."""

import logging
from dataclasses import asdict
from pathlib import Path

from contrasta.lab import overlap
from contrasta.lab.encoder.slimming import WIDTH
from contrasta.lab.encoder.training import STUDENT, TEACHER, train_encoder
from contrasta.lab.shipped import sources
from contrasta.lab.shipped.card import model_card
from contrasta.lab.shipped.claim_head import claim_lessons, train_claims
from contrasta.lab.shipped.data import Data
from contrasta.lab.shipped.judging import train_judges
from contrasta.lab.shipped.parts import labelled_parts, train_segmenter
from contrasta.lab.shipped.system import copy_encoder
from contrasta.lab.shipped.verdict import train_judge
from contrasta.loading import SYSTEM
from contrasta.model.encoder import Encoder
from contrasta.model.folder import Manifest, new_model
from contrasta.structure.spans import SpanExtractor
from contrasta.veracity import scams

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "scikit-learn", "tokenizers", "torch", "transformers")

_log = logging.getLogger(__name__)


def build(data_folder: Path, folder: Path, work: Path, encoder_from: Path | None = None) -> None:
    """`work` keeps the encoder's checkpoints. `encoder_from` is a model whose encoder to reuse."""
    data = Data.load(data_folder)
    unlearned = (sources.ZULES, sources.RUN_AS, sources.CHECK_WORTHY)
    learned = [corpus.path for corpus in data.corpora if corpus not in unlearned]
    settings = {"teacher": asdict(TEACHER), "student": asdict(STUDENT), "width": asdict(WIDTH)}
    manifest = Manifest(SYSTEM, "es", [*learned, "model-written cases"], settings)
    with new_model(folder, manifest, _LIBRARIES) as draft:
        if encoder_from:
            copy_encoder(encoder_from, draft)
        else:
            train_encoder(data.flares.train, data.plain(), draft, work, slim_on=data.sentences())
        segmenter = train_segmenter(labelled_parts(data_folder / "fakedes")[0])
        segmenter.save(draft)
        phases = (segmenter, SpanExtractor(Encoder(draft)))
        data = data.analysed(*phases)
        texts = [e.text for e in (*data.train, *data.development, *data.short, *data.written)]

        _log.info("Training the verdict")
        if data.has_posts:
            posts = data.posts(frozen=False)
            judge, scam_classifier = train_judges(data, posts, phases)
            scam_classifier.save(draft, scams.NAME)
            _log.info("Training the claim finder")
            train_claims(list(claim_lessons(data_folder, posts)), draft)
            texts += [*posts.hoaxes, *posts.checked_posts, *posts.reviews]
        else:
            _log.warning("Without all the corpora of posts, it knows no claims, genres or scams")
            judge = train_judge([*data.train, *data.development, *data.short], data.written)
        judge.save(draft)
        overlap.remember(draft, texts + [sentence.text for sentence in data.flares.train])
        (draft / "README.md").write_text(model_card(data.corpora), encoding="utf-8")
