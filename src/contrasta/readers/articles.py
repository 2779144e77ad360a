"""Articles from an open source, in whichever format it turns out to be."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from contrasta.document import Article, Failure
from contrasta.errors import InputError, MissingExtraError
from contrasta.messages import Words, at
from contrasta.readers.account import Context, File
from contrasta.readers.columns import Field
from contrasta.readers.decoding import without_mojibake
from contrasta.readers.formats import Cost, format_named, format_of, load
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, MAX_MEDIA_SIZE
from contrasta.readers.links import domain_of
from contrasta.readers.media import require_media
from contrasta.readers.pending import Found, Pending
from contrasta.readers.source import Source, open_source, suffix_of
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
        "date",
        "fecha, published, date published, fecha de publicación, created at",
        is_date=True,
        # Newsrooms qualify the word as they please, and online forms have names of their own.
        hint=r"(?!.*(nacimiento|birth))((fecha|date)( .+)?|.+ date|marca temporal|timestamp)",
    ),
    Field("url", "link, enlace, liga, vínculo, permalink"),
    Field("domain", "dominio"),
)
"""An article's columns in a table."""

_METADATA = frozenset(("author", "date", "domain", "url"))


def read_unattached(file: File, context: Context) -> Iterator[Found]:
    """What a file holds, unless it has already been read as part of a chat's message."""
    if file.key not in context.ledger.attached:
        if (format := format_named(suffix_of(file.name))) and not format.is_text:
            context.ledger.read_alone.add(file.key)
        yield from read_file(file, context)


def read_file(file: File, context: Context) -> Iterator[Found]:
    name = context.options.shown(file.name)

    @contextmanager
    def opening() -> Iterator[Source]:
        with (
            file.open() as stream,
            open_source(stream, name, encoding=context.options.encoding) as source,
        ):
            yield replace(source, file=file)

    return read_opened(opening(), name, context)


def read_opened(
    opening: AbstractContextManager[Source], name: str, context: Context
) -> Iterator[Found]:
    try:
        with opening as source:
            yield from _read(replace(source, context=context))
    except InputError as error:
        yield Failure(name, context.options.shown(str(error)))
    except MissingExtraError as error:
        yield Failure(name, at(name, error))


def fields_with(text_column: str | None) -> tuple[Field, ...]:
    return (replace(TEXT, column=text_column), *FIELDS[1:])


def _read(source: Source) -> Iterator[Found]:
    fields = fields_with(source.options.text_column)
    format = format_of(source, fields)
    if format.needs_media:
        require_media(Words(format.needs_media))
    if format.rows:
        for record in read_records(source, fields, format):
            yield article_of(record, source.id_of(record.number))
    elif format.cost is Cost.SLIGHT:
        yield from load(format.articles)(source)
    else:
        is_slow = format.cost is Cost.GREAT
        content = source.read(MAX_DOCUMENT_SIZE if format.is_text else MAX_MEDIA_SIZE)
        about = (source.encoding, source.options, source.url, is_slow)
        yield Pending(source.name, format.articles, content, *about)


def article_of(record: Record, default_id: str = "") -> Article | Failure:
    """The article in a row that was read with `FIELDS`."""
    name = record["id"] or default_id or str(record.number)
    extra = record.cells_except("id", "text", "headline", "subtitle")
    if record.error:
        return Failure(name, record.error, extra)
    # A report has columns of these names, so an equal value need not pass through as well.
    for key in _METADATA.intersection(extra):
        if extra[key] == record[key]:
            del extra[key]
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
        return Failure(name, at(record.where, error), extra)
