"""The results of a run so far, kept on disk so that the same command can pick up where it stopped.

Each line is a digest, then a result as JSON. The digest covers the article that was read as well as
its result, so neither a torn line nor an edited input is ever taken for finished work.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, tee
from pathlib import Path
from typing import BinaryIO

from contrasta.batch.job import Item, Result
from contrasta.errors import ContrastaError
from contrasta.messages import Language, Words
from contrasta.readers.pending import Pending
from contrasta.storage.file import PRIVATE
from contrasta.writers.json import encode, from_dict, to_dict

FORMAT_VERSION = 3

_DIGEST_SIZE = 16
_TAG_SIZE = 8


class Journal:
    def __init__(self, path: Path, stream: BinaryIO, language: Language) -> None:
        self.path = path
        self.has_results = path.stat().st_size > 0
        self._stream = stream
        self._language = language

    def skip_finished(
        self, items: Iterator[Item], count: Callable[[Result], object]
    ) -> Iterator[Item]:
        """Pass over the items that already have a result, and forget any result after them."""
        self._stream.seek(0)
        end = 0
        for item in items:
            line = self._stream.readline()
            if line[:_DIGEST_SIZE] != _digest(item, line[_DIGEST_SIZE:]):
                items = chain([item], items)
                break
            end += len(line)
            count(_result(line[_DIGEST_SIZE:]))
        self._stream.seek(end)
        self._stream.truncate()
        return items

    def record(
        self, items: Iterator[Item], check: Callable[[Iterator[Item]], Iterable[Result]]
    ) -> None:
        items, copies = tee(items)
        for result, item in zip(check(items), copies, strict=True):
            line = encode(to_dict(result, self._language)) + b"\n"
            self._stream.write(_digest(item, line) + line)
            self._stream.flush()

    def lines(self) -> Iterator[bytes]:
        """The results, as JSON Lines."""
        self._stream.seek(0)
        return (line[_DIGEST_SIZE:] for line in self._stream)

    def results(self) -> Iterator[Result]:
        return map(_result, self.lines())


@contextmanager
def open_journal(output: Path, run: object, language: Language) -> Iterator[Journal]:
    """The journal beside `output` for a run whose results `run` determines. Success removes it."""
    tag = hashlib.sha256(repr((FORMAT_VERSION, run, language)).encode()).hexdigest()[:_TAG_SIZE]
    path = output.with_name(f"{output.name}.{tag}.partial")
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, PRIVATE)) as stream:
        _lock(stream, output)
        try:
            yield Journal(path, stream, language)
        finally:
            if not path.stat().st_size:
                with suppress(OSError):
                    path.unlink()
    path.unlink(missing_ok=True)


def _lock(stream: BinaryIO, output: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise ContrastaError(Words("error_output_busy", output=output)) from error


def _digest(item: Item, line: bytes) -> bytes:
    """A pending document is known by its bytes, so it need not be extracted again."""
    digest = hashlib.sha256(ascii(item).encode() + line)
    if isinstance(item, Pending):
        digest.update(item.content)
    return digest.hexdigest()[:_DIGEST_SIZE].encode()


def _result(line: bytes) -> Result:
    return from_dict(json.loads(line))
