"""schema.org ClaimReview as JSON-LD, read and written, and Google's rendering of it, read."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.evidence.ratings import ruling_of, ruling_on_scale
from contrasta.evidence.records import Entry, cleaned, is_exported, restored, to_fields
from contrasta.readers.dates import parse_date
from contrasta.readers.links import absolute, domain_of

_ENTITY = re.compile(r"&#?\w{1,32};")
_STARS = {Ruling.FALSE: 1, Ruling.MIXED: 3, Ruling.TRUE: 5}
_AS_STORED = "urn:contrasta:stored"
"""The property that holds those of a fact-check's fields that schema.org's would not give back."""


def reviews_in(value: object, page_url: str = "") -> Iterator[Entry]:
    """Every review in a JSON value: alone, in a list, a `@graph`, a feed or a Google response."""
    nodes = list(_nodes(value))
    # Of the nodes that share an id, the fullest describes it and the others refer to it.
    named = {id: node for node in sorted(nodes, key=_size) if (id := _text(node, "@id"))}
    for node in nodes:
        if "claimReviewed" in node or _is_a("ClaimReview", node):
            fact_check = _from_schema(node, named, page_url)
            fields = _stored_fields(node, fact_check)
            yield restored(fields) if is_exported(fields) else cleaned(fact_check)
        elif "claimReview" in node:
            yield from (_from_google(node, review) for review in _listed(node["claimReview"]))


def links_in(value: object) -> tuple[str, ...]:
    """The addresses in a property such as `appearance`, each given as text or as a work."""
    return tuple(filter(None, (_text(item, "url") or _address(item) for item in _listed(value))))


def to_claim_review(fact_check: FactCheck) -> dict[str, Any]:
    """JSON-LD that `reviews_in` reads back as the same fact-check.

    The claim that it publishes is the one under review, so a correction gives its hoax.
    """
    appearances = [{"@type": "CreativeWork", "url": url} for url in fact_check.appearances]
    claim = {"@type": "Claim", "text": fact_check.under_review, "appearance": appearances}
    review = _filled(
        {
            "@context": "https://schema.org",
            "@type": "ClaimReview",
            "identifier": fact_check.id,
            "url": fact_check.url,
            "claimReviewed": fact_check.under_review,
            "name": fact_check.title or (fact_check.hoax and fact_check.claim),
            "datePublished": fact_check.date,
            "inLanguage": fact_check.language,
            "sdLicense": fact_check.licence,
            "author": fact_check.publisher
            and {"@type": "Organization", "name": fact_check.publisher},
            "reviewRating": _published_rating(fact_check),
            "itemReviewed": _filled(claim),
        }
    )
    read_back = _stored_fields(review, _from_schema(review, {}, ""))
    lost = {name: text for name, text in to_fields(fact_check).items() if text != read_back[name]}
    return review | _filled({_AS_STORED: fact_check.id and lost})


def _published_rating(fact_check: FactCheck) -> dict[str, Any]:
    """None beside words that may be the fact-checker's own: it would call a correction false."""
    if not fact_check.hoax and fact_check.framing not in (None, Framing.CLAIM):
        return {}
    rating: dict[str, Any] = _filled({"alternateName": fact_check.rating})
    if stars := _STARS.get(fact_check.veracity):
        rating |= {"ratingValue": stars, "worstRating": 1, "bestRating": 5}
    return rating and {"@type": "Rating", **rating}


def _filled(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value}


def _stored_fields(node: Mapping[str, Any], fact_check: FactCheck) -> dict[str, str]:
    """A review's fields, were it a store's export. Other publishers often misstate a language."""
    id, language = _text(node, "identifier"), _text(node, "inLanguage")
    fields = to_fields(replace(fact_check, id=id, language=language, framing=Framing.CLAIM))
    if isinstance(stored := node.get(_AS_STORED), dict):
        fields |= {name: text for name, text in stored.items() if isinstance(text, str)}
    return fields


def _size(node: Mapping[str, Any]) -> int:
    return sum(not name.startswith("@") for name in node)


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


def _from_schema(node: Mapping[str, Any], named: Mapping[str, Any], page_url: str) -> FactCheck:
    # The author is often a journalist, and the outlet then comes as the publisher.
    authors = _resolved(node, named, "author", "publisher")
    authors.sort(key=lambda author: _is_a("Person", author))
    rating, ruling = rating_of(_first(_resolved(node, named, "reviewRating")))
    claims = _resolved(node, named, "claimReviewed", "itemReviewed")
    # The name of any other work under review is its title, and not a claim.
    stated = [*_resolved(node, named, "claimReviewed"), *(c for c in claims if _is_a("Claim", c))]
    words = (_text(claim) or _text(claim, "text") or _text(claim, "name") for claim in stated)
    claims = [claim for claim in claims if isinstance(claim, dict)]
    url = _address(node.get("url")) or _address(node.get("mainEntityOfPage"))
    places = (claim.get(name) for claim in claims for name in ("firstAppearance", "appearance"))
    return FactCheck(
        claim=next(filter(None, words), ""),
        url=absolute(url, page_url),
        publisher=next(filter(None, (_text(a, "name") or _text(a) for a in authors)), ""),
        rating=rating,
        veracity=ruling,
        title=_text(node, "name") or _text(node, "headline"),
        date=parse_date(_text(node, "datePublished") or _text(node, "dateModified")),
        licence=_address(node.get("sdLicense")) or _text(_first(node.get("sdLicense")), "name"),
        appearances=tuple(link for place in places for link in links_in(place)),
    )


def _resolved(node: Mapping[str, Any], named: Mapping[str, Any], *names: str) -> list[Any]:
    """The values of some properties. One may be given elsewhere, and referred to by its `@id`."""
    values = (value for name in names for value in _listed(node.get(name)))
    pairs = ((named.get(_text(value, "@id")), value) for value in values)
    return [described | value if described else value for described, value in pairs]


def _is_a(kind: str, node: object) -> bool:
    """A type may be written in full, as in microdata, or with a prefix."""
    types = _listed(node.get("@type")) if isinstance(node, dict) else []
    return any(re.split("[/:]", _text(type))[-1] == kind for type in types)


def _from_google(claim: Mapping[str, Any], review: object) -> Entry:
    publisher = review.get("publisher") if isinstance(review, dict) else None
    rating, url = _text(review, "textualRating"), _address(review)
    fact_check = FactCheck(
        claim=_text(claim, "text"),
        url=url,
        publisher=_text(publisher, "name") or _text(publisher, "site") or domain_of(url),
        rating=rating,
        veracity=ruling_of(rating),
        title=_text(review, "title"),
        date=parse_date(_text(review, "reviewDate")),
    )
    return cleaned(fact_check)


def rating_of(node: object) -> tuple[str, Ruling]:
    """Words decide, even unknown ones. A number counts only without them, and with its scale."""
    words = _text(node, "alternateName") or _text(node, "name") or _text(node)
    if any(map(str.isalpha, words)):
        return words, ruling_of(words)
    value, best = _text(node, "ratingValue"), _text(node, "bestRating")
    worst = _text(node, "worstRating")
    try:
        figure = float(value.replace(",", "."))
        on_scale = ruling_on_scale(figure, float(worst or min(figure, 1)), float(best))
    except ValueError:
        return words or value, ruling_of(words or value)
    if not words and on_scale is not Ruling.UNRATED:
        return f"{value}/{best}" if worst in ("", "0", "1") else value, on_scale
    return words, ruling_of(words) if on_scale is Ruling.UNRATED else on_scale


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
