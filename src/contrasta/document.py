"""The document model that every phase reads and writes.

Offsets count code points of `Article.content` (the report's `text`), end exclusive.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Self

from contrasta.errors import InputError
from contrasta.messages import Words

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

MAX_ARTICLE_LENGTH = 1_000_000
"""Characters in one article: about a 500-page book."""

HIDDEN_LINKS = "hidden_links"
"""The key in an article's `extra` for the addresses behind its words, with spaces between."""

PICTURE_HASH = "picture_hash"
"""The key in `Article.extra` for the perceptual hash of the picture that it was read from."""

_MOST_MARKS = 30
_MAY_BE_MARK = r"[^\x00-\u02ff\w]"
# With its first character apart, the search is several times as fast.
_MAY_BE_MARKS = re.compile(f"{_MAY_BE_MARK}{_MAY_BE_MARK}{{{_MOST_MARKS},}}")


class PartLabel(StrEnum):
    HEADLINE = "HEADLINE"
    SUBTITLE = "SUBTITLE"
    LEAD = "LEAD"
    BODY = "BODY"
    CONCLUSION = "CONCLUSION"


class Question(StrEnum):
    WHAT = "WHAT"
    WHO = "WHO"
    WHEN = "WHEN"
    WHERE = "WHERE"
    WHY = "WHY"
    HOW = "HOW"


class Wording(StrEnum):
    """How a span is phrased. It says nothing about whether the span is true."""

    RELIABLE = "reliable"
    PARTIAL = "partial"
    UNRELIABLE = "unreliable"


class Veracity(StrEnum):
    """What the evidence says about a span."""

    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"


class Stance(StrEnum):
    """Where the author stands on words that they quote."""

    AGREES = "agrees"
    DISAGREES = "disagrees"
    UNKNOWN = "unknown"


class Ruling(StrEnum):
    """A publisher's free-text rating, on one scale."""

    TRUE = "true"
    FALSE = "false"
    MIXED = "mixed"
    UNRATED = "unrated"


class Framing(StrEnum):
    """How the words of a fact-check stand to the claim that it reviews."""

    CLAIM = "claim"
    """They are the claim."""
    CORRECTION = "correction"
    """They deny it, as a headline does."""
    AMBIGUOUS = "ambiguous"
    """They could be either, so a text on either side is shown the fact-check and no more."""
    COMMENTARY = "commentary"
    """They explain, warn or round up, and name no one claim."""


class Relation(StrEnum):
    """What an article does with a fact-checked claim."""

    REPEATS = "repeats"
    ABOUT = "about"
    RELATED = "related"


class VerdictLabel(StrEnum):
    LIKELY_TRUE = "likely_true"
    """Only evidence gives this."""
    NO_RED_FLAGS = "no_red_flags"
    """Nothing stands out in the style, and nobody has verified the text."""
    UNCERTAIN = "uncertain"
    LIKELY_FAKE = "likely_fake"
    NOT_ASSESSED = "not_assessed"


class Basis(StrEnum):
    """What a verdict rests on."""

    EVIDENCE = "evidence"
    STYLE = "style"


def normalise(text: str) -> str:
    """Normalise Unicode form, line ends and outer white space, and nothing else."""
    unified = text.replace("\r\n", "\n").replace("\r", "\n")
    return composed(unified).strip()


def composed(text: str) -> str:
    """In NFC, with at most 30 accents on a letter: sorting more of them takes quadratic time."""
    if len(text.encode("latin-1", "ignore")) == len(text):  # As most Spanish is. It has no marks.
        return text
    normal = unicodedata.normalize("NFC", _MAY_BE_MARKS.sub(_fewer_marks, text))
    return text if normal == text else _MAY_BE_MARKS.sub(_fewer_marks, normal)


def _fewer_marks(run: re.Match[str]) -> str:
    kept, marks = [], 0
    for character in run[0]:
        marks = marks + 1 if unicodedata.category(character).startswith("M") else 0
        if marks <= _MOST_MARKS:
            kept.append(character)
    return "".join(kept)


def _without_opening(text: str, title: str) -> str:
    """Tables often repeat the headline at the top of the text. It belongs in the report once."""
    words = title.split()
    if not words:
        return text
    *opening, rest = f"{text}\n.".split(maxsplit=len(words))
    if opening != words:
        return text
    rest = rest[:-2]
    own_line = text[: len(text) - len(rest)].rstrip(" \t").endswith("\n")
    # On the same line, a headline may instead be the first words of the first sentence.
    new_sentence = len(words) > 3 and not rest[:1].islower()
    return rest if not rest or own_line or new_sentence else text


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of the text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Passage") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Turn(Passage):
    """A stretch of speech: who says it and when it starts, each empty if unknown."""

    speaker: str = ""
    time: str = ""
    """As a reader would look it up in the recording, such as `00:12:05`."""


