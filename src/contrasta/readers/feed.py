"""The items of an RSS or Atom feed, as articles."""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import urljoin

from lxml import etree

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.dates import parse_date
from contrasta.readers.links import domain_of
from contrasta.readers.markup import one_line, paragraphs, parse_html, parse_xml
from contrasta.readers.source import Source

_MARKUP = re.compile(r"</\w+>|<(?:p|br|hr|img)\b[^<>]*>", re.IGNORECASE)


def read_feed(source: Source) -> Iterator[Article | Failure]:
    """Each item with the text that the feed itself gives. Its id is its guid, or else its link."""
    root = parse_xml(source.text(), source.name)
    items = list(root.iter("{*}item", "{*}entry"))
    if not items:
        raise source.error("the feed has no items")
    for number, item in enumerate(items, 1):
        link = _link(item, source.url)
        name = one_line(_text(item, "guid", "id")) or link or str(number)
        try:
            yield _article(item, name, link)
        except InputError as error:
            yield Failure(name, f"{source.name}, item {number}: {error}")


def _article(item: etree._Element, name: str, link: str) -> Article:
    summary = _prose(item, "description", "summary")
    content = _prose(item, "encoded", "content")
    # Beside the full text, a summary is the standfirst, unless it is an excerpt of that text.
    excerpt = not content or one_line(summary)[:40].rstrip("[.…] ") in one_line(content)
    article = Article(
        content or summary,
        headline=one_line(unescape(_prose(item, "title"))),
        subtitle="" if excerpt else summary,
        id=name,
        author=one_line(_text(item, "creator", "author/{*}name", "author")),
        date=parse_date(_text(item, "pubDate", "published", "date", "updated")),
        domain=domain_of(link),
        url=link,
    )
    if not article.content:
        raise InputError("it has no title and no text")
    return article


def _find(item: etree._Element, *tags: str) -> etree._Element | None:
    """The first of these children that holds text. Media RSS reuses their names for pictures."""
    for tag in tags:
        for child in item.iterfind(f"{{*}}{tag}"):
            if "/mrss" not in child.tag and "".join(child.itertext()).strip():
                return child
    return None


def _text(item: etree._Element, *tags: str) -> str:
    child = _find(item, *tags)
    return "" if child is None else "".join(child.itertext())


def _prose(item: etree._Element, *tags: str) -> str:
    child = _find(item, *tags)
    if child is None:
        return ""
    if len(child):  # Markup written in place, not escaped.
        markup = etree.tostring(child, encoding="unicode", with_tail=False)
        markup = markup.partition(">")[2].rpartition("<")[0]
    elif _MARKUP.search(child.text) and child.get("type") != "text":
        markup = child.text
    else:
        return unescape(child.text).strip()
    return "\n".join(paragraphs(parse_html(markup, "its text")))


def _link(item: etree._Element, base: str) -> str:
    for link in item.iterfind("{*}link"):
        target = (link.get("href") or link.text or "").strip()
        if target and link.get("rel", "alternate") == "alternate":
            return target if "//" in target else urljoin(base, target)
    return ""
