"""The article in a web page."""

import warnings

from contrasta.document import Article
from contrasta.errors import InputError
from contrasta.readers.links import domain_of
from contrasta.readers.markup import parse_html

with warnings.catch_warnings(
    action="ignore"
):  # It warns of SOCKS proxies, and fetches nothing here.
    import trafilatura


def read_page(html: str, name: str, url: str = "") -> Article:
    tree = parse_html(html, name)
    found = trafilatura.bare_extraction(
        tree, url=url or None, include_comments=False, with_metadata=True
    )
    if found is None:
        raise InputError(f"{name}: no article was found in the page")
    return Article(found.text or "", found.title or "", id=name, url=url, domain=domain_of(url))
