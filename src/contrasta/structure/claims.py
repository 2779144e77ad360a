"""The sentences that are worth a fact-checker's time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from contrasta.document import Claim, Document, Passage
from contrasta.model.encoder import Encoder
from contrasta.model.grams import bags_of
from contrasta.model.head import Bags, Doubles, Head
from contrasta.model.tagging import Floats
from contrasta.structure.turns import attributed, labels_in, turns_of
from contrasta.text.folding import EMOJI, LINK, any_of, blanked, fold

FILE = "claims.safetensors"

_THRESHOLD, _POST_THRESHOLD = 0.22, 0.28
_JOINT_SENTENCES = 3
_POST_LENGTH = 700
_POST_SIGNS = re.compile(rf"{LINK.pattern}|{EMOJI.pattern}|[#@]\w")
_NOT_WORDS = re.compile(rf"{LINK.pattern}|@\S+")
_QUANTITIES = (
    re.compile(r"\d ?%|por ciento"),
    re.compile(r"\b(?:19|20)\d\d\b"),
    re.compile(r"\d[.,]\d{3}"),
    re.compile(r"millon|\bmil\b|\d ?m\b"),
    re.compile(r"[€$]|euros|pesos|dolares"),
    re.compile(r"(?<!\w)\d+"),
    re.compile(r"\d[:.]\d\d\b|\d ?h\b"),
    re.compile(r"\d de (?:ene|feb|mar|abr|may|jun|jul|ago|sep|oct|nov|dic)"),
    re.compile(r"\?"),
    any_of("mas|menos|mayor|menor|peor|mejor"),
    any_of(r"doble|mitad|tercio|(?:dupl|tripl)\w+|de cada|record|unic[oa]|primera vez"),
    any_of("dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|veinte|treinta|cien"),
)


class Said(NamedTuple):
    passage: Passage
    words: str
    vector: Floats
    gist: Floats
    in_post: bool
    """Fact-checkers ask more of a sentence in a post than of one in a speech."""


def features_of(sentences: Sequence[Said]) -> tuple[Bags, Doubles]:
    """Their words, and their measures: vector, counts of each kind of quantity, and gist."""
    plain = [_NOT_WORDS.sub(" ", sentence.words) for sentence in sentences]
    counts = [[len(kind.findall(text)) for kind in _QUANTITIES] for text in map(fold, plain)]
    _, _, vectors, gists, in_post = zip(*sentences, strict=True)
    quantities = np.sqrt(np.minimum(counts, 3))
    return bags_of(plain), np.column_stack([vectors, quantities, in_post, gists])


def said_in(document: Document, encoder: Encoder) -> Iterator[Said]:
    """Each sentence without a transcript's labels, whose figures would pass for a claim's."""
    text = blanked(document.text, labels_in(document.text))
    in_post = len(text) <= _POST_LENGTH and bool(_POST_SIGNS.search(text))
    read = zip(document.sentences, document.vectors, document.gists, strict=True)
    for sentence, vector, gist in read:
        words = sentence.of(text)
        if words.strip():
            start = sentence.end - len(words.lstrip())
            if words != sentence.of(document.text):
                (again,) = encoder.read([" ".join(words.split())])
                vector, gist = again.vector, again.gist
            yield Said(Passage(start, start + len(words.strip())), words, vector, gist, in_post)


@dataclass(frozen=True, slots=True)
class ClaimFinder:
    """It follows the span extractor, whose vectors and gists it reads."""

    head: Head
    """One column knows the claims of public life, and the other those of viral messages."""
    encoder: Encoder

    def __call__(self, documents: Sequence[Document]) -> list[Document]:
        said = [list(said_in(document, self.encoder)) for document in documents]
        if not any(said):
            return list(documents)
        logits = self.head(*features_of([sentence for own in said for sentence in own]))
        scores = iter((1 / (1 + np.exp(-logits.max(axis=1)))).round(4).tolist())
        found = []
        for document, own in zip(documents, said, strict=True):
            scored = [Claim(s.passage.start, s.passage.end, next(scores)) for s in own]
            claims = _worthy(scored, _POST_THRESHOLD if own and own[0].in_post else _THRESHOLD)
            found.append(replace(document, claims=attributed(claims, turns_of(document))))
        return found


def _worthy(sentences: Sequence[Claim], threshold: float) -> list[Claim]:
    """A claim may be spread over a few sentences, none enough alone. The best stands for it."""
    if claims := [claim for claim in sentences if claim.score >= threshold]:
        return claims
    best = sorted(sentences, key=lambda claim: -claim.score)[:_JOINT_SENTENCES]
    return best[:1] if 1 - np.prod([1 - claim.score for claim in best]) >= threshold else []
