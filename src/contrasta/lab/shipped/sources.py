"""The public corpora behind the shipped model: where each comes from, pinned by checksum."""

import hashlib
import io
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from contrasta.batch.output import replacing
from contrasta.errors import InputError
from contrasta.model.folder import sha256
from contrasta.readers.fetch import fetch
from contrasta.readers.source import open_source

GITHUB = "https://raw.githubusercontent.com"

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Corpus:
    path: str
    """Where it is kept, inside the data folder."""
    checksum: str
    origin: str
    """`owner/repository/commit/path`, or empty if the file is a conversion of what is published."""
    credit: str
    licence: str
    use: str


_FAKEDES = "jpposadas/FakeNewsCorpusSpanish/732f4870abd8d3f5ab4956fd92b040a7913614e3"
_POSADAS = "FakeDeS, the Spanish Fake News Corpus, by Posadas-Durán et al."
_MIRROR = "as mirrored in JuaniLlaberia/spanish-fake-news-classifier"

FAKEDES_TRAIN = Corpus(
    "fakedes/train.xlsx",
    "b091a8fa842ea4c2c9b9c28fe0ed28d6ed8da797ced282c5a4dcd71af2e3c67a",
    f"{_FAKEDES}/train.xlsx",
    _POSADAS,
    "CC BY 4.0",
    "verdict; parts (model-labelled); plain text for the encoder",
)
FAKEDES_DEVELOPMENT = Corpus(
    "fakedes/development.xlsx",
    "5a894152170242cb07248d264157b4d3884d86ef42e5ba22e5a6a638787dce57",
    f"{_FAKEDES}/development.xlsx",
    _POSADAS,
    "CC BY 4.0",
    "verdict; plain text for the encoder",
)
FLARES = Corpus(
    "flares/5w1h_subtarea_1_train.json",
    "ee08b98a15b55d8c71608a906df9bdf3c34919a95f09a03f5ed269826074212e",
    "rsepulveda911112/Flares-dataset/06975548b24042e8a9b5b10a2a238ba3fc44a417"
    "/5w1h_subtarea_1_train.json",
    "FLARES, by the University of Alicante",
    "Apache-2.0",
    "spans and wording",
)
FACTORES = Corpus(
    "factores/dev.json",
    "050ae5c75d1c45f082bc700b0a07bf6852be9646a568f1d0561c022e2fd63f92",
    "nagorebravo/AFC_FactOReS/fb416c9/factores_dataset/dev.json",
    "FactOReS (nagorebravo/AFC_FactOReS)",
    "CC BY 4.0",
    "plain text for the encoder",
)
NEWTRAL = Corpus(
    "fact-checks/fakenewsNewtral.json",
    "64c5fce941b76743b82627482dabb47a9a240bcb24bb65509ce6a612e7726aaa",
    "alcorpas10/FakesStorage/068f22a968a5623fbb61555e59d53c7cb2a19020"
    "/WebScraping/fakenewsNewtral.json",
    "Claims reviewed by Newtral, collected in alcorpas10/FakesStorage",
    "repository MIT",
    "plain text for the encoder",
)
SHORT_TEXTS = Corpus(
    "articles/short-texts.jsonl",
    "224ce8e93c0703ce6511c12728a9b707f56a4823823570e7e7dc8e821f7a4daa",
    "",
    f"Short hoaxes and true items attributed to Tretiakov, {_MIRROR}",
    "mirror Apache-2.0; the original's licence was not seen",
    "verdict; plain text for the encoder",
)
ZULES = Corpus(
    "articles/zules.jsonl",
    "be61173754da8030a75eab703dae11381e05a294eb2b700721c9c1da8afae8fd",
    "",
    f"Articles attributed to Zules, {_MIRROR}",
    "mirror Apache-2.0; the original's licence was not seen",
    "validation only",
)
RUN_AS = Corpus(
    "articles/run-as.jsonl",
    "c9a61c9bbd75e0cf81db455a22b7a308413bff78dbf9c3794c311e3c8cbbfa8e",
    "",
    "RUN-AS, by Bonet-Jover et al. (marionieto51/NewsReliabilityAnnotation)",
    "none stated",
    "validation only",
)
CORPORA = (
    FAKEDES_TRAIN,
    FAKEDES_DEVELOPMENT,
    FLARES,
    FACTORES,
    NEWTRAL,
    SHORT_TEXTS,
    ZULES,
    RUN_AS,
)


def gather(folder: Path, corpora: Iterable[Corpus] = CORPORA, host: str = GITHUB) -> list[Corpus]:
    """Download into `folder` the corpora that it lacks, check all, and give those that it has."""
    present = []
    for corpus in corpora:
        file = folder / corpus.path
        if not file.exists() and corpus.origin:
            _download(f"{host}/{corpus.origin}", file, corpus.checksum)
        if not file.exists():
            _log.warning("Going on without %s, which has no pinned download", file)
        elif sha256(file) != corpus.checksum:
            raise InputError(f"{file} is not the pinned version: its checksum differs")
        else:
            present.append(corpus)
    return present


def _download(url: str, file: Path, checksum: str) -> None:
    _log.info("Downloading %s", url)
    with open_source(io.BytesIO(fetch(url).content), url) as source:
        content = source.read()
    if hashlib.sha256(content).hexdigest() != checksum:
        raise InputError(f"{url} is not the pinned version: its checksum differs")
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as stream:
        stream.write(content)
