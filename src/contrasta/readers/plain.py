"""A plain text, which is one article."""

from collections.abc import Iterator

from contrasta.document import Article
from contrasta.readers.source import Source


def read_plain(source: Source) -> Iterator[Article]:
    yield source.article(source.text())
