"""Streams around the one that a source was given."""

import gzip
import io
import os
import zlib
from typing import Any, BinaryIO

from contrasta.errors import InputError
from contrasta.messages import Words, at
from contrasta.readers.limits import check_ratio


class Borrowed(io.RawIOBase):
    """Someone else's stream: closing this does not close it."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.bytes_read += len(data)
        return len(data)


class Gunzipped(io.RawIOBase):
    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._packed = Borrowed(stream)
        self._unpacked = gzip.GzipFile(fileobj=self._packed, mode="rb")
        self._name = name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._unpacked.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(at(self._name, Words("read_gzip"))) from error
        check_ratio(self._name, self._packed.bytes_read, self._unpacked.tell())
        return size
