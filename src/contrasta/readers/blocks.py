"""Turns layout tables and text broken by <br> into the paragraphs that a reader sees."""

from lxml import etree
from lxml.html import Element, HtmlElement

from contrasta.readers.markup import BLOCKS, text_of

_BREAKS = {*BLOCKS, "table", "ul", "ol", "dl", "section", "article", "header", "form", "pre", "hr"}
_SHORTEST_PROSE = 80


def make_paragraphs(tree: HtmlElement) -> None:
    for span in tree.xpath("//span[br][not(ancestor::h1 | ancestor::h2 | ancestor::p)]"):
        span.tag = "font"
    etree.strip_tags(tree, "font")
    for row in list(tree.iter("tr")):
        if len(row) > 1 and not _has_blocks(row) and row.find(".//a") is None:
            cells = " | ".join(filter(None, map(text_of, row)))
            row.clear()
            row.tag, row.text = "p", cells
    for element in tree.iter("table", "thead", "tbody", "tr", "td", "th", "center"):
        element.tag = "div"
    for box in list(tree.iter("body", "main", "article", "section", "div")):
        if (
            box.find("br") is not None
            and len("".join(box.xpath("text()")).strip()) > _SHORTEST_PROSE
        ):
            _wrap_lines(box)


def _has_blocks(element: HtmlElement) -> bool:
    return next(element.iterdescendants(*_BREAKS), None) is not None


def _wrap_lines(box: HtmlElement) -> None:
    children = [_paragraph(box.text)]
    for child in list(box):
        if child.tag in _BREAKS or _has_blocks(child):
            children += [child, _paragraph(child.tail)]
            child.tail = None
        else:
            children[-1].append(child)
    box.text = None
    box[:] = [child for child in children if text_of(child)]


def _paragraph(text: str | None) -> HtmlElement:
    paragraph = Element("p")
    paragraph.text = text
    return paragraph
