"""Clears a page of what is not its article, which would otherwise be judged as the author's."""

import re
from collections import Counter
from collections.abc import Callable

from lxml.html import HtmlElement

from contrasta.readers.markup import labels, text_of

# Dropped before the body is looked for, as a long notice or comment could pass for it.
_NEVER_THE_BODY = re.compile(
    r"(?<!tag-)(?:cookie|consent(?!imiento)|gdpr)"
    r"|(?<!\S)(?:comments|comentarios|comments-area|comment-list|disqus_thread)(?!\S)"
)
_KICKER = re.compile(r"kicker|antetitulo|volanta")
_LISTS_AND_HEADINGS = {"li", "h2", "h3", "h4", "h5", "h6"}
_BOXES = {"div", "section", "form", "ul", "ol"}
_CLUTTER = re.compile(
    r"consent|modal|pop-?up|dialog|newsletter|breadcrumb|display: ?none"
    r"|author-(?:box|bio)|entry-meta|post-footer"
    r"|(?<![a-z])(?:comments|comentarios|related|relacionad[ao]s?)(?![a-z])"
)
# How a site speaks to its reader, in a box that has something to click.
_NOTICE = re.compile(
    r"\b(?:tu suscripci[óo]n|suscr[íi]b[ea][ts]e|hazte (?:socio|suscriptor)|inicia sesi[óo]n"
    r"|reg[íi]strate|(?:usamos|utiliza(?:mos)?) cookies)\b",
    re.IGNORECASE,
)
_READ_ALSO = re.compile(
    r"\W*(?:(?:le[ea]r?|ver|vea|mir[aá]) (?:también|además|más)|(?:también )?(?:te|le) "
    r"(?:puede|podría) interesar|te recomendamos|relacionad[oa])\s*:",
    re.IGNORECASE,
)
_NOTICE_OPENING = 80
_LONGEST_NOTICE = 1500


def drop_navigation(tree: HtmlElement, heading: HtmlElement | None) -> None:
    """Drop what its markup shows to be no part of any article, and the links to other ones."""

    def is_navigation(element: HtmlElement) -> bool:
        if element.tag == "p":
            return element.find(".//a") is not None and bool(_READ_ALSO.match(text_of(element)))
        if element.tag in _BOXES:
            return bool(_NEVER_THE_BODY.search(labels(element)))
        if element.getparent() is heading:
            return bool(_KICKER.search(labels(element)))
        return element.tag in _LISTS_AND_HEADINGS and _is_link(element)

    _drop(tree, is_navigation, heading)


def drop_clutter(tree: HtmlElement, heading: HtmlElement | None) -> None:
    """Drop notices, comments and teasers."""

    def is_clutter(element: HtmlElement) -> bool:
        if element.tag not in _BOXES:
            return False
        if _CLUTTER.search(labels(element)):
            return True
        text = text_of(element)
        is_short = len(text) < _LONGEST_NOTICE
        return is_short and bool(_NOTICE.search(text, 0, _NOTICE_OPENING) and element.xpath(".//a"))

    # A paywall may hide the body, and a class such as `has-comments` may wrap it.
    _drop(tree, is_clutter, heading, _densest(tree))


def _drop(
    tree: HtmlElement, test: Callable[[HtmlElement], bool], *spared: HtmlElement | None
) -> None:
    kept = {outer for e in spared if e is not None for outer in (e, *e.iterancestors())}
    pending = tree.xpath("body/*")
    while pending:
        element = pending.pop()
        if element not in kept and test(element):
            element.drop_tree()
        else:
            pending.extend(element)


def _densest(tree: HtmlElement) -> HtmlElement:
    """The element whose own paragraphs hold the most text."""
    sizes = Counter({tree: 0})
    for paragraph in tree.iter("p"):
        sizes[paragraph.getparent()] += len(paragraph.text_content())
    return sizes.most_common(1)[0][0]


def _is_link(element: HtmlElement) -> bool:
    """Whether an element is little more than a link to another page."""
    if element.xpath("ancestor::a[@href]"):
        return True
    linked = sum(len(text_of(a)) for a in element.iter("a") if a.get("href", "#")[:1] != "#")
    return linked > 0.7 * len(text_of(element))
