"""Articles from an open source, in whichever format it turns out to be."""

from collections.abc import Iterator
from dataclasses import replace

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.columns import Field
from contrasta.readers.decoding import without_mojibake
from contrasta.readers.formats import format_of, load
from contrasta.readers.links import domain_of
from contrasta.readers.source import Source
from contrasta.readers.tables import Record, read_records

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
    Field(
        "id", "identificador, identifier, article id, post id, tweet id, message id, doc id, id str"
    ),
    Field("author", "autor, autora, authors, autores, firma, byline"),
    Field(
        "date", "fecha, published, date published, fecha de publicación, created at", is_date=True
    ),
    Field("url", "link, enlace, liga, vínculo, permalink"),
    Field("domain", "dominio"),
)
"""An article's columns in a table."""

_METADATA = ("author", "date", "domain", "url")


def read_articles(source: Source, text_column: str | None = None) -> Iterator[Article | Failure]:
    fields = (replace(TEXT, column=text_column), *FIELDS[1:])
    format = format_of(source, fields)
    if format.rows:
        for record in read_records(source, fields, format):
            yield article_of(record, source.id_of(record.number))
    else:
        yield from load(format.articles)(source)


def article_of(record: Record, default_id: str = "") -> Article | Failure:
    """The article in a row that was read with `FIELDS`."""
    name = record["id"] or default_id or str(record.number)
    extra = record.cells_except("id", "text", "headline", "subtitle")
    if record.error:
        return Failure(name, record.error, extra)
    # A report has columns of these names, so an equal value need not pass through as well.
    extra = {
        key: cell for key, cell in extra.items() if key not in _METADATA or cell != record[key]
    }
    try:
        return Article(
            without_mojibake(record["text"]),  # Meta's exports escape UTF-8 byte by byte.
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
