"""A site's list of its articles: a feed, a sitemap, or a page of the WordPress API."""

import json
import re
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from contrasta.readers.dates import parse_date
from contrasta.readers.feed import date_of, headline_of, link_of, parse_feed
from contrasta.readers.formats import FEED
from contrasta.readers.links import absolute, is_url
from contrasta.readers.markup import NOT_IN_XML, one_line, parse_xml
from contrasta.readers.source import Source

_SITEMAP = re.compile(r"(?:<[?!][^>]*>\s*)*<(?:\w+:)?(?:urlset|sitemapindex)\b")
_WORDPRESS = re.compile(r'"title"\s*:\s*\{\s*"rendered"')
_CAMPAIGN = re.compile(r"(?<=[?&])utm_\w+=[^&#]*&?")
_TAG = re.compile(r"</?\w[^<>]*>")


@dataclass(frozen=True, slots=True)
class Listed:
    url: str
    headline: str = ""
    date: str = ""
    modified: str = ""
    """When it last changed, in a form that sorts by time."""


@dataclass(frozen=True, slots=True)
class Listing:
    items: list[Listed] = field(default_factory=list)
    parts: list[Listed] = field(default_factory=list)
    """The sitemaps of a sitemap index."""
    older: str = ""
    """The next page, which may turn out not to exist."""


def read_listing(source: Source) -> Listing | None:
    """None, with the source still unread, if it is no list of articles."""
    if FEED.is_in(source, ()):
        return _feed(source)
    if _SITEMAP.match(source.opening):
        return _sitemap(source)
    is_past_the_end = "/wp/v2/" in source.url and source.opening.strip() == "[]"
    if source.opening.startswith("[") and (_WORDPRESS.search(source.opening) or is_past_the_end):
        return _wordpress(source)
    return None


def _feed(source: Source) -> Listing:
    feed = parse_feed(source)
    items = [
        _listed(
            link_of(item, source.url),
            source,
            headline_of(item),
            date_of(item),
            "{}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*changed)
            if (changed := dict(item).get("updated_parsed"))
            else "",
        )
        for item in feed.entries
    ]
    links = {link.get("rel"): link.get("href", "") for link in feed.feed.get("links", ())}
    if older := links.get("next") or links.get("prev-archive"):
        return Listing(items, older=absolute(older, source.url))
    is_wordpress = "wordpress" in feed.feed.get("generator", "").lower()
    is_paged = is_wordpress or urlsplit(source.url).path.endswith("/feed/")
    return Listing(items, older=_next_page(source.url, "paged") if is_paged else "")


def _sitemap(source: Source) -> Listing:
    tree = parse_xml(source.text(), source.name)

    def entries(tag: str) -> list[Listed]:
        return [
            _listed(
                entry.findtext("{*}loc", ""),
                source,
                entry.findtext("{*}news/{*}title", ""),
                entry.findtext("{*}news/{*}publication_date", ""),
                entry.findtext("{*}lastmod", ""),
            )
            for entry in tree.iterfind(f"{{*}}{tag}")
        ]

    return Listing(entries("url"), entries("sitemap"))


def _wordpress(source: Source) -> Listing:
    try:
        posts = json.loads(source.text())
    except (ValueError, RecursionError) as error:
        raise source.error("read_wordpress") from error
    items = [
        _listed(
            _text(post, "link"),
            source,
            unescape(_TAG.sub("", _text(post, "title", "rendered"))),
            _text(post, "date"),
            _text(post, "modified_gmt") or _text(post, "modified"),
        )
        for post in posts
    ]
    return Listing(items, older=_next_page(source.url, "page"))


def _text(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def _listed(link: str, source: Source, headline: str, date: str, modified: str) -> Listed:
    """Its `url` is empty if it has no web address."""
    link, headline, modified = (
        one_line(NOT_IN_XML.sub(" ", t)) for t in (link, headline, modified)
    )
    url = link and _CAMPAIGN.sub("", absolute(link, source.url)).rstrip("?&")
    return Listed(url if is_url(url) else "", headline, parse_date(date), modified[:19])


def _next_page(url: str, parameter: str) -> str:
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    page = query.get(parameter, "1")
    if not (url and re.fullmatch(r"[0-9]{1,6}", page)):
        return ""
    return parts._replace(query=urlencode(query | {parameter: int(page) + 1})).geturl()
