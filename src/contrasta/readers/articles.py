"""Articles from an open source, in whichever format it turns out to be."""

import re
from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZipFile

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.columns import Field
from contrasta.readers.delimited import looks_delimited
from contrasta.readers.fndeepml import is_fndeepml, parse_fndeepml
from contrasta.readers.links import domain_of
from contrasta.readers.source import Source
from contrasta.readers.tables import Record, is_json, read_records

TEXT = Field(
    "text",
    "texto, cuerpo, body, content, contenido, message, mensaje, full text, texto completo, "
    "article body, article text, body text, main text, news text, post text, tweet text, "
    "message text, texto noticia, texto de la noticia, cuerpo de la noticia, texto del artículo, "
    "cuerpo del artículo, texto del mensaje; "
    "article, artículo, noticia, post, publicación, tweet, tuit, textos, mensajes, noticias",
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
XML_SUFFIXES = (".xml", ".fndeepml")

_METADATA = ("author", "date", "domain", "url")
_PROLOGUE = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
# A message may open with an angle bracket too, as in "<Meta despide> a mil", but it has no markup.
_MORE_MARKUP = r"\b(?:\s+[\w:-]+\s*=|[^<>]*>\s*<)"
_PAGE = re.compile(
    rf"{_PROLOGUE}<(?:!doctype html|(?:html|head|meta|div|article){_MORE_MARKUP})", re.I | re.S
)
_FRAGMENT = re.compile(rf"{_PROLOGUE}<(?:div|article|h1|p)[\s>]", re.I | re.S)
_DOCTYPE = r"(?:<!DOCTYPE[^>\[]*(?:\[[^\]]*\])?>\s*)?"
_FEED = re.compile(rf"{_PROLOGUE}{_DOCTYPE}<(?:rss|feed|rdf:RDF){_MORE_MARKUP}", re.S)


def read_articles(
    source: Source, text_column: str | None = None, *, one_of_many: bool = False
) -> Iterator[Article | Failure]:
    """The articles in a source. Content decides the format first, and then the name."""
    # A bare row number would not say which of many files the row is in.
    prefix = f"{source.name}:" if one_of_many else ""
    fields = (replace(TEXT, column=text_column), *FIELDS[1:])
    if word_file := _word_file(source):
        from contrasta.readers.word import read_word

        yield source.article(*read_word(source, word_file))
    elif _FEED.match(source.opening):
        from contrasta.readers.feed import read_feed

        yield from read_feed(source)
    elif _is_page(source):
        from contrasta.readers.page import read_page

        yield read_page(source)
    elif _is_table(source) or looks_delimited(source, fields):
        yield from (article_of(record, prefix) for record in read_records(source, fields))
    elif is_fndeepml(text := source.text()) or source.suffix in XML_SUFFIXES:
        yield from _annotated(source, text, prefix)
    else:
        yield source.article(text)


def _word_file(source: Source) -> ZipFile | None:
    archive = source.archive() if source.is_zip else None
    return archive if archive and "word/document.xml" in archive.namelist() else None


def _is_page(source: Source) -> bool:
    if source.suffix in PAGE_SUFFIXES or _PAGE.match(source.opening):
        if source.suffix == ".xls":  # Some sites export a table as a page under that name.
            raise source.error("this is a table saved as a page; save it as .xlsx")
        return True
    return bool(_FRAGMENT.match(source.opening)) and source.head.rstrip().endswith(b">")


def _is_table(source: Source) -> bool:
    return source.is_zip or source.is_parquet or source.suffix in TABLE_SUFFIXES or is_json(source)


def _annotated(source: Source, markup: str, prefix: str) -> Iterator[Article | Failure]:
    annotations = parse_fndeepml(markup, source.name)
    if not annotations:
        raise source.error("it holds no FNDeepML article")
    for number, annotation in enumerate(annotations, 1):
        name = source.name if len(annotations) == 1 else f"{prefix}{number}"
        try:
            article = annotation.document().article
        except InputError as error:
            yield Failure(name, f"{source.name}, article {number}: {error}")
        else:
            yield replace(article, id=article.id or name)


def article_of(record: Record, prefix: str = "") -> Article | Failure:
    """The article in a row that was read with `FIELDS`."""
    name = record["id"] or f"{prefix}{record.number}"
    extra = record.cells_except("id", "text", "headline", "subtitle")
    if record.error:
        return Failure(name, record.error, extra)
    # A report has columns of these names, so an equal value need not pass through as well.
    extra = {
        key: cell for key, cell in extra.items() if key not in _METADATA or cell != record[key]
    }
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
