"""The shipped kind of model, trained on a user's corpora: `contrasta train contrasta`."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from contrasta.lab.corpora import Example
from contrasta.lab.flares import TaggedSentence
from contrasta.lab.shipped.data import analysed, written_cases
from contrasta.lab.shipped.parts import train_segmenter
from contrasta.lab.shipped.plain import plain_sentences
from contrasta.lab.shipped.verdict import train_judge
from contrasta.lab.systems.settings import Common, Count
from contrasta.model import pooling
from contrasta.model.encoder import ENCODER_FILES, Encoder
from contrasta.model.folder import SHIPPED
from contrasta.structure import claims
from contrasta.structure.parts import Segmenter
from contrasta.structure.spans import SpanExtractor
from contrasta.veracity import scams
from contrasta.veracity.classifier import Classifier

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings(Common):
    min_sentences: Count = 500
    """With fewer sentences that have spans, the shipped encoder is kept."""
    min_articles: Count = 50
    """With fewer articles that have parts, the shipped segmenter is kept."""
    encoder: str = ""
    """The BERT from which a new encoder starts: a name on the hub, or a folder."""
    layers: Count = 6
    epochs: Count = 6
    teacher: str = ""
    """A larger model to fine-tune first, which then labels the corpora's other sentences."""
    teacher_layers: Count = 12
    written: bool = True
    """Whether a Spanish verdict also learns from the model-written cases."""


def train(examples: Sequence[Example], settings: Settings, folder: Path) -> None:
    with_parts = [example.document for example in examples if example.document.parts]
    enough = len(with_parts) >= settings.min_articles
    segmenter = train_segmenter(with_parts) if enough else Segmenter.load(SHIPPED)
    segmenter.save(folder)

    tagged = [sentence for example in examples for sentence in _tagged_sentences(example)]
    if len(tagged) >= settings.min_sentences:
        _train_encoder(tagged, examples, settings, folder)
    else:
        _log.info("%d sentences have spans, so the shipped Spanish encoder is kept", len(tagged))
        copy_encoder(SHIPPED, folder)
        if settings.language == "es":
            # These read the shipped encoder's vectors, and so fit no other.
            for name in (claims.FILE, pooling.FILE):
                shutil.copyfile(SHIPPED / name, folder / name)
            if classifier := Classifier.load(SHIPPED, scams.NAME):
                classifier.save(folder, scams.NAME)

    articles = [example for example in examples if example.fake is not None]
    written = written_cases() if settings.written and settings.language == "es" else []
    phases = (segmenter, SpanExtractor(Encoder(folder)))
    train_judge(analysed(articles, *phases), analysed(written, *phases), settings.seed).save(folder)


def copy_encoder(source: Path, folder: Path) -> None:
    for name in ENCODER_FILES:
        shutil.copyfile(source / name, folder / name)


def _tagged_sentences(example: Example) -> Iterator[TaggedSentence]:
    """The sentences that have spans. Corpora often leave the body untagged."""
    for sentence in example.document.sentences:
        spans = tuple(
            replace(span, start=span.start - sentence.start, end=span.end - sentence.start)
            for span in example.document.spans
            if span.overlaps(sentence)
        )
        if spans:
            yield TaggedSentence(sentence.of(example.text), spans)


def _train_encoder(
    tagged: Sequence[TaggedSentence], examples: Sequence[Example], settings: Settings, folder: Path
) -> None:
    from contrasta.lab.encoder.training import STUDENT, TEACHER, train_encoder

    backbone = settings.encoder or STUDENT.backbone
    student = replace(STUDENT, backbone=backbone, layers=settings.layers, epochs=settings.epochs)
    teacher = None
    if settings.teacher:
        layers = settings.teacher_layers
        teacher = replace(TEACHER, backbone=settings.teacher, layers=layers, frozen_layers=0)
    else:
        student = replace(student, rate=2e-4, batch_size=8, dropout=0.1)
    plain = plain_sentences((example.text for example in examples), (s.text for s in tagged))
    with TemporaryDirectory() as work:
        train_encoder(tagged, [plain], folder, Path(work), student, teacher, settings.seed)
