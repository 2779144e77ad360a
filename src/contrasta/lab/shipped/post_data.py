"""Posts, speech and messages, divided into what the model learns from and what it is scored on."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from contrasta.lab.shipped import posts, sources
from contrasta.lab.shipped.posts import Marked, is_frozen
from contrasta.text.language import obstacle

_REVIEW_LENGTH = 1500
_SPEECH_SENTENCES = (4, 14)
_SPEECHES = 250


@dataclass(frozen=True, slots=True)
class Posts:
    """One side of the division. Each text is on one side only, together with its copies."""

    hoaxes: list[str]
    checked_posts: list[str]
    reviews: list[str]
    replies: list[str]
    diplomats: list[str]
    transcripts: list[Marked]
    politicians: list[Marked]
    """To learn from, those of 2022. To score on, those of 2024."""
    scams: dict[str, list[str]]
    honest: dict[str, list[str]]
    written_hoaxes: list[str]

    @classmethod
    def load(cls, folder: Path, frozen: bool, taken: Iterable[str] = ()) -> Self:
        """`taken` are the texts of a corpus that overlaps the hoaxes and has its own division."""

        def side(texts: Iterable[str]) -> list[str]:
            return [text for text in dict.fromkeys(texts) if is_frozen(text) == frozen]

        def spanish(texts: Iterable[str]) -> list[str]:
            return [text for text in side(texts) if not obstacle(text, "es")]

        openings = set(map(posts.opening, taken))
        hoaxes = posts.json_lines(folder / sources.HOAXES.path)
        checked = posts.json_lines(folder / sources.CHECKED_POSTS.path)
        checked += posts.checked_posts(folder / sources.MORE_CHECKED_POSTS.path)
        transcripts = posts.transcripts(folder / sources.TRANSCRIPTS.path)
        if frozen:
            politicians = posts.check_worthy(folder / sources.CHECK_WORTHY.path)
        else:
            politicians = posts.politicians(folder / sources.POLITICIANS.path, "dev", "dev_test")
        return cls(
            spanish(text for text in hoaxes if posts.opening(text) not in openings),
            spanish(checked),
            side(text[:_REVIEW_LENGTH] for text in posts.json_lines(folder / sources.REVIEWS.path)),
            spanish(posts.replies(folder / sources.REPLIES.path)),
            side(posts.diplomats(folder / sources.DIPLOMATS.path)),
            [marked for marked in transcripts if is_frozen(marked.text) == frozen],
            politicians,
            {kind: side(texts) for kind, texts in posts.written("scams").items()},
            {kind: side(texts) for kind, texts in posts.written("honest").items()},
            side(posts.written("hoaxes")["hoax"]),
        )


def sample(texts: Iterable[str], count: int) -> list[str]:
    pool = list(texts)
    return random.Random(0).sample(pool, min(count, len(pool)))


def tagged_speech(folder: Path) -> list[Marked]:
    """Chequeado's speeches and debate, in order."""
    files = (folder / corpus.path for corpus in sources.CHEQUEABOT)
    return [marked for file in files for marked in posts.chequeabot(file)]


def speeches(sentences: Sequence[Marked]) -> list[str]:
    """Runs of consecutive sentences, as long as what somebody would paste of a speech."""
    chance = random.Random(0)
    starts = chance.sample(range(len(sentences) - max(_SPEECH_SENTENCES)), _SPEECHES)
    runs = (sentences[at : at + chance.randint(*_SPEECH_SENTENCES)] for at in starts)
    return [" ".join(marked.text for marked in run) for run in runs]


def framed(texts: Sequence[str], kind: str) -> list[str]:
    """Each text inside one of the model-written frames of that kind."""
    frames = posts.written("frames")[kind]
    return [frames[number % len(frames)].format(text) for number, text in enumerate(texts)]
