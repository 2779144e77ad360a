"""The shipped model's card, from its data and its scores."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from contrasta.lab.encoder.training import STUDENT, TEACHER
from contrasta.lab.scoring import Scores
from contrasta.lab.shipped.data import Data
from contrasta.lab.tables import with_interval


def model_card(data: Data, scores: Scores) -> str:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters.update(figure="{:.3f}".format, percent="{:.1%}".format)
    template = Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        data=data, scores=scores, student=STUDENT, teacher=TEACHER, interval=with_interval
    )
