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
    """`owner/repository/commit/path`, or empty if the file has no pinned download."""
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
_CHECKTHAT_2025 = "CheckThat! 2025, as mirrored in eduardo-morales/checkthat_2025"
HOAXES = Corpus(
    "posts/hoaxes.jsonl",
    "a881fe497f28131f6f2039ee69b2b8b5e48acd68be9e8a9058d19586143c9ce6",
    "",
    "Hoaxes collected by Tretiakov et al., as mirrored in Juanvelandia-p/Fake-News-IA",
    "reported as CC BY 4.0 and also as non-commercial",
    "verdict; claims",
)
CHECKED_POSTS = Corpus(
    "matching/posts.jsonl",
    "da30890a1a6dca2040f7983874fe7e1dd8782d7e46372da51684ea514b9169de",
    "",
    _CHECKTHAT_2025,
    "none stated",
    "verdict",
)
MORE_CHECKED_POSTS = Corpus(
    "posts/test-spa.csv",
    "1919a60104f1e4d12727437452746ebd615c6a1d05433237eb214372cfc02e1d",
    "",
    _CHECKTHAT_2025,
    "none stated",
    "verdict",
)
CHECKED_CLAIMS = Corpus(
    "fact-checks/claims.jsonl",
    "e2c4cbbbed65b0b8551323410d9933055ab653d584d3c79183952e60ccf9a7d3",
    "",
    _CHECKTHAT_2025,
    "none stated",
    "claims",
)
REVIEWS = Corpus(
    "matching/reviews.jsonl",
    "c4bd1677e82e7bcb75d36c86b14754d68191377daa7cde159a1b4259b9290e13",
    "",
    _CHECKTHAT_2025,
    "none stated",
    "verdict",
)
REPLIES = Corpus(
    "matching/pairs.jsonl",
    "6da1578cb87b0d8969cd86d7514dfaf79975b6af695d027eaac94b5594fe93b7",
    "",
    "Barcelona Supercomputing Center (TeMU-BSC/iberifier)",
    "none stated",
    "verdict",
)
DIPLOMATS = Corpus(
    "posts/train_t1_es.json",
    "512299e4f0e064df5ec9d8546b471c8b5476925e8d621522e67a59e5601721e4",
    "",
    "DIPROMATS 2023, by UNED, as mirrored in gplsi/Odesia_Challenge",
    "none stated",
    "verdict; scams",
)
POLITICIANS = Corpus(
    "check-worthy/CT22_spanish_1A_checkworthy.zip",
    "cbe7f6f972c3277f610edb4a432e29812d6777a46cf12613b0f32fd2cd8ec52b",
    "",
    "CheckThat! 2022, as mirrored in matttang7/CLEF2022-Task1",
    "research use",
    "claims; verdict; scams",
)
TRANSCRIPTS = Corpus(
    "check-worthy/processed_spanish_train.tsv",
    "a4799d021b52cba111dd3f619028d26a16daa372aa017ac5e6465ac8e80d416e",
    "",
    "CheckThat! 2024, as processed in badaa002/Multilingual-Check-worthiness-Estimation-in-Text",
    "none stated",
    "claims; verdict",
)
CHECK_WORTHY = Corpus(
    "check-worthy/dev.tsv",
    "411e451ea96b3e683f7f85a302d450a9128ac5913c0d6feb52bef4c2f1d831aa",
    "",
    "CheckThat! 2024, as mirrored in iai-group/clef2024-checkthat",
    "none stated",
    "validation only",
)
CHEQUEABOT = tuple(
    Corpus(
        f"chequeabot/{name}",
        checksum,
        "",
        "Chequeado (chequeado/chequeabot)",
        "MIT",
        "claims; verdict",
    )
    for name, checksum in {
        "frases_app_taggeadas.txt": (
            "d3b8be7ecbc840e50273c65bc32320e95a4f823906a9bb15b4d2b19e2c6c2625"
        ),
        "quesechequea_2014_03_01_presidencial_taggeado.txt": (
            "a6e63ffbb066efc64473eb089200d021274783565a7cf1151905770c0b1101d4"
        ),
        "quesechequea_2015_03_03_presidencial_taggeado.txt": (
            "512b1fae710a98f1a92abe92f0383585efee6579c0c18d6444770137db2aee65"
        ),
        "quesechequea_2015_primer_debate.txt": (
            "d3031b9fdbfafb2cab4b8d04b06a641b33f870e1d6b22029a95a0dddf924362e"
        ),
        "quesechequea_2016_03_01_presidencial_taggeado.txt": (
            "9089cc40004b12e4a19eff0183b3ab1a49e4fc612f55ba689b0746930c965443"
        ),
        "quesechequea_2017_03_01_presidencial_taggeado.txt": (
            "922144c104e4adc6b392ec8d7424eb944e3326162ed44322b5edea1bca4a393b"
        ),
    }.items()
)
POST_CORPORA = (
    HOAXES,
    CHECKED_POSTS,
    MORE_CHECKED_POSTS,
    CHECKED_CLAIMS,
    REVIEWS,
    REPLIES,
    DIPLOMATS,
    POLITICIANS,
    TRANSCRIPTS,
    CHECK_WORTHY,
    *CHEQUEABOT,
)
"""The claim, genre and scam heads need them all."""
CORPORA = (
    FAKEDES_TRAIN,
    FAKEDES_DEVELOPMENT,
    FLARES,
    FACTORES,
    NEWTRAL,
    SHORT_TEXTS,
    ZULES,
    RUN_AS,
    *POST_CORPORA,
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
