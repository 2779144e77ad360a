"""The text of a Word file (.docx), as it reads with its tracked changes accepted."""

import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from contrasta.document import Article
from contrasta.readers.decoding import decode
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, megabytes
from contrasta.readers.markup import parse_xml
from contrasta.readers.source import Source

_BODY = "word/document.xml"

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Style ids follow the language of Word, without accents: "Título" is "Ttulo".
_HEADLINE = re.compile(r"(title|heading1|t[ií]?tulo1?|puesto)", re.IGNORECASE)
_SUBTITLE = re.compile(r"(subtitle|subt[ií]?tulo)", re.IGNORECASE)


def read_word(source: Source) -> Iterator[Article]:
    """Its headline and subtitle are opening paragraphs in those styles, if there are any."""
    if _BODY not in source.members():
        raise source.error("read_not_word")
    archive = source.archive()
    if archive.getinfo(_BODY).file_size > MAX_DOCUMENT_SIZE:
        raise source.error("read_word_unpacks", limit=megabytes(MAX_DOCUMENT_SIZE))
    try:
        root = parse_xml(decode(archive.read(_BODY)), source.name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise source.error("read_word_damaged") from error
    # Text boxes are stored twice, and moved text at both ends of the move.
    etree.strip_elements(root, "{*}Fallback", "{*}moveFrom", "{*}del")
    styled = [(_style(p), text) for p in root.iter("{*}p") if (text := _text(p)).strip()]
    headline, subtitle = (
        styled.pop(0)[1] if styled and pattern.fullmatch(styled[0][0]) else ""
        for pattern in (_HEADLINE, _SUBTITLE)
    )
    yield source.article("\n".join(text for _, text in styled), headline, subtitle)


def _style(paragraph: etree._Element) -> str:
    style = paragraph.find("{*}pPr/{*}pStyle")
    return "" if style is None else "".join(style.attrib.values())


def _text(paragraph: etree._Element) -> str:
    return "".join(
        _MARKS.get(piece.tag.rpartition("}")[2], piece.text or "")
        for run in paragraph.iter("{*}r")
        if next(run.iterancestors("{*}p")) is paragraph
        for piece in run.iterchildren("{*}t", *(f"{{*}}{mark}" for mark in _MARKS))
    )
