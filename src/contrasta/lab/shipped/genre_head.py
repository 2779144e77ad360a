"""Trains the genre heads, and finds how unfamiliar a text must be for style to abstain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from contrasta.lab.corpora import Example
from contrasta.lab.shipped.heads import Lesson, designs, fit_classes, rows_of
from contrasta.lab.shipped.post_data import Posts, framed, sample, speeches
from contrasta.lab.shipped.posts import Marked
from contrasta.model.head import Bags
from contrasta.text.folding import LINK
from contrasta.veracity.classifier import Classifier
from contrasta.veracity.genre import GENRES
from contrasta.veracity.judge import StyleJudge, known_shares

_MIN_TEXTS = 4
_INVERSE_PENALTY = 10.0
_VECTOR_SCALE = 0.05
_STORY_LOG_ODDS = (2.0, 1.0)
"""Added to the odds of a story, in the full head and in the quick one."""
_UNFAMILIAR_PERCENT = 0.5
_SAMPLE = 2500
_ADDRESSES = re.compile(rf"{LINK.pattern}|@\S+")
# The written cases' own names for their genres. Any other is a story.
_WRITTEN = {
    **dict.fromkeys(("column", "editorial", "letter", "opinion"), "opinion"),
    **dict.fromkeys(("notice", "school", "neighbourhood", "warning"), "notice"),
    "personal": "chat",
}


def genre_texts(posts: Posts, tagged: Sequence[Marked]) -> Iterator[tuple[str, list[str], float]]:
    yield "story", framed(sample(posts.hoaxes, 100), "denial"), 0.5
    yield "statement", sample(posts.diplomats, _SAMPLE), 0.3
    yield "statement", [text for text, _ in posts.politicians], 0.2
    for marked in (posts.transcripts, tagged):
        yield "statement", sample((text for text, _ in marked), _SAMPLE), 0.3
        yield "speech", speeches(marked), 0.5
    # A set speech is denser in claims than a day in parliament.
    yield "speech", speeches([marked for marked in posts.transcripts if marked.worthy]), 0.3
    yield "opinion", posts.replies, 1.5
    for kind, texts in posts.honest.items():
        if kind != "news":
            yield "notice" if kind == "service" else kind, texts, 2.0


def written_lessons(written: Sequence[Example]) -> Iterator[Lesson]:
    for example in written:
        genre = None if example.fake else _WRITTEN.get(example.document.article.extra["genre"])
        yield (
            (genre, [example], 1.0) if genre else ("story", [example], 0.3 if example.fake else 0.1)
        )


def with_genres(judge: StyleJudge, lessons: Sequence[Lesson]) -> StyleJudge:
    names, examples, weights = rows_of(lessons)
    labels = [GENRES.index(name) for name in names]
    texts = [_with_even_links(example.text, number) for number, example in enumerate(examples)]
    entries = judge.phraser(texts).weighted(judge.idf)
    bags = Bags(len(texts), entries.owners, entries.features)
    heads = []
    both = designs(bags, examples, _MIN_TEXTS, _VECTOR_SCALE)
    for design, log_odds in zip(both, _STORY_LOG_ODDS, strict=True):
        slopes, biases = fit_classes(design, labels, weights, _INVERSE_PENALTY)
        biases[GENRES.index("story")] += log_odds
        heads.append(design.head(slopes, biases))
    least_known = float(np.percentile(known_shares(entries, len(texts)), _UNFAMILIAR_PERCENT))
    return replace(judge, genres=Classifier(*heads), least_known=least_known)


def _with_even_links(text: str, number: int) -> str:
    """Whether a corpus kept its links and mentions must not give its genre away."""
    plain = _ADDRESSES.sub(" ", text)
    return (plain, f"{plain} https://x.example", f"@a {plain} https://x.example")[number % 3]
