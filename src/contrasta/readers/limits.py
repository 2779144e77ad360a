"""How large an input may be. A table, being read as a stream, may have any number of rows.

The limit on an article's length is `contrasta.document.MAX_ARTICLE_LENGTH`.
"""

from contrasta.errors import InputError
from contrasta.messages import Words, at

MAX_DOCUMENT_SIZE = 50_000_000
"""Bytes in whatever is held whole: a text, page, feed, download, table row or JSON value."""

MAX_MEDIA_SIZE = 250_000_000
"""Bytes in a picture, a recording, a PDF, a Word file or an email."""

MAX_PIXELS = 120_000_000
MAX_PAGES = 2_000
MAX_SCANNED_PAGES = 200
MAX_MINUTES = 180
MAX_EMAIL_PARTS = 10_000

MAX_ARCHIVE_SIZE = 20_000_000_000
"""Bytes that a ZIP archive may unpack to. Its files are read one at a time."""
MAX_ARCHIVE_FILES = 200_000

MAX_DEPTH = 8
"""Archives, emails and chats, one inside another."""

MAX_UNPACKED_SIZE = 1_000_000_000
"""Bytes that a workbook or a Word file may unpack to."""

MAX_PACKING_RATIO = 600
"""How many times its own size a file may unpack to. Prose packs about 3 to 1."""
_ALWAYS_UNPACKED = 4 << 20

MAX_EMPTY_ROWS = 1 << 20
"""Empty rows one after another: a whole Excel sheet."""

MAX_HTML_TAGS = 200_000
MAX_FEED_TAGS = 200_000
MAX_XML_TAGS = 2_000_000

MAX_NESTING = 256
"""Levels of JSON, HTML or XML. The figure is libxml2's own."""


def workbook_memory(size: int) -> int:
    """Bytes of memory for reading a workbook that unpacks to `size`."""
    return 300_000_000 + 8 * size


def pdf_memory(size: int) -> int:
    return 600_000_000 + 4 * size


def pdf_seconds(size: int) -> int:
    """Seconds of a processor for parsing and drawing a PDF. Its OCR is apart."""
    return 8 + size // 200_000


def megabytes(size: int) -> str:
    return Words("read_megabytes", count=size // 1_000_000)


def check_files(name: str, files: int) -> None:
    if files > MAX_ARCHIVE_FILES:
        raise InputError(at(name, Words("read_many_files", limit=MAX_ARCHIVE_FILES)))


def check_ratio(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, packed * MAX_PACKING_RATIO):
        raise InputError(at(name, Words("read_packing", limit=MAX_PACKING_RATIO)))
