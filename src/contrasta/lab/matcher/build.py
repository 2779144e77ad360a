"""Builds the matcher's folder from the public corpora."""

import logging
import shutil
from dataclasses import asdict
from pathlib import Path

from contrasta.lab.matcher import calibration, lexical
from contrasta.lab.matcher.distillation import STUDENT, WIDTH, distil
from contrasta.lab.matcher.drills import Drills
from contrasta.lab.matcher.finetuning import TEACHER, train
from contrasta.lab.matcher.lessons import Lessons
from contrasta.lab.matcher.material import Material
from contrasta.lab.matcher.tuned import export
from contrasta.model.encoder import INT8_GRAPH, TOKENIZER, WEIGHTS
from contrasta.model.folder import Manifest, new_model

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "scikit-learn", "tokenizers", "torch", "transformers")
_LEARNED_FROM = ["public corpora, model-labelled", "model-written cases"]

_log = logging.getLogger(__name__)


def build(data: Path, folder: Path, work: Path, network_from: Path | None = None) -> None:
    """`work` keeps the checkpoints. `network_from` is a matcher whose network to reuse."""
    material = Material(data)
    lessons = Lessons(material)
    settings = {
        "teacher": asdict(TEACHER),
        "student": asdict(STUDENT) | asdict(WIDTH),
    }
    manifest = Manifest("matcher", "es", _LEARNED_FROM, settings)
    with new_model(folder, manifest, _LIBRARIES) as draft:
        if network_from:
            for name in (TOKENIZER, INT8_GRAPH, WEIGHTS):
                shutil.copy(network_from / name, draft)
        else:
            work.mkdir(parents=True, exist_ok=True)
            teacher = train(lessons, work / "teacher.safetensors")
            student = distil(teacher, Drills(material, lessons), work / "student.safetensors")
            export(student, lexical.known_texts(material, lessons), draft)
        lexical.write_rebuttal(material, lessons, draft)
        _log.info("Calibrating")
        calibration.calibrate(material, draft)
