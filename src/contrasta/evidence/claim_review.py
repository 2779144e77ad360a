"""schema.org ClaimReview as JSON-LD, read and written, and Google's rendering of it, read."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from contrasta.document import FactCheck, Ruling
from contrasta.evidence.ratings import ruling_of, ruling_on_scale
from contrasta.evidence.records import Skipped, fact_check_of
from contrasta.readers.dates import parse_date
from contrasta.readers.links import domain_of

_ENTITY = re.compile(r"&#?\w{1,32};")
_STARS = {Ruling.FALSE: 1, Ruling.MIXED: 3, Ruling.TRUE: 5}


def reviews_in(value: object, page_url: str = "") -> Iterator[FactCheck | Skipped]:
    """Every review in a JSON value: alone, in a list, a `@graph`, a feed or a Google response."""
    nodes = list(_nodes(value))
    named = {_text(node, "@id"): node for node in nodes if _text(node, "@id") and "name" in node}
    for node in nodes:
        if "claimReviewed" in node or "ClaimReview" in _listed(node.get("@type")):
            yield _from_schema(node, named, page_url)
        elif "claimReview" in node:
            yield from (_from_google(node, review) for review in _listed(node["claimReview"]))


def to_claim_review(fact_check: FactCheck) -> dict[str, Any]:
    """JSON-LD that `reviews_in` reads back as the same fact-check."""
    rating: dict[str, Any] = {"alternateName": fact_check.rating} if fact_check.rating else {}
    if stars := _STARS.get(fact_check.veracity):
        rating |= {"ratingValue": stars, "worstRating": 1, "bestRating": 5}
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": fact_check.url,
        "claimReviewed": fact_check.claim,
        "name": fact_check.title,
        "datePublished": fact_check.date,
        "author": fact_check.publisher and {"@type": "Organization", "name": fact_check.publisher},
        "reviewRating": rating and {"@type": "Rating", **rating},
        "itemReviewed": {"@type": "Claim", "text": fact_check.claim},
    }
    return {name: value for name, value in review.items() if value}


def _nodes(value: object) -> Iterator[dict[str, Any]]:
    """The objects in a JSON value, in order, however deep it is."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
            waiting.extend(reversed(item.values()))
        elif isinstance(item, list):
            waiting.extend(reversed(item))


def _from_schema(
    node: Mapping[str, Any], named: Mapping[str, Any], page_url: str
) -> FactCheck | Skipped:
    # The author is often a journalist, and the outlet then comes as the publisher.
    authors = [*_listed(node.get("author")), *_listed(node.get("publisher"))]
    authors = [named.get(_text(author, "@id"), author) for author in authors]
    authors.sort(key=lambda author: _text(author, "@type") == "Person")
    rating, ruling = _rating(_first(node.get("reviewRating")))
    return fact_check_of(
        claim=_text(node, "claimReviewed"),
        url=_address(node.get("url")) or _address(node.get("mainEntityOfPage")) or page_url,
        publisher=next(filter(None, (_text(a, "name") or _text(a) for a in authors)), ""),
        rating=rating,
        ruling=ruling,
        title=_text(node, "name") or _text(node, "headline"),
        date=parse_date(_text(node, "datePublished") or _text(node, "dateModified")),
    )


def _from_google(claim: Mapping[str, Any], review: object) -> FactCheck | Skipped:
    publisher = review.get("publisher") if isinstance(review, dict) else None
    rating, url = _text(review, "textualRating"), _address(review)
    return fact_check_of(
        claim=_text(claim, "text"),
        url=url,
        publisher=_text(publisher, "name") or _text(publisher, "site") or domain_of(url),
        rating=rating,
        ruling=ruling_of(rating),
        title=_text(review, "title"),
        date=parse_date(_text(review, "reviewDate")),
    )


def _rating(node: object) -> tuple[str, Ruling]:
    """The words decide. The number counts only where they do not, and only with its scale."""
    words = _text(node, "alternateName") or _text(node, "name") or _text(node)
    value, best = _text(node, "ratingValue"), _text(node, "bestRating")
    worst = _text(node, "worstRating")
    try:
        figure = float(value.replace(",", "."))
        on_scale = ruling_on_scale(figure, float(worst or min(figure, 1)), float(best))
    except ValueError:
        return words or value, ruling_of(words or value)
    if not words and on_scale is not Ruling.UNRATED:
        return f"{value}/{best}" if worst in ("", "0", "1") else value, on_scale
    return words, ruling_of(words, on_scale)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _first(value: object) -> Any:
    return next(iter(_listed(value)), None)


def _text(node: object, name: str = "") -> str:
    """A property as text, or the node itself. JSON-LD may wrap either in a list or a `@value`."""
    value = node if not name else node.get(name) if isinstance(node, dict) else None
    value = _first(value)
    if isinstance(value, dict):
        value = value.get("@value")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), str(value)).strip()


def _address(value: object) -> str:
    value = _first(value)
    return _text(value, "@id") or _text(value, "url") or _text(value)
