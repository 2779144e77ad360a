"""From a model folder to its phases."""

from pathlib import Path

from contrasta.errors import MissingExtraError, ModelError
from contrasta.messages import Words
from contrasta.model.folder import SHIPPED, read_manifest
from contrasta.phases import Judge, Model

SYSTEM = "contrasta"
"""The kind of model that ships, and the only one that runs without the `lab` extra."""


def load_model(
    folder: Path | None = None, *, quick: bool = False, threads: int | None = None
) -> Model:
    """Open a model folder, by default the shipped one. `quick` loads only the quick verdict."""
    folder = folder or SHIPPED
    manifest = read_manifest(folder)
    if manifest.system != SYSTEM:
        if quick:
            raise ModelError(Words("error_no_quick_verdict", folder=folder, system=manifest.system))
        try:
            from contrasta.lab.systems import load_system

            return load_system(folder, manifest)
        except ModuleNotFoundError as error:
            raise MissingExtraError(
                Words("feature_model", system=manifest.system), "lab"
            ) from error
    return assemble(folder, manifest.language, quick=quick, threads=threads)


def assemble(
    folder: Path, language: str, *, quick: bool = False, threads: int | None = None
) -> Model:
    """The phases in a folder of the shipped kind. One of format 1 has no classifiers or claims."""
    from contrasta.model.head import Head
    from contrasta.veracity import scams
    from contrasta.veracity.classifier import Classifier
    from contrasta.veracity.debunks import DebunkJudge
    from contrasta.veracity.judge import StyleJudge

    judge: Judge = DebunkJudge(StyleJudge.load(folder))
    if classifier := Classifier.load(folder, scams.NAME):
        judge = scams.ScamJudge(judge, classifier)
    if quick:
        return Model(language, judge)

    from contrasta.model.encoder import Encoder
    from contrasta.structure import claims
    from contrasta.structure.parts import Segmenter
    from contrasta.structure.spans import SpanExtractor

    encoder, finder = Encoder(folder, threads), None
    if (folder / claims.FILE).is_file():
        finder = claims.ClaimFinder(Head.load(folder / claims.FILE), encoder)
    segmenter, extractor = Segmenter.load(folder), SpanExtractor(encoder)
    return Model(language, judge, segmenter, extractor, claim_finder=finder)
