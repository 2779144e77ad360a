"""Bytes into text. chardet tells the encoding, unless the user has named it."""

import codecs
import io
import os
import re
from dataclasses import dataclass
from typing import BinaryIO

from contrasta.errors import InputError
from contrasta.messages import Words

SURROGATE = re.compile(r"[\ud800-\udfff]")
"""No character: a byte that did not fit a named encoding, or half of an escaped pair."""

# With more to choose from, chardet misreads short Spanish texts in these.
_TOLD_APART = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_AS_WINDOWS = "contrasta.as-windows-1252"
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\x7f-\x9f\ufffd]")
_SPANISH_ACCENT = re.compile("[áéíóúñ]")
# How the accents of each look when they are read as Windows-1252.
_MISTAKEN = {
    "cp850": re.compile(
        r"[a-zA-Z][‚¢£¤¥\x90]|[a-z]¡(?![A-Z¡])|[A-Z]{2}[µàÖ]|¨[A-Z]"
        r"|[a-z]{2}r\xa0[ .,n]|\b(?:m\xa0s|est\xa0[ n])"
    ),
    "mac-roman": re.compile(
        r"[a-zA-Z][‡Ž]|[a-z]œ(?![ui])|[A-Z]{2}[ƒêîò„ç]|À[A-Z][a-z]|[a-z]i—n\b|[a-z]i— "
        r"|[aeiou]–[aeo]|[a-z]{2}’(?:a|[acnodt][a-z])|\b[dv]’as?\b|\bpa’s\b"
    ),
}
_UTF8_AS_WINDOWS = re.compile("[ÂÃâð][^\x00-\x7f]")


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str
    is_guess: bool

    @classmethod
    def of(cls, head: bytes, named: str | None = None) -> "Encoding":
        """The encoding of what opens with `head`, or the one that the user named."""
        if named:
            return cls(codec_name(named), is_guess=False)
        import chardet

        found = chardet.detect(head, include_encodings=_TOLD_APART)["encoding"]
        return cls(codec_name(found or "utf-8"), is_guess=True)

    @property
    def misfit(self) -> str:
        name = self.name.removesuffix("-sig")
        return Words("read_misfit", name=name)

    def open(self, stream: BinaryIO, newline: str | None = "") -> io.TextIOWrapper:
        """The text in a stream. Pass what is read from it through `mend`.

        A byte that does not fit a named encoding becomes a lone surrogate.
        """
        errors = _AS_WINDOWS if self.is_guess else "surrogateescape"
        in_bytes = not self.name.startswith(("utf-16", "utf-32"))
        return io.TextIOWrapper(stream, self.name, errors if in_bytes else "replace", newline)

    def mend(self, text: str) -> str:
        """One stray byte makes a whole file Windows-1252, though the rest of it is UTF-8."""
        return without_mojibake(text) if self.is_guess and self.name == "cp1252" else text

    def decode(self, data: bytes) -> str:
        return self.mend(self.open(io.BytesIO(data)).read())

    def rival(self, head: bytes) -> str | None:
        """The old encoding that a text is more likely in, if the guess would garble it."""
        if not self.is_guess or self.name != "cp1252":
            return None
        text = self.decode(head)
        signs = {name: len(pattern.findall(text)) for name, pattern in _MISTAKEN.items()}
        likeliest = max(signs, key=signs.__getitem__)
        return likeliest if signs[likeliest] > len(_SPANISH_ACCENT.findall(text)) else None


def codec_name(name: str) -> str:
    """What Python calls an encoding. A byte-order mark is never part of a text."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError) as error:
        raise InputError(Words("read_no_encoding", name=repr(name))) from error
    return {"utf-8": "utf-8-sig"}.get(codec := codecs.lookup(name).name, codec)


def decode(data: bytes) -> str:
    return Encoding.of(data).decode(data)


def as_typed(name: str | os.PathLike[str]) -> str:
    """A path or an argument as text that can be stored, whatever the locale made of its bytes."""
    text = os.fspath(name)
    return text if text.isprintable() else decode(os.fsencode(text))


def without_mojibake(text: str) -> str:
    """A text with "balcÃ³n", which is UTF-8 that was read byte by byte, put back as "balcón"."""
    if not _UTF8_AS_WINDOWS.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


def is_binary(text: str) -> bool:
    """Whether decoded bytes hold more control characters than the odd one that exports leave."""
    return len(_NOT_TEXT.findall(text)) > 2 + len(text) // 50


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Read a byte that does not fit as a browser reads Windows-1252, where every byte has a use."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(_AS_WINDOWS, _as_windows)
