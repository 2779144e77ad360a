"""Builds the matcher's folder from the public corpora."""

import logging
import shutil
from dataclasses import asdict
from pathlib import Path

from contrasta.lab.matcher import calibration, finetuning, lexical
from contrasta.lab.matcher.lessons import Lessons
from contrasta.lab.matcher.material import Material
from contrasta.model.encoder import INT8_GRAPH, TOKENIZER, WEIGHTS
from contrasta.model.folder import Manifest, new_model

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "scikit-learn", "tokenizers", "torch", "transformers")
_LEARNED_FROM = ["public corpora, model-labelled", "model-written cases"]

_log = logging.getLogger(__name__)


def build(data: Path, folder: Path, work: Path, network_from: Path | None = None) -> None:
    """`work` keeps the checkpoint. `network_from` is a matcher whose network to reuse."""
    material = Material(data)
    lessons = Lessons(material)
    manifest = Manifest("matcher", "es", _LEARNED_FROM, asdict(finetuning.RECIPE))
    with new_model(folder, manifest, _LIBRARIES) as draft:
        if network_from:
            for name in (TOKENIZER, INT8_GRAPH, WEIGHTS):
                shutil.copy(network_from / name, draft)
        else:
            work.mkdir(parents=True, exist_ok=True)
            network = finetuning.train(lessons, work / "matcher.safetensors")
            finetuning.export(network, lexical.known_texts(material, lessons), draft)
        lexical.write_rebuttal(material, lessons, draft)
        _log.info("Calibrating")
        calibration.calibrate(material, draft)
