"""The shipped model's card, from the corpora that it was built with."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from contrasta.lab.encoder.slimming import WIDTH
from contrasta.lab.encoder.training import STUDENT, TEACHER
from contrasta.lab.shipped.data import written_cases
from contrasta.lab.shipped.sources import POST_CORPORA, Corpus


def model_card(corpora: Sequence[Corpus]) -> str:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    template = Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        corpora=corpora,
        has_posts=set(POST_CORPORA) <= set(corpora),
        written=len(written_cases()),
        student=STUDENT,
        teacher=TEACHER,
        width=WIDTH,
    )
