"""Tokens as spaCy analyses them, with the features of table 5 of Bonet-Jover et al."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from sys import intern
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Token as SpacyToken

from contrasta.document import Document
from contrasta.errors import ContrastaError
from contrasta.lab.systems.settings import Common


class Token(NamedTuple):
    start: int
    end: int
    text: str
    pos: str
    is_stop: bool
    features: tuple[str, ...]
    role: str


@dataclass(frozen=True)
class SpacySettings(Common):
    spacy: str = ""
    """A spaCy pipeline's name or folder. By default, the medium-sized one of the language."""

    def __post_init__(self) -> None:
        genre = "web" if self.language in ("en", "zh") else "news"
        object.__setattr__(self, "spacy", self.spacy or f"{self.language}_core_{genre}_md")


@cache
def _load(name: str) -> Language:
    try:
        return spacy.load(name)
    except (OSError, ImportError) as error:
        raise ContrastaError(
            f"spaCy cannot load '{name}': run python -m spacy download {name}, "
            "or train with --spacy and another pipeline, such as blank:es"
        ) from error


def parse(document: Document, settings: SpacySettings) -> tuple[tuple[Token, ...], ...]:
    """The tokens of each sentence. A line end that follows a sentence is its last token."""
    return _parse(document.text, tuple(s.start for s in document.sentences), settings.spacy)


# Parsing is the slowest step, and each phase and each fold asks for the same articles.
@lru_cache(maxsize=4096)
def _parse(text: str, starts: tuple[int, ...], pipeline: str) -> tuple[tuple[Token, ...], ...]:
    sentences = (text[start:end] for start, end in pairwise([*starts, len(text)]))
    return tuple(
        tuple(_token(token, start) for token in parsed)
        for start, parsed in zip(starts, _load(pipeline).pipe(sentences), strict=True)
    )


def _token(token: SpacyToken, offset: int) -> Token:
    features = (
        f"text={token.text}",
        f"lemma={token.lemma_}",
        f"pos={token.pos_}",
        f"tags={token.morph}",
        f"dep={token.dep_}",
        f"shape={token.shape_}",
        f"entity={token.ent_type_}",
        f"alpha={token.is_alpha}",
        f"stop={token.is_stop}",
    )
    start = offset + token.idx
    return Token(
        start,
        start + len(token),
        intern(token.text),
        intern(token.pos_),
        token.is_stop,
        tuple(map(intern, features)),
        intern(_role(token)),
    )


def _role(token: SpacyToken) -> str:
    """In place of FreeLing's semantic role: what the token's phrase is to the nearest verb.

    That is the phrase's dependency label and the word that introduces it, such as "obl en".
    """
    phrase = token
    for above in token.ancestors:
        if above.pos_ == "VERB" or above.dep_ == "ROOT":
            break
        phrase = above
    markers = (child.lower_ for child in phrase.lefts if child.dep_ in ("case", "mark"))
    return f"{phrase.dep_} {next(markers, '')}".strip()
