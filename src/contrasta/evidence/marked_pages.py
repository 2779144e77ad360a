"""The ClaimReview in a web page, as JSON-LD or as microdata."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from contrasta.evidence.claim_review import reviews_in
from contrasta.evidence.records import Entry, Skipped, placed
from contrasta.messages import Words, at
from contrasta.readers.dates import parse_date
from contrasta.readers.links import absolute, is_url
from contrasta.readers.markup import one_line, parse_html
from contrasta.readers.places import numbered, within
from contrasta.readers.source import Source
from contrasta.storage.fact_check_rows import page_of

_BEFORE_JSON = re.compile(r"^(?:[^[{]|\[CDATA\[)*+")
_STRING_OR_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*+"?)|,(?=\s*+[]}])', re.DOTALL)
_ARTICLE = re.compile(r'"(?:\w*Article|BlogPosting)"')
_COMMENTS = re.compile(r"/comments/|feed=comments|\bcomm?ent(?:ari|ário|s\b)", re.IGNORECASE)
_HEADLINES = ("//h1", "//*[@property='og:title']/@content", "//title")


@dataclass(frozen=True, slots=True)
class MarkedPage:
    entries: list[Entry]
    headline: str
    date: str
    site: str
    is_article: bool
    """By its own markup. A home page, a tag's page or a firewall's notice is none."""
    feeds: list[str]
    """The feeds of articles that the page announces, a section's own before the site's."""


def read_marked_page(source: Source) -> MarkedPage:
    tree = parse_html(source.text(), source.name)
    own = tree.xpath("string(//link[@rel='canonical']/@href | //*[@property='og:url']/@content)")
    address = absolute(own.strip(), source.url)
    # Some sites put their logo in one h1, and the headline in another.
    places = _HEADLINES if len(tree.xpath("//h1")) == 1 else _HEADLINES[1:]
    headlines = (one_line(tree.xpath(f"string({place})")) for place in places)
    date = parse_date(tree.xpath("string(//*[@property='article:published_time']/@content)"))
    return MarkedPage(
        [*_json_ld(tree, address, source.name), *_microdata(tree, address, source.name)],
        next(filter(None, headlines), ""),
        date,
        one_line(tree.xpath("string(//*[@property='og:site_name']/@content)")),
        bool(date) or _is_article(tree),
        _feeds(tree, source.url),
    )


def _is_article(tree: Any) -> bool:
    alone = """count(//article) = 1 and //article//time
        or count(//*[contains(@itemtype, 'Article')]) = 1"""
    scripts = tree.xpath("//script[contains(@type, 'ld+json')]/text()")
    return tree.xpath(alone) or any(map(_ARTICLE.search, scripts))


def _feeds(tree: Any, address: str) -> list[str]:
    links = tree.xpath("//link[@type='application/rss+xml' or @type='application/atom+xml'][@href]")
    feeds = (
        absolute(link.get("href").strip(), address)
        for link in links
        if not _COMMENTS.search(f"{link.get('href')} {link.get('title', '')}")
    )
    section = f"{page_of(address)}/"
    return sorted(filter(is_url, feeds), key=lambda feed: not page_of(feed).startswith(section))


def _json_ld(tree: Any, address: str, name: str) -> Iterator[Entry]:
    for script in tree.xpath("//script[contains(@type, 'ld+json')][contains(., 'laimReview')]"):
        where = within(name, numbered("line", script.sourceline))
        try:
            # Publishers wrap it in a comment, and leave line ends in strings and commas at the end.
            text = _STRING_OR_LAST_COMMA.sub(r"\1", _BEFORE_JSON.sub("", script.text, count=1))
            value, _ = json.JSONDecoder(strict=False).raw_decode(text)
        except (ValueError, RecursionError):
            yield Skipped(at(where, Words("import_bad_json")))
        else:
            yield from (placed(entry, where) for entry in reviews_in(value, address))


def _microdata(tree: Any, address: str, name: str) -> Iterator[Entry]:
    if not tree.xpath("//*[@itemscope][contains(@itemtype, 'ClaimReview')]"):
        return
    from extruct.w3cmicrodata import MicrodataExtractor  # It takes a while to load.

    try:
        items = _as_json_ld(MicrodataExtractor().extract_items(tree, address))
    except (ValueError, RecursionError):
        yield Skipped(at(name, Words("import_bad_microdata")))
    else:
        yield from (placed(entry, name) for entry in reviews_in(items, address))


def _as_json_ld(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json_ld(item) for item in value]
    if not isinstance(value, dict):
        return value
    properties = {name: _as_json_ld(item) for name, item in value.get("properties", {}).items()}
    if not properties:
        return value.get("value")
    return {"@type": value.get("type"), "@id": value.get("id"), **properties}
