"""From a model folder to its phases."""

from pathlib import Path

from contrasta.errors import MissingExtraError, ModelError
from contrasta.model.folder import SHIPPED, read_manifest
from contrasta.phases import Model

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
            raise ModelError(f"{folder} is a '{manifest.system}' model, which has no quick verdict")
        try:
            from contrasta.lab.systems import load_system

            return load_system(folder, manifest)
        except ModuleNotFoundError as error:
            raise MissingExtraError(f"a '{manifest.system}' model", "lab") from error

    from contrasta.veracity.judge import StyleJudge

    judge = StyleJudge.load(folder)
    if quick:
        return Model(manifest.language, judge)

    from contrasta.model.encoder import Encoder
    from contrasta.structure.parts import Segmenter
    from contrasta.structure.spans import SpanExtractor

    extractor = SpanExtractor(Encoder(folder, threads))
    return Model(manifest.language, judge, Segmenter.load(folder), extractor)
