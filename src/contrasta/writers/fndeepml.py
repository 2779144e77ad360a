"""Writes FNDeepML as well-formed XML, with a NEWS element for each article."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from contrasta.annotation import PARTS, Annotation, Mark
from contrasta.document import Failure, Report
from contrasta.messages import Language, say
from contrasta.readers.fndeepml import FORMAT_VERSION
from contrasta.readers.markup import NOT_IN_XML

_OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    f'<FNDeepML version="{FORMAT_VERSION}" xml:space="preserve">\n'
)
_CLOSING = "</FNDeepML>\n"


def write(
    results: Iterable[Annotation | Report | Failure], stream: BinaryIO, language: Language = "es"
) -> None:
    """The markup is the same in every language."""
    stream.write(_OPENING.encode())
    for result in results:
        if isinstance(result, Failure):
            result = Failure(result.id, say(result.error, language))
        stream.write(_news_element(result).encode())
    stream.write(_CLOSING.encode())


def to_fndeepml(annotations: Iterable[Annotation]) -> str:
    """A whole file."""
    return "".join((_OPENING, *map(_news_element, annotations), _CLOSING))


def _news_element(item: Annotation | Report | Failure) -> str:
    """One article. An input that could not be read is an empty element that says why."""
    if isinstance(item, Failure):
        item = Annotation("", attributes={"id": item.id, "error": item.error})
    elif isinstance(item, Report):
        item = Annotation.of(item)
    lines = [
        _start_tag("NEWS", item.attributes),
        *(f"{_start_tag(m.tag, m.attributes)}{_text(m.value)}</{m.tag}>" for m in item.metadata),
        "".join(_marked_text(item)),
        "</NEWS>\n",
    ]
    return NOT_IN_XML.sub("\ufffd", "\n".join(lines))


def _marked_text(annotation: Annotation) -> Iterator[str]:
    """XML elements cannot cross, so a mark that crosses another is written in fragments."""
    text, waiting = annotation.text, list(reversed(annotation.marks))
    cuts = sorted({0, len(text), *(at for mark in waiting for at in (mark.start, mark.end))})
    opened: list[Mark] = []
    for start, end in pairwise(cuts):
        wanted = [mark for mark in opened if mark.end > start]
        while waiting and waiting[-1].start <= start:
            wanted.append(waiting.pop())
        wanted.sort(key=lambda mark: mark.tag not in PARTS)
        kept = 0
        while kept < min(len(opened), len(wanted)) and opened[kept] is wanted[kept]:
            kept += 1
        yield from (f"</{mark.tag}>" for mark in reversed(opened[kept:]))
        for mark in wanted[kept:]:
            continued = {"continued": "true"} if mark.start < start else {}
            yield _start_tag(mark.tag, {**mark.attributes, **continued})
        yield _text(text[start:end])
        opened = wanted
    yield from (f"</{mark.tag}>" for mark in reversed(opened))


def _start_tag(tag: str, attributes: Mapping[str, str]) -> str:
    return f"<{tag}{''.join(f' {name}={quoteattr(value)}' for name, value in attributes.items())}>"


def _text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})
