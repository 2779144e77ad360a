"""The documents in a ZIP archive. Each is read as a stream, and none is unpacked by its name."""

import io
import posixpath
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from contrasta.errors import InputError
from contrasta.messages import Words, at
from contrasta.readers.account import Packed
from contrasta.readers.articles import read_unattached
from contrasta.readers.files import chats_first, why_left_out
from contrasta.readers.limits import MAX_ARCHIVE_SIZE, check_files, check_ratio, megabytes
from contrasta.readers.pending import Found
from contrasta.readers.source import Source

_LOCKED, _UTF8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


@dataclass(frozen=True, slots=True)
class Member:
    archive: zipfile.ZipFile
    index: Mapping[str, zipfile.ZipInfo]
    info: zipfile.ZipInfo
    path: str
    name: str

    @property
    def key(self) -> str:
        return f"{self.name}\0{self.info.header_offset}"

    def open(self) -> BinaryIO:
        if self.info.flag_bits & _LOCKED:
            raise InputError(at(self.name, Words("read_zip_password")))
        # Python puts no bound on what a block in another method unpacks to.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(at(self.name, Words("read_zip_unusual")))
        return io.BufferedReader(_Unzipped(self))

    def beside(self, path: str) -> "Member | None":
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), path))
        if path not in self.index:
            return None
        name = self.name.removesuffix(self.path) + path
        return replace(self, info=self.index[path], path=path, name=name)


def read_archive(source: Source) -> Iterator[Found]:
    archive = source.zip_file()
    files = [(_path(info), info) for info in archive.infolist() if not info.filename.endswith("/")]
    if not files:
        raise source.error("read_empty")
    inner = replace(source.inner(), packed=_within_limits(source, [info for _, info in files]))
    index = dict(files)
    skipped: Counter[str] = Counter()
    files.sort(key=lambda file: list(map(chats_first, file[0].split("/"))))
    is_read = False
    for path, info in files:
        member = Member(archive, index, info, path, f"{source.name}/{path}")
        if member.key in source.ledger.attached:
            continue
        if kind := _why_left_out(path, index):
            skipped[kind] += 1
        else:
            is_read = True
            yield from read_unattached(member, inner)
    source.skip_all(skipped)
    if not is_read:
        raise source.error("read_zip_nothing")


def _within_limits(source: Source, files: list[zipfile.ZipInfo]) -> Packed:
    """Archives inside an archive count towards its limits."""
    packed = source.context.packed or Packed(source.stream.seek(0, io.SEEK_END))
    packed.files += len(files)
    packed.unpacked += sum(info.file_size for info in files)
    check_files(source.name, packed.files)
    if packed.unpacked > MAX_ARCHIVE_SIZE:
        raise source.error("read_unpacks", limit=megabytes(MAX_ARCHIVE_SIZE))
    check_ratio(source.name, packed.size, packed.unpacked)
    return packed


def _path(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8:  # macOS writes UTF-8 without saying so, and Windows cp850.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = name.encode("cp437", "replace").decode("cp850")
    return "/".join(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))


def _why_left_out(path: str, index: Mapping[str, object]) -> str:
    folder, parts = "", path.split("/")
    for depth, part in enumerate(parts, 1):

        def has_sibling(name: str, folder: str = folder) -> bool:
            return folder + name in index

        if kind := why_left_out(part, depth < len(parts), has_sibling):
            return kind
        folder += f"{part}/"
    return ""


class _Unzipped(io.RawIOBase):
    """It cannot seek, as every step back would unpack the member again."""

    def __init__(self, member: Member) -> None:
        self._member = member
        self._stream: Any = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            self._stream = self._stream or self._member.archive.open(self._member.info)
            return int(self._stream.readinto(buffer))
        except _DAMAGE as error:
            raise InputError(at(self._member.name, Words("read_zip_damaged"))) from error
