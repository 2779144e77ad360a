"""The articles in an FNDeepML file, without their marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.readers.columns import Field
from contrasta.readers.fndeepml import is_fndeepml, parse_fndeepml
from contrasta.readers.source import Source


def holds_fndeepml(source: Source, fields: Sequence[Field]) -> bool:
    return is_fndeepml(source.encoding.decode(source.head))


def read_fndeepml(source: Source) -> Iterator[Article | Failure]:
    annotations = parse_fndeepml(source.text(), source.name)
    if not annotations:
        raise source.error("markup_no_article")
    for number, annotation in enumerate(annotations, 1):
        name = source.name if len(annotations) == 1 else source.id_of(number)
        try:
            article = annotation.document().article
        except InputError as error:
            yield source.failure(name, "article", number, error)
        else:
            yield replace(article, id=article.id or name)
