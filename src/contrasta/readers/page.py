"""The article in a web page. Trafilatura finds the body; the markup gives the headings."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from lxml.html import HtmlElement

from contrasta.document import Article
from contrasta.readers.clutter import drop_clutter, drop_navigation
from contrasta.readers.columns import Field
from contrasta.readers.markup import labels, one_line, paragraphs, parse_html, text_of
from contrasta.readers.source import Source

with warnings.catch_warnings(action="ignore"):  # It warns about proxies, yet fetches nothing here.
    import trafilatura

_STANDFIRST = re.compile(
    r"standfirst|sub-?(?:title|titul|head)|entradilla|bajada|copete|epigra|excerpt|summary|sumario"
    r"|abstract|alternativeheadline|(?<![a-z])(?:dek|deck|lead|intro|description)(?![a-z])"
)
_NEAR_THE_HEADLINE = 80
"""How many elements after the headline the standfirst may come."""


def ends_in_a_tag(source: Source, fields: Sequence[Field]) -> bool:
    """Part of a page does, and a message that only opens like one does not."""
    return source.head.rstrip().endswith(b">")


def read_page(source: Source) -> Iterator[Article]:
    tree = parse_html(source.text(), source.name)
    # The extensive search would take any year on the page, such as a copyright's, for the date.
    about = trafilatura.extract_metadata(tree, source.url or None, extensive=False)
    tab = one_line(tree.findtext(".//title") or "")
    headline, subtitle = about.title or "", ""
    if headline == about.sitename:
        headline = max(re.split(r" [|–—-] ", tab), key=len)
    heading = _headline(tree, f"{headline} {tab}", about.sitename)
    drop_navigation(tree, heading)
    _undo_layout_tables(tree)
    if heading is None:
        # So short a title is the site's name, or the "Sin título" that an editor left.
        headline = headline if len(headline.split()) > 3 else ""
    else:
        standfirst = _standfirst(heading, about.description or "")
        headline = " ".join(_take(heading))
        subtitle = "" if standfirst is None else "\n".join(_take(standfirst))
    drop_clutter(tree, heading)
    text = trafilatura.extract(tree, include_comments=False) or ""
    if not text and not subtitle:
        raise source.error("read_no_article")
    article = replace(source, url=source.url or about.url or "").article(text, headline, subtitle)
    yield replace(article, author=about.author or "", date=about.date or "")


def _undo_layout_tables(tree: HtmlElement) -> None:
    """Trafilatura would give a page that is laid out in a table as one row, menus and all."""
    for table in tree.xpath("//table[.//table or .//h1 or .//h2 or count(.//p) > count(.//td)]"):
        for element in list(table.iter("table", "thead", "tbody", "tr", "td", "th", "font")):
            element.tag = "span" if element.tag == "font" else "div"


def _headline(tree: HtmlElement, titles: str, site: str | None) -> HtmlElement | None:
    """The heading most like the page's title. Many a page has its own name in the first <h1>."""
    words = _words(titles)

    def likeness(heading: HtmlElement) -> tuple[int, bool]:
        in_story = next(heading.iterancestors("article", "main"), None) is not None
        return len(_words(text_of(heading)) & words) + 3 * in_story, heading.tag == "h1"

    first_level = [
        h for h in tree.iter("h1") if text_of(h) not in ("", site) and not _links_home(h)
    ]
    in_title = [
        h for h in tree.iter("h2", "h3") if (t := text_of(h)) in titles and t.count(" ") > 2
    ]
    return max(first_level + in_title, key=likeness, default=None)


def _links_home(heading: HtmlElement) -> bool:
    links = heading.xpath("(.//a | ancestor::a)/@href")
    return any(re.fullmatch(r"/|(?:https?:)?//[^/]+/?", link) for link in links)


def _standfirst(heading: HtmlElement, description: str) -> HtmlElement | None:
    """What sums the article up between its headline and its body.

    The page's description alone is not enough: it is often the body's first words, or unseen.
    """
    for element in islice(_following(heading), _NEAR_THE_HEADLINE):
        text = text_of(element)
        if not 3 < len(text.split()) < 120 or element.tag == "script":
            continue
        blocks = element.xpath("count(.//p | .//h2 | .//h3 | .//li)")
        if _STANDFIRST.search(labels(element)) and blocks < 5 and not _is_body(element):
            return element
        if blocks:
            continue
        parent = element.getparent()
        is_paragraph = element.tag == "p"
        in_header = is_paragraph and parent.tag in ("header", "hgroup") and len(text) > 60
        in_body = is_paragraph and len(parent.findall("p")) > 1
        described = text == one_line(description) and not in_body
        if described or in_header or element.tag in ("h2", "h3"):
            return element
        is_prose = len(text) > 100 or (in_body and text.endswith("."))
        if is_prose and (is_paragraph or not len(element)):
            break
    return None


def _is_body(element: HtmlElement) -> bool:
    """Blogger calls the body its description."""
    return "articlebody" in labels(element)


def _following(element: HtmlElement) -> Iterator[HtmlElement]:
    for outer in (element, *element.iterancestors()):
        for sibling in outer.itersiblings():
            yield from sibling.iter()


def _take(element: HtmlElement) -> list[str]:
    """An element's lines, which then cannot come out a second time as part of the body."""
    lines = paragraphs(element)
    element.clear(keep_tail=True)
    return lines


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower()))
