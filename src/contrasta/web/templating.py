"""The desk's templates, which build on the report's."""

from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from contrasta.desk.items import Item
from contrasta.messages import Language
from contrasta.web.context import language_of
from contrasta.writers.html import environment


def templates(language: Language) -> Environment:
    return environment(language, Path(__file__).with_name("templates"))


def page(request: Request, name: str, status: int = 200, **context: Any) -> HTMLResponse:
    template = templates(language_of(request)).get_template(name)
    return HTMLResponse(template.render(request=request, **context), status)


def item_context(item: Item, *, editable: bool) -> dict[str, Any]:
    """What `reviewed.html` needs, beside the report."""
    return {
        "item": item,
        "editable": editable,
        "own_spans": {span.start: span for span in item.corrections.spans},
    }
