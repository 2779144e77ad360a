"""One self-contained HTML file. The review desk shows the same templates."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from contrasta.document import Failure, PartLabel, Question, Report, Veracity, Wording
from contrasta.messages import Language, say, translate
from contrasta.veracity.scale import HIGH, LOW
from contrasta.writers import layout, phrases

TEMPLATES = Path(__file__).with_name("templates")
STYLESHEET = TEMPLATES / "report.css"


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    write_page(environment(language), results, stream)


def write_page(
    templates: Environment,
    results: Iterable[Report | Failure],
    stream: BinaryIO,
    fragment: str = "report.html",
    **context: Any,
) -> None:
    """The page around each result's `fragment`. With several results, each one folds away."""
    results = iter(results)
    opening = list(islice(results, 2))
    write_template(
        templates.get_template("report_page.html"),
        stream,
        results=chain(opening, results),
        only=opening[0] if len(opening) == 1 else None,
        fragment=fragment,
        **context,
    )


def write_template(template: Template, stream: BinaryIO, **context: Any) -> None:
    """A page that holds the stylesheet, and allows no other."""
    css = STYLESHEET.read_text(encoding="utf-8")
    css_hash = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    page = template.stream(css=css, css_hash=css_hash, **context)
    page.enable_buffering(500)
    for chunk in page:
        stream.write(phrases.printable(chunk).encode())


@cache
def environment(language: Language, *folders: Path) -> Environment:
    """The report's templates, and any in `folders`, speaking one language."""
    templates = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        language=language,
        t=lambda code, **values: translate(code, language, **values),
        say=partial(say, language=language),
        phrases=phrases,
        layout=layout,
        grid=_grid,
        thresholds=(LOW, HIGH),
        PartLabel=PartLabel,
        Question=Question,
        Veracity=Veracity,
        Wording=Wording,
    )
    templates.filters["consecutive"] = _consecutive
    templates.tests["web_address"] = is_web_address
    templates.tests["failure"] = lambda result: isinstance(result, Failure)
    return templates


def is_web_address(url: str) -> bool:
    """Only these become links."""
    return re.fullmatch(r"https?://[^\s/]\S*", url, re.IGNORECASE) is not None


def _consecutive(items: Iterable[Any], attribute: str) -> list[tuple[Any, list[Any]]]:
    return [(key, list(group)) for key, group in groupby(items, attrgetter(attribute))]


def _grid(report: Report) -> dict[PartLabel, dict[Question, Counter[str]]]:
    """For each part and question: how many spans in `all`, how many `unreliable` and `false`."""
    present = {part.label for part in report.parts} | {span.part for span in report.spans}
    grid = {p: {q: Counter[str]() for q in Question} for p in PartLabel if p in present}
    for span in report.spans:
        grid[span.part][span.label].update(("all", span.wording, span.veracity))
    return grid
