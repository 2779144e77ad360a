"""What a Python caller hands over as articles, which may be anything that a table holds."""

import os
from collections.abc import Iterable, Iterator, Mapping
from reprlib import repr as abridged

from contrasta.document import Article, Failure
from contrasta.errors import InputError
from contrasta.messages import Words
from contrasta.readers.pending import Found, Pending


def each_of(articles: Iterable[object]) -> Iterator[Found | str]:
    """The items, with a `Failure` for each that is no text. Its id is its place, from 1.

    What would be taken letter by letter, or for its columns' names, is refused at once.
    """
    is_one = isinstance(articles, str | bytes | os.PathLike | Article | Failure | None)
    if is_one or isinstance(articles, Mapping) or hasattr(articles, "columns"):
        raise InputError(Words("error_not_articles", kind=type(articles).__name__))
    return (_known(item, place) for place, item in enumerate(articles, 1))


def _known(item: object, place: int) -> Found | str:
    if isinstance(item, str | Article | Failure | Pending):
        return item
    code = "error_path_for_text" if isinstance(item, os.PathLike) else "error_not_text"
    return Failure(str(place), Words(code, given=abridged(item)))
