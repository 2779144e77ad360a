"""Trains all that judges a text: its style, its genre, and whether it is a scam."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from contrasta.lab.corpora import Example
from contrasta.lab.shipped import genre_head, scam_head
from contrasta.lab.shipped.data import Data, analysed, examples_of
from contrasta.lab.shipped.heads import Lesson
from contrasta.lab.shipped.post_data import Posts, tagged_speech
from contrasta.lab.shipped.verdict import train_scorer, vocabulary
from contrasta.phases import Phase
from contrasta.veracity.classifier import Classifier
from contrasta.veracity.judge import StyleJudge

_SOUND_WEIGHT = 0.08
_POST_SHARPNESS = 1.6
"""Calibrated together with articles and bare headlines, the scorer is too timid on posts."""


def train_judges(
    data: Data, posts: Posts, phases: Sequence[Phase]
) -> tuple[StyleJudge, Classifier]:
    """The judge of style and genre, and the scams' classifier. `data` has been analysed."""

    def read(texts: Iterable[str], fake: bool | None = None) -> list[Example]:
        return analysed(examples_of(texts, fake), *phases)

    def taught(lessons: Iterable[tuple[str, list[str], float]]) -> list[Lesson]:
        return [(name, read(texts), weight) for name, texts, weight in lessons]

    articles = [*data.train, *data.development]
    hoaxes, checked = read(posts.hoaxes, True), read(posts.checked_posts, True)
    reviews = read(posts.reviews, False)
    others = taught(genre_head.genre_texts(posts, tagged_speech(data.folder)))
    invented, news = read(posts.written_hoaxes, True), read(posts.honest["news"], False)
    style = _style_judge(data, hoaxes, [*checked, *reviews, *invented, *news], others)
    stories: list[Lesson] = [
        ("story", [*articles, *reviews], 0.3),
        ("story", data.short, 0.5),
        ("story", hoaxes, 1.0),
        ("story", checked, 1.5),
        ("story", invented, 2.0),
        ("story", news, 0.3),
    ]
    lessons = [*stories, *others, *genre_head.written_lessons(data.written)]
    sound = [example for example in (*data.short, *data.written, *reviews) if not example.fake]
    scams = [*taught(scam_head.scam_texts(posts)), ("none", sound, _SOUND_WEIGHT)]
    return genre_head.with_genres(style, lessons), scam_head.train_scams(scams)


def _style_judge(
    data: Data, hoaxes: Sequence[Example], posts: Sequence[Example], others: Sequence[Lesson]
) -> StyleJudge:
    """The other genres only widen the vocabulary."""
    labelled = [*data.train, *data.development, *data.short]
    ordinary = [example for _, examples, _ in others for example in examples]
    everything = (*labelled, *data.written, *hoaxes, *posts, *ordinary)
    phraser, idf = vocabulary([example.text for example in everything])
    # With all the hoaxes in the calibration, short true texts would be accused too often.
    calibrating, teaching = [*labelled, *hoaxes[::2]], [*data.written, *hoaxes[1::2], *posts]
    timid = train_scorer(phraser, idf, calibrating, teaching)
    return StyleJudge(
        phraser,
        idf,
        train_scorer(phraser, idf, labelled, data.written),
        replace(timid, full=timid.full * _POST_SHARPNESS, quick=timid.quick * _POST_SHARPNESS),
    )
