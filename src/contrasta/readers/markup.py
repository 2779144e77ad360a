"""Parse HTML and XML safely, and turn markup into paragraphs."""

import re
import sys
from typing import Any

from lxml import etree, html

from contrasta.errors import InputError
from contrasta.messages import Words, at
from contrasta.readers.limits import MAX_HTML_TAGS, MAX_NESTING, MAX_XML_TAGS

BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "figure", "h1", "h2", "h3", "h4", "h5", "h6")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A browser shows what follows these tags, which a pasted widget may bring along. lxml drops it.
_END_OF_PAGE = re.compile(r"</(?:body|html)>", re.IGNORECASE)
_REFERENCE = re.compile(r"&#(?:[xX]0*([0-9a-fA-F]{1,6})|0*([0-9]{1,7}));?")


def parse_html(text: str, name: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    tree = _parse(_END_OF_PAGE.sub("", text), name, parser, MAX_HTML_TAGS)
    return html.Element("html") if tree is None else tree


def parse_xml(text: str, name: str) -> etree._Element:
    """Parse XML leniently. Entities are never expanded, and nothing is fetched."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    tree = _parse(text.lstrip(), name, parser, MAX_XML_TAGS)
    if tree is None:
        raise InputError(at(name, Words("read_not_xml")))
    return tree


def _parse(text: str, name: str, parser: Any, most_tags: int) -> Any:
    tree = etree.fromstring(parseable(text, name, most_tags), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise InputError(at(name, Words("read_too_deep", limit=MAX_NESTING)))
    return tree


def parseable(text: str, name: str, most_tags: int) -> bytes:
    """Markup in UTF-8, without the characters, typed or referred to, that no parser can handle."""
    if text.count("<") > most_tags:
        raise InputError(at(name, Words("read_many_tags", limit=most_tags)))

    def checked(reference: re.Match[str]) -> str:
        code = int(reference[1], 16) if reference[1] else int(reference[2])
        return " " if code > sys.maxunicode or NOT_IN_XML.match(chr(code)) else reference[0]

    return f"{NOT_IN_XML.sub(' ', _REFERENCE.sub(checked, text))} ".encode()


def paragraphs(element: etree._Element) -> list[str]:
    """The text of each block in an element, in order. The element is spent."""
    etree.strip_elements(element, "script", "style", "figcaption", with_tail=False)
    for block in element.iter(*BLOCKS):
        block.text, block.tail = f"\u2029{block.text or ''}", f"\u2029{block.tail or ''}"
    return list(filter(None, map(one_line, "".join(element.itertext()).split("\u2029"))))


def one_line(text: str) -> str:
    return " ".join(text.split())


def text_of(element: html.HtmlElement) -> str:
    return one_line(element.text_content())


def by_class(element: html.HtmlElement, name: str) -> list[html.HtmlElement]:
    return list(element.find_class(name))


def labels(element: html.HtmlElement) -> str:
    """The attributes by which a page says what an element is for."""
    names = ("class", "id", "itemprop", "role", "style")
    return " ".join(element.get(name, "") for name in names).lower()
