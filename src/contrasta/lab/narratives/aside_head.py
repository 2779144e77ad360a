"""Fits the classifier that tells an aside from words that state something."""

import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.material import Material
from contrasta.lab.metrics import Array
from contrasta.lab.shipped.heads import Design, fit_classes
from contrasta.matching.network import Act, Network
from contrasta.model.head import Head
from contrasta.model.tagging import Floats
from contrasta.narratives.asides import clauses_of, features_of, words_in

_INVERSE_PENALTY = 30
_WEIGHT_OF_AN_ASIDE = 5
_JOINED, _READ = 1200, 1500
_SHORT = 70
_NAME = re.compile(r"(?<=[a-z] )[A-ZÁÉÍÓÚ]\w+(?: [A-ZÁÉÍÓÚ]\w+)*")
_SPEAKING = ("{}", "{}", "{}", "{} informa", "según {}", "{} avisa", "comunicado de {}")
_ASKING = ("es verdad que", "es cierto que", "sabéis si", "dicen que", "es falso que")
_SCAMS = Path(__file__).parents[1] / "shipped/written/messages/scams.txt"


def written_asides() -> list[str]:
    lines = _lines(Path(__file__).with_name("asides.txt"))
    return [aside for line in lines for aside in line.split(" | ")]


def fit(material: Material, asides: list[str], network: Network) -> tuple[Head, Floats]:
    """The classifier on words, and the weights on vectors."""
    rng = random.Random(0)
    replies = [reply for own in labelled.replies().values() for reply in own]
    cases = labelled.written_cases()
    claims = [*(c for own in material.claims.values() for c in own), *(c[0].claim for c in cases)]
    told = [p.text for case in cases for p in case if p.act in (Act.ASSERTS, Act.SAME_TOPIC)]
    prose = [*rng.sample(material.texts["short"], 400), *_lines(_SCAMS)]
    known = _plain([*asides, *_clauses(asides)])
    joined = _plain(" ".join(rng.sample(asides, rng.choice((2, 2, 3)))) for _ in range(_JOINED))
    stated = _plain([*claims, *told])
    # Some of a corpus's clauses are asides too, so they weigh little.
    clauses = sorted({*_plain(_clauses([*claims, *prose]))} - {*known})
    framed = _plain(f"{rng.choice(asides)} {claim}" for claim in rng.sample(claims, _JOINED))
    # A name before a colon says whose claim it is, and a question may hold a claim.
    names = sorted({*_plain(name for claim in claims for name in _NAME.findall(claim))} - {*known})
    names = [rng.choice(_SPEAKING).format(name) for name in rng.sample(names, _JOINED)]
    brief = [claim for claim in stated if len(claim) < _SHORT]
    asked = _plain(f"{rng.choice(_ASKING)} {claim}" for claim in rng.sample(brief, _READ // 5))

    texts, labels, weights = _rows(
        (True, _WEIGHT_OF_AN_ASIDE, known),
        (True, 1, joined + _plain(replies)),
        (False, 1, stated + names + asked),
        (False, 0.4, clauses + framed),
    )
    bags, measures = features_of(texts)
    design = Design(bags, 2).with_measures(measures, np.array([0.3]))
    head = design.head(*fit_classes(design, labels, weights, _INVERSE_PENALTY))

    short = [text for text in stated if len(text) < _SHORT]
    texts, labels, weights = _rows(
        (True, 3, known),
        (True, 1, rng.sample(_plain(replies), _READ // 4)),
        (False, 1, rng.sample(short, _READ) + names[: _READ // 3] + asked),
        (False, 0.5, rng.sample([text for text in clauses if len(text) < _SHORT], _READ)),
    )
    vectors = np.array([gist.vector for gist in network.read_all(texts, None)])
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300).fit(vectors, labels, weights)
    return head, np.append(model.coef_[0], model.intercept_).astype(np.float32)


def _rows(*lessons: tuple[bool, float, list[str]]) -> tuple[Sequence[str], Array, Array]:
    rows = [(text, label, weight) for label, weight, texts in lessons for text in texts]
    texts, labels, weights = zip(*rows, strict=True)
    return texts, np.array(labels), np.array(weights)


def _plain(texts: Iterable[str]) -> list[str]:
    return sorted({words_in(text) for text in texts} - {""})


def _clauses(texts: list[str]) -> set[str]:
    return {clause for text in texts for clauses in clauses_of(text) for clause in clauses}


def _lines(file: Path) -> list[str]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and line[0] not in "#["]
