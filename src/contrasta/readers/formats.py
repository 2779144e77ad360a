"""Every format that Contrasta knows: how it is told, and what reads it.

A new format is one module and one entry in `FORMATS`. Functions are named as "module.function",
so that a reader and its libraries are imported only when a file needs them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from importlib import import_module
from typing import Any

from contrasta.readers.columns import Field
from contrasta.readers.decoding import is_binary
from contrasta.readers.source import PARQUET, Source


class Cost(Enum):
    """Of reading a file. Above slight, it gives one article, and is left to a batch's workers."""

    SLIGHT = auto()
    SOME = auto()
    GREAT = auto()


@dataclass(frozen=True, slots=True)
class Format:
    """Has `articles`, `rows` or a `refusal`. Content is in it if all its signs are there."""

    suffixes: tuple[str, ...] = ()
    """Decide when the content does not, and say which of a folder's files are read."""
    media_type: str = ""
    """Stands for the first suffix in a download."""

    signature: bytes = b""
    """A sign: a pattern for the first bytes."""
    members: tuple[str, ...] = ()
    """A sign: a ZIP archive with one of these in it."""
    opening: str = ""
    """A sign: a pattern for the first characters."""
    test: str = ""
    """A sign: a function of the source and the fields that are wanted."""
    is_weak: bool = False
    """Whether the signs give way to a suffix that stands for another kind of text."""

    articles: str = ""
    """A function from the source to its articles and failures."""
    rows: str = ""
    """For a table, a function from the source and the wanted fields to its rows."""
    refusal: str = ""
    """For what is not read, the code of the cause and the remedy."""
    is_text: bool = True
    cost: Cost = Cost.SLIGHT
    needs_media: str = ""
    """The code of what the `media` extra is needed for."""

    def is_in(self, source: Source, fields: Sequence[Field]) -> bool:
        return (
            any((self.signature, self.members, self.opening, self.test))
            and bool(re.match(self.signature, source.head, re.DOTALL))
            and (not self.members or not source.members().isdisjoint(self.members))
            and bool(re.match(self.opening, source.opening, re.IGNORECASE | re.DOTALL))
            and (not self.test or load(self.test)(source, fields))
        )


OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PROLOGUE = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_DOCTYPE = r"(?:<!DOCTYPE[^>\[]*(?:\[[^\]]*\])?>\s*)?"
# A message may open with an angle bracket too, as in "<Meta despide> a mil", but it has no markup.
_EMAIL = (
    r"(?=(?:[^\n]+\n)*?From:[^\n]*(?:\n[ \t][^\n]*)?@|Received:|Delivered-To:|Return-Path:)"
    r"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*+){2}"
)
_CUE = r"(?:\d+\s*\n)?(?:\d+:)?\d\d?:\d\d?[.,]\d+ *--> *\d"
_MORE_MARKUP = r"\b(?:\s+[\w:-]+\s*=|[^<>]*>\s*<)"
_HTML = rf"{_PROLOGUE}<(?:!doctype html|(?:html|head|meta|div|article|table){_MORE_MARKUP})"

FEED = Format(
    (".rss", ".atom"),
    opening=rf"{_PROLOGUE}{_DOCTYPE}<(?:rss|feed|rdf:RDF){_MORE_MARKUP}",
    articles="feed.read_feed",
)
PAGE = Format(
    (".html", ".htm", ".xhtml"),
    "text/html",
    opening=_HTML,
    articles="page.read_page",
    cost=Cost.SOME,
)
PICTURE = Format(
    (
        ".png",
        ".jpg",
        ".jpeg",
        ".jfif",
        ".webp",
        ".heic",
        ".heif",
        ".avif",
        ".gif",
        ".bmp",
        ".tif",
        ".tiff",
    ),
    signature=rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a.{0,99}\0|II\*\0|MM\0\*"
    rb"|BM....\0\0\0\0|\0...ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avif)",
    articles="picture.read_picture",
    is_text=False,
    cost=Cost.GREAT,
    needs_media="feature_picture",
)
RECORDING = Format(
    (
        ".opus",
        ".ogg",
        ".oga",
        ".m4a",
        ".aac",
        ".mp3",
        ".wav",
        ".flac",
        ".amr",
        ".mp4",
        ".mov",
        ".3gp",
        ".webm",
    ),
    signature=rb"OggS\0|ID3[\x02-\x04]|RIFF....WAVE|fLaC[\0\x80]|#!AMR|\x1aE\xdf\xa3|\0...ftyp"
    rb"|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]",
    articles="speech.read_speech",
    is_text=False,
    cost=Cost.GREAT,
    needs_media="feature_recording",
)
JSON = Format(
    (".json", ".jsonl", ".ndjson", ".jsonld"), test="json_rows.is_json", rows="json_rows.json_rows"
)
FNDEEPML = Format(
    (".xml", ".fndeepml"),
    opening="<",
    test="fndeepml_articles.holds_fndeepml",
    is_weak=True,
    articles="fndeepml_articles.read_fndeepml",
)
DELIMITED = Format(
    (".csv",),
    "text/csv",
    test="delimited.looks_delimited",
    is_weak=True,
    rows="delimited.delimited_rows",
)
TEXT = Format((".txt", ".md"), articles="plain.read_plain")

