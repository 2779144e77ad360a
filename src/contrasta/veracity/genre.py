"""The kind of text. Style can tell hoaxes from news, and must not accuse the other kinds."""

from collections.abc import Sequence

import numpy as np

from contrasta.document import Document, Message, Reason, Verdict
from contrasta.model.head import Doubles, softmax
from contrasta.structure.turns import is_debate
from contrasta.veracity.scale import HIGH, abstaining, shift, verdict_of

NAME = "genre"
GENRES = ("story", "statement", "speech", "chat", "notice", "opinion", "warning", "other")
"""A story tells of events, truly or not. It is the one genre that style is validated on."""
SPEECH = Message("genre_speech")

_ORDINARY = 0.2
"""The probability that goes with a genre other than a story, unless style gives a lower one."""
_SURE_STORY = 0.9
"""To accuse takes this chance of a story. The quick head is stricter already, by its bias."""
_NO_CLAIM = 1.2
_LEAST_SHIFT = 0.1
_SPEECH_TOKENS = 50


def chances_of(documents: Sequence[Document], logits: Doubles) -> list[list[float]]:
    """The probability of each of `GENRES`. A text in which no claim was found is seldom a story."""
    lacks_claims = np.array([bool(d.vectors) and not d.claims for d in documents])
    penalties = _NO_CLAIM * np.outer(lacks_claims, np.equal(GENRES, "story"))
    return list(softmax(logits - penalties).tolist())


def in_genre(
    document: Document, style: Verdict, chances: Sequence[float], tokens: int, is_familiar: bool
) -> Verdict:
    """Style's probability as far as the text is a story, and a low one as far as it is not."""
    story, *others = chances
    genre = GENRES[1 + others.index(max(others))]
    before = style.p_fake or 0.0
    after = story * before + (1 - story) * min(before, _ORDINARY)
    weight, reasons = shift(before, after), style.reasons
    is_speech = genre == "speech" and max(others) > 0.5 and tokens >= _SPEECH_TOKENS
    if is_speech or is_debate(document):
        return abstaining(after, Reason(SPEECH, weight), reasons)
    if after >= HIGH and story < _SURE_STORY and document.vectors:
        return abstaining(after, Reason(Message("genre_unclear"), weight), reasons)
    if weight <= -_LEAST_SHIFT and story < 0.5:
        name = "statement" if genre == "speech" else genre
        reasons = (Reason(Message(f"genre_{name}"), weight), *reasons)
    elif weight <= -_LEAST_SHIFT:
        reasons = (*reasons, Reason(Message("genre_unclear"), weight))
    if is_familiar:
        return verdict_of(after, reasons)
    return abstaining(after, Reason(Message("genre_unfamiliar")), reasons)
