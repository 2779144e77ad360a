"""The items of an RSS or Atom feed, as articles."""

import io
import re
from collections.abc import Iterator
from html import unescape
from typing import Any

import feedparser

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.messages import Words
from contrasta.readers.dates import parse_date
from contrasta.readers.limits import MAX_FEED_TAGS
from contrasta.readers.links import absolute, domain_of, is_url
from contrasta.readers.markup import one_line, paragraphs, parse_html, parseable
from contrasta.readers.source import Source

_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF)\b", re.IGNORECASE)
# feedparser would take a picture's title and caption for the item's own.
_OF_A_PICTURE = re.compile(r"(</?)media:(?:title|description)\b")
_MARKUP = re.compile(r"</\w+>|<(?:p|br|hr|img)\b[^<>]*>", re.IGNORECASE)


def read_feed(source: Source) -> Iterator[Article | Failure]:
    """Each item with the text that the feed itself gives. Its id is its guid, or else its link."""
    if not (items := parse_feed(source).entries):
        raise source.error("read_feed_empty")
    for number, item in enumerate(items, 1):
        link = link_of(item, source.url)
        name = one_line(item.get("id", "")) or link or source.id_of(number)
        try:
            yield _article(item, name, link)
        except InputError as error:
            yield source.failure(name, "item", number, error)


def parse_feed(source: Source) -> Any:
    text = source.text()
    if not (root := _ROOT.search(text)):
        raise source.error("read_not_a_feed")
    # What comes before the root may declare entities, or an encoding that is now undone.
    text = _OF_A_PICTURE.sub(r"\1media:caption", text[root.start() :])
    data = parseable(text, source.name, MAX_FEED_TAGS)
    try:
        # feedparser would take bare bytes for the name of a file to open.
        return feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # It has no error of its own.
        raise source.error("read_feed_damaged", cause=error) from error


def headline_of(item: Any) -> str:
    return one_line(_prose(item.get("title_detail")))


def date_of(item: Any) -> str:
    return str(item.get("published") or dict(item).get("updated", ""))


def _article(item: Any, name: str, link: str) -> Article:
    summary = _prose(item.get("summary_detail"))
    content = _prose(next(iter(item.get("content", ())), None))
    # Beside the full text, a summary is the standfirst, unless it is an excerpt of that text.
    excerpt = not content or one_line(summary)[:40].rstrip("[.…] ") in one_line(content)
    article = Article(
        content or summary,
        headline=headline_of(item),
        subtitle="" if excerpt else summary,
        id=name,
        author=one_line(item.get("author_detail", {}).get("name") or item.get("author", "")),
        date=parse_date(date_of(item)),
        domain=domain_of(link),
        url=link,
    )
    if not article.content:
        raise InputError(Words("read_blank_item"))
    return article


def _prose(detail: Any) -> str:
    if not detail:
        return ""
    if _MARKUP.search(detail.value) and "html" in detail.type:
        return "\n".join(paragraphs(parse_html(detail.value, Words("place_its_text"))))
    return str(unescape(detail.value)).strip()


def link_of(item: Any, base: str) -> str:
    for link in item.get("links", ()):
        if link.get("rel") == "alternate" and (target := link.get("href", "").strip()):
            return absolute(target, base)
    # feedparser gives a permalink guid as the link, be it an address or not.
    return str(item.link) if is_url(item.get("link")) else ""
