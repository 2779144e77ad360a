"""The desk's templates, which build on the report's."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from contrasta.desk import news
from contrasta.desk.database import Transaction
from contrasta.desk.faults import tell
from contrasta.desk.items import Item
from contrasta.desk.service import Desk
from contrasta.messages import Language
from contrasta.text import rating_codes
from contrasta.web import addresses
from contrasta.web.context import LANGUAGE_COOKIE, language_of
from contrasta.writers.html import environment


@cache
def templates(language: Language) -> Environment:
    found = environment(language, Path(__file__).with_name("templates"))
    found.globals["say"] = partial(tell, language=language)
    found.globals.update(addresses=addresses, ratings=rating_codes, language_cookie=LANGUAGE_COOKIE)
    return found


def page(
    request: Request, name: str, status: int = 200, language: Language | None = None, **context: Any
) -> HTMLResponse:
    template = templates(language or language_of(request)).get_template(name)
    return HTMLResponse(template.render(request=request, **context), status)


def intake_context(desk: Desk, db: Transaction) -> dict[str, Any]:
    """What `news.html` needs and, until there is an item, `welcome.html`."""
    latest = news.latest(db)
    if latest.has_items:
        return {"news": latest}
    story = Path(__file__).with_name("example.txt").read_text(encoding="utf-8")
    headline, _, text = story.partition("\n")
    example = {"headline": headline, "text": text}
    return {"news": latest, "example": example, "fact_checks": len(desk.store)}


def item_context(item: Item, *, editable: bool) -> dict[str, Any]:
    """What `reviewed.html` needs, beside the report."""
    return {
        "item": item,
        "editable": editable,
        "own_spans": {span.start: span for span in item.corrections.spans},
    }
