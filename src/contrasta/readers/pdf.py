"""The text of a PDF. PDFium runs apart, in `pdf_pages`, and scanned pages are read by OCR."""

import re
import tempfile
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from contrasta.document import MAX_ARTICLE_LENGTH, Article
from contrasta.errors import MissingExtraError
from contrasta.messages import Words, at
from contrasta.readers import limits
from contrasta.readers.capped import Stopped, run_capped
from contrasta.readers.media import has_media
from contrasta.readers.pending import UNREAD
from contrasta.readers.source import Source

_SCAN_SIDE = 2000
_LIMITS = {
    "pages": limits.MAX_PAGES,
    "scans": limits.MAX_SCANNED_PAGES,
    "characters": MAX_ARTICLE_LENGTH,
}
_PAGE_NUMBER = re.compile(
    r"(?:p[áa]g(?:ina|e|\.)? )?[- ]*\d{1,4}(?: ?(?:de|of|/) ?\d{1,4})?[- ]*", re.I
)
_BROKEN_WORD = re.compile(r"[\x02\ufffe\xad](?:\r?\n)?|(?<=[a-záéíóúñ])-\r?\n(?=[a-záéíóúñ])")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": ""})


def read_pdf(source: Source) -> Iterator[Article]:
    pages: list[list[str]] = []
    unread = 0
    for page in _pages(source):
        text = page["text"]
        if page["scan"] is True:
            unread += 1
        elif page["scan"]:
            text = _read_scan(source, *page["scan"]) or text
        lines = _BROKEN_WORD.sub("", text).translate(_LIGATURES).splitlines()
        pages.append([" ".join(line.split()) for line in lines if line.strip()])
    text = _unwrapped(list(_without_margins(pages)))
    if unread:
        missing = MissingExtraError(Words("feature_scans", count=unread), "media")
        if not text:
            raise missing
        yield replace(source.article(text), extra={UNREAD: at(source.name, missing)})
    else:
        yield source.article(text)


def _pages(source: Source) -> Iterator[dict[str, Any]]:
    scans = limits.MAX_SCANNED_PAGES if has_media() else 0
    arguments = map(str, (limits.MAX_PAGES, scans, MAX_ARTICLE_LENGTH, _SCAN_SIDE))
    with tempfile.TemporaryFile() as copy:
        size = copy.write(source.read(limits.MAX_MEDIA_SIZE))
        memory, seconds = limits.pdf_memory(size), limits.pdf_seconds(size)
        try:
            for page in run_capped(
                "pdf_pages.py", copy, *arguments, memory=memory, seconds=seconds
            ):
                if "fault" in page:
                    raise source.error(
                        f"pdf_fault_{page['fault']}", limit=_LIMITS.get(page["fault"])
                    )
                yield page
        except Stopped as error:
            raise source.error(
                "pdf_stopped", memory=limits.megabytes(memory), seconds=seconds
            ) from error


def _read_scan(source: Source, width: int, height: int, stride: int, pixels: str) -> str:
    from PIL import Image

    from contrasta.readers.ocr import text_in

    image = Image.frombytes("L", (width, height), b64decode(pixels), "raw", "L", stride)
    return text_in(image, source.options.threads, is_screen=False)


def _without_margins(pages: Sequence[list[str]]) -> Iterator[str]:
    """The lines, without page numbers, and with a running head or foot only once."""
    edges = Counter(line for lines in pages for line in {*lines[:1], *lines[-1:]})
    seen = set()
    for lines in pages:
        for place, line in enumerate(lines):
            if place in (0, len(lines) - 1):
                is_running = edges[line] > max(2, len(pages) / 2)
                if (len(pages) > 1 and _PAGE_NUMBER.fullmatch(line)) or (
                    is_running and line in seen
                ):
                    continue
                seen.add(line)
            yield line


def _unwrapped(lines: Sequence[str]) -> str:
    """Paragraphs. A line runs on if it is full and ends no sentence, or before lower case."""
    lengths = sorted(map(len, lines))
    full = 0.8 * lengths[len(lengths) * 9 // 10] if lines else 0
    pieces = list(lines[:1])
    for before, line in pairwise(lines):
        is_open = len(before) >= max(full, 40) and not before.endswith(tuple(".!?:…»”"))
        pieces += (" " if line[0].islower() or is_open else "\n", line)
    return "".join(pieces)
