"""The article in a web page. Trafilatura finds the body; the markup gives the headings."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from contrasta.document import Article
from contrasta.errors import InputError
from contrasta.readers.links import domain_of
from contrasta.readers.markup import one_line, paragraphs, parse_html

with warnings.catch_warnings(action="ignore"):  # It warns about proxies, yet fetches nothing here.
    import trafilatura

_STANDFIRST = re.compile(
    r"standfirst|sub-?(?:title|titul|head)|entradilla|bajada|copete|epigra|excerpt|summary|sumario"
    r"|alternativeheadline|(?<![a-z])(?:dek|deck|lead|intro|description)(?![a-z])"
)
_FURNITURE = re.compile(
    r"cookie|consent|gdpr|modal|pop-?up|dialog|newsletter|breadcrumb|display: ?none"
    r"|(?<![a-z])(?:comments|comentarios|related|relacionad[ao]s?)(?![a-z])"
)
_FURNITURE_TAGS = {"nav", "footer", "dialog", "button", "figcaption", "template", "noscript"}
_LISTS_AND_HEADINGS = {"li", "h2", "h3", "h4", "h5", "h6"}
_NEAR_THE_HEADLINE = 80
"""How many elements after the headline the standfirst may come."""


def read_page(html: str, name: str, url: str = "") -> Article:
    tree = parse_html(html, name)
    # The extensive search would take any year on the page, such as a copyright's, for the date.
    about = trafilatura.extract_metadata(tree, url or None, extensive=False)
    for element in tree.xpath("//script[not(@type='application/ld+json')] | //style | //svg"):
        element.drop_tree()
    heading = _headline(tree, about.title or "")
    _prune(tree, heading)
    headline, subtitle = about.title or "", ""
    if heading is not None:
        standfirst = _standfirst(heading, about.description or "")
        _keep_only_the_story(tree, heading)
        headline = _take(heading)
        subtitle = "" if standfirst is None else _take(standfirst)
    text = trafilatura.extract(tree, include_comments=False) or ""
    if not text and not subtitle:
        raise InputError(
            f"{name}: the page holds no article; if a script writes it, save it from a browser"
        )
    url = url or about.url or ""
    try:
        return Article(
            text,
            headline=headline,
            subtitle=subtitle,
            id=name,
            author=about.author or "",
            date=about.date or "",
            domain=domain_of(url),
            url=url,
        )
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _headline(tree: HtmlElement, title: str) -> HtmlElement | None:
    """The heading most like the page's title. Many a page has its own name in the first <h1>."""
    titles = _words(f"{title} {tree.findtext('.//title')}")

    def likeness(heading: HtmlElement) -> tuple[int, bool]:
        in_story = next(heading.iterancestors("article", "main"), None) is not None
        return len(_words(_text(heading)) & titles) + 3 * in_story, heading.tag == "h1"

    first_level = [h for h in tree.iter("h1") if _text(h) and not _links_home(h)]
    named = [h for h in tree.iter("h2", "h3") if len(_text(h).split()) > 3 and _text(h) in title]
    return max(first_level + named, key=likeness, default=None)


def _links_home(heading: HtmlElement) -> bool:
    links = heading.xpath("(.//a | ancestor::a)/@href")
    return any(re.fullmatch(r"/|(?:https?:)?//[^/]+/?", link) for link in links)


def _standfirst(heading: HtmlElement, description: str) -> HtmlElement | None:
    """What follows the headline and is marked as its summary, before the body begins."""
    first = True
    for element in islice(_following(heading), _NEAR_THE_HEADLINE):
        text = _text(element)
        if not 3 < len(text.split()) < 120 or _is_link(element):
            continue
        blocks = element.xpath(".//p | .//h2 | .//h3 | .//div | .//li")
        if _STANDFIRST.search(_labels(element)) and len(element.xpath(".//p | .//h2")) < 3:
            return element
        if blocks:
            continue
        in_body = element.tag == "p" and len(element.getparent().findall("p")) > 1
        in_header = element.getparent().tag in ("header", "hgroup") and element.tag == "p"
        summarises = text == one_line(description) and (in_header or not in_body)
        if summarises or (
            first and (element.tag in ("h2", "h3") or (in_header and len(text) > 60))
        ):
            return element
        if element.tag == "p" and len(text) > 100:
            return None
        first = first and element.tag != "p"
    return None


def _following(element: HtmlElement) -> Iterator[HtmlElement]:
    for outer in (element, *element.iterancestors()):
        for sibling in outer.itersiblings():
            yield from sibling.iter()


def _prune(tree: HtmlElement, heading: HtmlElement | None) -> None:
    """Drop menus, notices and links to other stories, but never what holds the story itself."""
    kept = set() if heading is None else {heading, *heading.iterancestors()}
    most = _prose(tree) / 2
    pending = [child for body in tree.iter("body") for child in body]
    while pending:
        element = pending.pop()
        if element not in kept and (
            element.tag in _FURNITURE_TAGS
            or (element.tag in _LISTS_AND_HEADINGS and _is_link(element))
            or (_is_furniture(element) and _is_apart(element, heading, most))
        ):
            element.drop_tree()
        else:
            pending.extend(element)


def _is_furniture(element: HtmlElement) -> bool:
    return element.tag not in ("a", "p") and bool(_FURNITURE.search(_labels(element)))


def _is_apart(element: HtmlElement, heading: HtmlElement | None, most: float) -> bool:
    """A paywall may hide the story, and a layout class such as `has-comments` may wrap it."""
    if _prose(element) <= most:
        return True
    story = None if heading is None else _story(heading)
    return story is not None and story not in element.iterancestors()


def _story(heading: HtmlElement) -> HtmlElement | None:
    """The element that the markup says is the story, if it holds a body as well as the headline."""
    for outer in heading.iterancestors("article", "main"):
        beside_headline = sum(map(_prose, outer.iter("header")))
        paragraphs = [p for p in outer.iter("p") if len(_text(p)) > 60]
        if len(paragraphs) > 1 and _prose(outer) > 2 * beside_headline:
            return outer
    return None


def _keep_only_the_story(tree: HtmlElement, heading: HtmlElement) -> None:
    story = _story(heading)
    if story is None or _prose(story) < _prose(tree) / 4:
        return
    own = set(heading.iterancestors())
    for teaser in story.findall(".//article"):
        if (
            teaser not in own
            and teaser.find(".//a") is not None
            and _prose(teaser) < _prose(story) / 5
        ):
            teaser.drop_tree()
    for outer in (story, *story.iterancestors()):
        if outer.tag not in ("body", "html"):
            outer.tail = None
            outer.getparent()[:] = [outer]


def _take(element: HtmlElement) -> str:
    """An element's text, which then cannot come out a second time as part of the body."""
    text = " ".join(paragraphs(element))
    element.clear(keep_tail=True)
    return text


def _labels(element: HtmlElement) -> str:
    return " ".join(
        element.get(name, "") for name in ("class", "id", "itemprop", "role", "style")
    ).lower()


def _is_link(element: HtmlElement) -> bool:
    """Whether an element is little more than a link to another page."""
    if element.xpath("ancestor::a[@href]"):
        return True
    linked = sum(len(_text(a)) for a in element.iter("a") if a.get("href", "#")[:1] != "#")
    return linked > 0.7 * len(_text(element))


def _prose(element: HtmlElement) -> int:
    return sum(len(p.text_content()) for p in element.iter("p"))


def _text(element: HtmlElement) -> str:
    return one_line(element.text_content())


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower()))