@dataclass(frozen=True, slots=True)
class Article:
    """An article or a message. Only `text` is needed, and it may open with the headline."""

    text: str
    headline: str = ""
    subtitle: str = ""
    id: str = ""
    author: str = ""
    date: str = ""
    domain: str = ""
    url: str = ""
    extra: Mapping[str, str] = field(default_factory=dict)
    """Other columns of the table row that the article came from."""
    turns: tuple[Turn, ...] = ()
    """For subtitles and recordings, in the order of `content`. `Article.spoken` places them."""

    @classmethod
    def spoken(cls, cues: Iterable[tuple[str, str, str]], id: str = "") -> Self:
        """From the words, speaker and time of each cue. A new speaker starts a new line."""
        pieces: list[str] = []
        turns: list[Turn] = []
        for words, speaker, time in cues:
            if words := " ".join(normalise(words).split()):
                if turns:
                    pieces.append(" " if speaker == turns[-1].speaker else "\n")
                start = turns[-1].end + 1 if turns else 0
                pieces.append(words)
                turns.append(Turn(start, start + len(words), speaker, time))
        return cls("".join(pieces), id=id, turns=tuple(turns))

    def __post_init__(self) -> None:
        length = len(self.headline) + len(self.subtitle) + len(self.text)
        if length > MAX_ARTICLE_LENGTH:
            raise InputError(Words("error_long_article", length=length, limit=MAX_ARTICLE_LENGTH))
        text = normalise(self.text)
        for name in ("headline", "subtitle"):
            if title := getattr(self, name):
                object.__setattr__(self, name, title := normalise(title))
                text = _without_opening(text, title)
        object.__setattr__(self, "text", text)
        try:
            self.content.encode()
        except UnicodeEncodeError as error:
            raise InputError(Words("error_surrogate")) from error

    @property
    def content(self) -> str:
        """Headline, subtitle and text, each on its own line."""
        return "\n".join(filter(None, (self.headline, self.subtitle, self.text)))


@dataclass(frozen=True, slots=True)
class Sentence(Passage):
    paragraph: int


@dataclass(frozen=True, slots=True)
class Part(Passage):
    label: PartLabel


@dataclass(frozen=True, slots=True)
class Quote(Passage):
    stance: Stance = Stance.UNKNOWN


@dataclass(frozen=True, slots=True)
class Span(Passage):
    """The answer to one of the six questions."""

    label: Question
    part: PartLabel = PartLabel.BODY
    wording: Wording = Wording.RELIABLE
    veracity: Veracity = Veracity.UNKNOWN


@dataclass(frozen=True, slots=True)
class Claim(Passage):
    """A passage that is worth a fact-checker's time. The higher its score, the more so."""

    score: float
    speaker: str = ""
    time: str = ""


@dataclass(frozen=True, slots=True)
class FactCheck:
    """One claim as a publisher reviewed it. `veracity` is the ruling on `under_review`."""

    claim: str
    """The words that were imported."""
    url: str
    publisher: str = ""
    rating: str = ""
    veracity: Ruling = Ruling.UNRATED
    title: str = ""
    date: str = ""
    id: str = ""
    """Given by the store. It outlasts corrections, and an export and import."""
    language: str = ""
    licence: str = ""
    appearances: tuple[str, ...] = ()
    """Links where the claim appeared."""
    framing: Framing | None = None
    """None until it has been worked out, which happens once, on import."""
    hoax: str = ""
    """What a correction denies, or the claim as a person put it right."""

    @property
    def under_review(self) -> str:
        return self.hoax or self.claim


@dataclass(frozen=True, slots=True)
class Match(Passage):
    relation: Relation
    score: float
    fact_check: FactCheck


@dataclass(frozen=True, slots=True)
class Message:
    """Something to tell the reader: a code and its values, put into words by the writers."""

    code: str
    values: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reason:
    """One thing that moved the verdict. `weight` is its share of the log-odds of fake."""

    message: Message
    weight: float = 0.0
    passages: tuple[Passage, ...] = ()
    from_evidence: bool = False
    """Whether it cites a fact-check. Any other reason is one of style."""


@dataclass(frozen=True, slots=True)
class Verdict:
    label: VerdictLabel
    p_fake: float | None
    reasons: tuple[Reason, ...] = ()
    p_style: float | None = None
    """What style alone gives. None where evidence is not weighed against style."""
    style_label: VerdictLabel | None = None
    """The label that style alone gives, kept while evidence is weighed over it."""
    basis: Basis = Basis.STYLE


@dataclass(frozen=True, slots=True)
class Advice:
    """Something for an editor to ask about. It has no part in the verdict."""

    message: Message
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """An article on its way through the phases, each of which returns a fuller copy."""

    article: Article
    text: str
    sentences: tuple[Sentence, ...] = ()
    parts: tuple[Part, ...] = ()
    quotes: tuple[Quote, ...] = ()
    spans: tuple[Span, ...] = ()
    claims: tuple[Claim, ...] = ()
    matches: tuple[Match, ...] = ()
    notices: tuple[Message, ...] = ()
    """What was or was not searched, and anything else that qualifies the report."""
    vectors: tuple["NDArray[float32]", ...] = field(default=(), compare=False, repr=False)
    """The encoder's vector for each sentence. The verdict reads them, and a report drops them."""
    gists: tuple["NDArray[float32]", ...] = field(default=(), compare=False, repr=False)
    """Likewise, what the claim finder reads of each sentence."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report(Document):
    """A document that has been through every phase."""

    verdict: Verdict
    unanswered: tuple[Question, ...] = ()
    """Questions that the opening (headline, subtitle and lead) does not answer."""
    worth_checking: tuple[Passage, ...] = ()
    """The few sentences to verify first, best first."""
    advice: tuple[Advice, ...] = ()


@dataclass(frozen=True, slots=True)
class Failure:
    """An input that could not be read. It takes a report's place in the output."""

    id: str
    error: str
    extra: Mapping[str, str] = field(default_factory=dict)