FORMATS = (
    Format(
        (".docx",),
        members=("word/document.xml",),
        articles="word.read_word",
        is_text=False,
        cost=Cost.SOME,
    ),
    Format(
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        test="workbook.is_workbook",
        rows="workbook.workbook_rows",
        is_text=False,
    ),
    Format((".parquet",), signature=PARQUET, rows="parquet.parquet_rows", is_text=False),
    Format(
        (".pdf",),
        "application/pdf",
        signature=rb"\s{0,99}%PDF-",
        articles="pdf.read_pdf",
        is_text=False,
        cost=Cost.GREAT,
    ),
    PICTURE,
    RECORDING,
    Format(
        (".rtf",),
        signature=rb"\{\\rtf",
        refusal="read_rtf",
    ),
    Format(
        (".mhtml",),
        signature=b"From: <Saved by Blink>",
        refusal="read_mhtml",
    ),
    Format(
        (".doc", ".msg"),
        signature=OLD_OFFICE,
        refusal="read_old_office",
    ),
    Format(
        (".odt",),
        members=("mimetype", "[Content_Types].xml"),
        refusal="read_other_office",
    ),
    Format(
        (".zip",),
        signature=rb"PK(?:\x03\x04|\x05\x06)",
        articles="zipped.read_archive",
        is_text=False,
    ),
    Format(
        (".mbox",),
        signature=rb"From \S+ [^\n]*\d\d:\d\d[^\n]*\n[\w-]+:",
        articles="mail.read_mailbox",
        is_text=False,
    ),
    Format((".eml",), "message/rfc822", opening=_EMAIL, articles="mail.read_email", is_text=False),
    Format(
        (".srt", ".vtt"),
        "text/vtt",
        opening=rf"WEBVTT\b|{_CUE}",
        articles="subtitles.read_subtitles",
    ),
    Format(
        opening=r"\{", test="chat_signs.is_telegram_json", articles="telegram.read_telegram_json"
    ),
    Format(opening=r"\{", test="chat_signs.is_meta_json", articles="meta.read_meta_json"),
    Format(
        opening=_HTML, test="chat_signs.is_telegram_page", articles="telegram.read_telegram_page"
    ),
    Format(opening=_HTML, test="chat_signs.is_meta_page", articles="meta.read_meta_page"),
    Format(
        opening=r'window\.YTD\.\w+\.part\d+ ?= ?\[\s*\{\s*"(?:tweet|noteTweet|dmConversation)"',
        test="chat_signs.is_x_archive",
        articles="x_archive.read_x_archive",
    ),
    FEED,
    Format(opening=_HTML, test="page_table.is_page_table", rows="page_table.page_rows"),
    PAGE,
    Format(
        opening=rf"{_PROLOGUE}<(?:div|article|h1|p)[\s>]",
        test="page.ends_in_a_tag",
        articles=PAGE.articles,
        cost=PAGE.cost,
    ),
    JSON,
    Format(
        opening=r".{0,400}?\d[:.]\d\d",
        test="whatsapp.is_whatsapp",
        is_weak=True,
        articles="whatsapp.read_whatsapp",
    ),
    FNDEEPML,
    DELIMITED,
    Format((".tsv", ".tab"), "text/tab-separated-values", rows=DELIMITED.rows),
    TEXT,
)
"""In the order in which they are tried."""

_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}


def format_of(source: Source, fields: Sequence[Field] = ()) -> Format:
    """Content decides first, and then the name. What cannot be read is an `InputError`."""
    named = format_named(source.suffix)
    # A text that only goes by the name of a PDF or a picture is read.
    if (
        named is None
        or named.refusal
        or (named.cost is Cost.GREAT and not is_binary(source.opening))
    ):
        named = TEXT
    is_told = named.is_text and named is not TEXT
    possible = (format for format in FORMATS if not (format.is_weak and is_told))
    found = next((format for format in possible if format.is_in(source, fields)), named)
    if found.refusal:
        raise source.error(found.refusal)
    if found.is_text:
        source.require_text()
    return found


def format_named(suffix: str) -> Format | None:
    return _BY_SUFFIX.get(suffix)


def suffix_for(media_type: str) -> str:
    return next((f.suffixes[0] for f in FORMATS if media_type and f.media_type == media_type), "")


def load(function: str) -> Any:
    module, _, name = function.rpartition(".")
    return getattr(import_module(f"contrasta.readers.{module}"), name)
