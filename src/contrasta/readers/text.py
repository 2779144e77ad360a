"""Bytes into text: UTF-8, Windows-1252 (which includes ISO-8859-1), or UTF-16 with its mark."""

import io
import re
from typing import BinaryIO

# A byte-order mark or the first accent is all that tells these encodings apart. Showing no more
# than that keeps one damaged row from deciding how the rest of a file is read.
# In Windows-1252, "É…" or "Í»" is valid UTF-8 by chance, so the next accent is shown as well.
_BY_CHANCE = rb"[\xc9\xcd\xd1\xd3\xda\xe1\xe9\xed\xf3][\x80-\xbf]++[\x00-\x7f]++"
_TELLING_BYTES = re.compile(
    rb"\A(?:\xff\xfe|\xfe\xff)..|(?=[\x80-\xfd])(?:%b)*+[\x80-\xfd]*|\Z" % _BY_CHANCE, re.DOTALL
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\x7f-\x9f\ufffd]")


def _encoding(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    sample = next(_TELLING_BYTES.finditer(data))[0] + b"  "
    found = UnicodeDammit(sample, user_encodings=["utf-8", "latin-1"]).original_encoding
    return {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}.get(
        found or "", "windows-1252"
    )


def decode(data: bytes) -> str:
    """The text in `data`. A byte that is no character becomes U+FFFD, as in a browser."""
    return data.decode(_encoding(data), "replace")


def decode_stream(stream: BinaryIO, head: bytes) -> io.TextIOWrapper:
    """The text in a stream that opens with `head`. A bad byte becomes a lone surrogate."""
    encoding = _encoding(head)
    errors = "replace" if encoding == "utf-16" else "surrogateescape"  # Which only suits bytes.
    return io.TextIOWrapper(stream, encoding, errors, newline="")


def is_binary(text: str) -> bool:
    """Whether decoded bytes hold more control characters than the odd one that exports leave."""
    return len(_NOT_TEXT.findall(text)) > 2 + len(text) // 50
