"""Where a file may be: on the disk, in an archive or in an email. And which are not documents."""

import io
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from contrasta.messages import Words
from contrasta.readers.decoding import as_typed
from contrasta.readers.formats import PAGE, format_named
from contrasta.readers.source import open_path, suffix_of

_OF_X = re.compile(r"(?:tweets?|note-tweet|direct-messages(?:-group)?)(?:-part\d+)?\.js")
_OF_A_CHAT = re.compile(
    rf".*(?:chat|conversa|whatsapp).*\.txt|result\.json|messages?_?\d*\.(?:html|json)|{_OF_X.pattern}",
    re.IGNORECASE,
)

_X_VIEWER = "Your archive.html"
_TELEGRAM = ("messages.html", "export_results.html", "result.json")


@dataclass(frozen=True, slots=True)
class DiskFile:
    path: Path
    name: str

    @property
    def key(self) -> str:
        return os.path.abspath(self.path)  # noqa: PTH100 (A link is a file of its own.)

    def open(self) -> BinaryIO:
        return open_path(self.path, self.name)

    def beside(self, path: str) -> "DiskFile | None":
        """Never a file outside this one's folder, whatever path or link a chat gives."""
        try:
            file = self.path.parent / path
            is_inside = file.resolve().is_relative_to(self.path.parent.resolve())
            return DiskFile(file, as_typed(file)) if is_inside and file.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes

    @property
    def key(self) -> str:
        return self.name

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content)

    def beside(self, path: str) -> None:
        return None


def files_in(path: Path, left_out: Callable[[Path, str], object] | None = None) -> Iterator[Path]:
    """The documents in a folder at any depth, by name. Anything but a folder stands for itself.

    All else in the folder is told to `left_out`, with its kind.
    """
    try:
        entries = sorted(path.iterdir(), key=lambda entry: chats_first(entry.name))
    except OSError:
        yield path
        return
    for entry in entries:
        is_folder = entry.is_dir()
        kind = why_left_out(entry.name, is_folder, lambda name: (path / name).exists())
        if kind := kind or (Words("skip_link") if is_folder and entry.is_symlink() else ""):
            if left_out:
                left_out(entry, kind)
        else:
            yield from files_in(entry, left_out) if is_folder else [entry]


def texts_in(path: Path) -> Iterator[Path]:
    """The files of a folder that are texts or tables, and no picture, recording or archive."""
    for file in files_in(path):
        format = format_named(suffix_of(file.name))
        if file == path or (format and (format.is_text or format.rows)):
            yield file


def chats_first(name: str) -> tuple[bool, str]:
    """A chat is read before the files beside it, as some of those are its attachments."""
    return not may_be_chat(name), name


def may_be_chat(name: str) -> bool:
    return bool(_OF_A_CHAT.fullmatch(name))


def why_left_out(name: str, is_folder: bool, has_sibling: Callable[[str], bool]) -> str:
    """The kind of a file or a folder that holds no document, or else ""."""
    if name.startswith((".", "~$", "__MACOSX")):
        return Words("skip_hidden")
    if not is_folder:
        if name.endswith("_thumb.jpg"):
            return Words("skip_thumbnail")
        if name == _X_VIEWER or (name == "README.txt" and has_sibling("tweets.js")):
            return Words("skip_design")
        if format_named(suffix := suffix_of(name)) or _OF_X.fullmatch(name):
            return ""
        return as_typed(suffix) or Words("skip_bare")
    # Beside `page.html`, a browser saves its frames and advertisements in `page_files`.
    page = re.fullmatch(r"(.+)[_-](?:files|archivos)", name)
    if page and any(has_sibling(page[1] + suffix) for suffix in PAGE.suffixes):
        return Words("skip_saved_page")
    of_telegram = name in ("css", "js", "images", "stickers") and any(map(has_sibling, _TELEGRAM))
    of_x = name == "assets" and has_sibling(_X_VIEWER)
    return Words("skip_design") if of_telegram or of_x else ""
