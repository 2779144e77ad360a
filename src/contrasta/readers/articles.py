"""Articles from an open source, in whichever format it turns out to be."""

import re
from collections.abc import Iterator
from dataclasses import replace

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.columns import Field
from contrasta.readers.delimited import find_layout
from contrasta.readers.links import domain_of
from contrasta.readers.source import Source
from contrasta.readers.tables import Record, is_json, read_records
from contrasta.readers.text import decode

TEXT = Field(
    "text",
    "texto, cuerpo, body, content, contenido, article, artículo, noticia, message, mensaje, post, "
    "publicación, tweet, tuit, full text, texto completo, article body, article text, body text, "
    "main text, news text, post text, tweet text, message text, texto noticia, texto de la noticia, "
    "cuerpo de la noticia, texto del artículo, cuerpo del artículo, texto del mensaje, textos, "
    "mensajes",
    required=True,
    option="--text-column",
    stand_in="headline",
)
FIELDS = (
    TEXT,
    Field("headline", "titular, title, título, encabezado, titulares"),
    Field("subtitle", "subtítulo, standfirst, subheadline, bajada, entradilla"),
    Field("id", "identificador, identifier, article id, post id, tweet id, message id, doc id"),
    Field("author", "autor, autora, authors, autores, firma, byline"),
    Field(
        "date", "fecha, published, date published, fecha de publicación, created at", is_date=True
    ),
    Field("url", "link, enlace, liga, vínculo, permalink"),
    Field("domain", "dominio"),
)
"""An article's columns in a table."""

TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".tab",
    ".json",
    ".jsonl",
    ".ndjson",
    ".xlsx",
    ".xlsm",
    ".parquet",
)
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")

_PROLOGUE = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype html|html|head|body|meta)[\s>]", re.I | re.S)
_FEED = re.compile(rf"{_PROLOGUE}(?:<!DOCTYPE[^>]*>\s*)?<(?:rss|feed|rdf:RDF)[\s>]", re.S)
_FNDEEPML = re.compile(r"(?=<).*?<(?:HEADLINE|SUBTITLE|LEAD|BODY|CONCLUSION)[\s>]", re.S)


def read_articles(
    source: Source, *, url: str = "", text_column: str | None = None
) -> Iterator[Article | Failure]:
    """The articles in a source. Content decides the format first, and then the name."""
    fields = (replace(TEXT, column=text_column), *FIELDS[1:])
    if source.head.startswith(b"PK\x03\x04"):
        from contrasta.readers.word import BODY, read_word

        archive = source.archive()
        if BODY in archive.namelist():
            yield _whole(source, *read_word(source, archive))
            return
    elif not source.head.startswith(b"PAR1"):
        source.require_text()
        opening = source.opening
        if _FEED.match(opening):
            from contrasta.readers.feed import read_feed

            yield from read_feed(source, url)
            return
        if _PAGE.match(opening) or source.suffix in PAGE_SUFFIXES:
            from contrasta.readers.page import read_page

            yield read_page(decode(source.read()), source.name, url)
            return
        if not (
            source.suffix in TABLE_SUFFIXES or is_json(source) or find_layout(source, fields)[0] > 2
        ):
            yield _whole(source, decode(source.read()), url=url)
            return
    yield from map(article_of, read_records(source, fields))


def article_of(record: Record) -> Article | Failure:
    """The article in a row that was read with `FIELDS`."""
    name = record["id"] or str(record.number)
    extra = record.cells_except("id", "text", "headline", "subtitle")
    if record.error:
        return Failure(name, record.error, extra)
    try:
        return Article(
            record["text"],
            headline=record["headline"],
            subtitle=record["subtitle"],
            id=name,
            author=record["author"],
            date=record["date"],
            domain=record["domain"] or domain_of(record["url"]),
            url=record["url"],
            extra=extra,
        )
    except InputError as error:
        return Failure(name, f"{record.where}: {error}", extra)


def _whole(
    source: Source, text: str, headline: str = "", subtitle: str = "", url: str = ""
) -> Article:
    try:
        article = Article(text, headline, subtitle, source.name, domain=domain_of(url), url=url)
    except InputError as error:
        raise source.error(str(error)) from error
    if not article.content:
        raise source.error("it is empty")
    return article
