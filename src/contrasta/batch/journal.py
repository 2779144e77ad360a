"""The results of a run so far, kept on disk so that the same command can pick up where it stopped.

Each line is a place in the input, a digest, and a result as JSON. The digest covers the article
that was read as well as its result, so neither a torn line nor an edited input is ever taken for
finished work. Lines are only added, and of several for one place the last counts.
"""

import hashlib
import json
import os
import re
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from contrasta.batch.job import Item, Result, may_go_better
from contrasta.batch.output import held, replacing
from contrasta.messages import Language
from contrasta.readers.pending import Pending
from contrasta.storage.file import PRIVATE
from contrasta.writers import write
from contrasta.writers.json import encode, from_dict, to_dict

FORMAT_VERSION = 4

_PLACE_SIZE, _DIGEST_SIZE = 12, 16
_LINE = re.compile(rb"(\d{%d}).*\n" % _PLACE_SIZE)
_TAG_SIZE = 8


class Journal:
    def __init__(self, path: Path, stream: BinaryIO, language: Language) -> None:
        self.path = path
        self._stream = stream
        self._language = language
        self._starts = array("q")
        """Where the line for each place is."""
        self._end = stream.seek(0)
        for line in stream:
            if not (found := _LINE.match(line)) or int(found[1]) > len(self):
                break
            self._note(int(found[1]), line)
        stream.truncate(self._end)

    def __len__(self) -> int:
        return len(self._starts)

    def complete(
        self,
        items: Iterable[Item],
        check: Callable[[Iterator[Item]], Iterable[Result]],
        on_kept: Callable[[Result], object],
    ) -> None:
        """Leave it with a result for each item. Only those that lack a good one are checked."""
        waiting: deque[tuple[int, Item]] = deque()
        total = 0

        def unfinished() -> Iterator[Item]:
            nonlocal total
            for total, item in enumerate(items, 1):
                if kept := self._kept(total - 1, item):
                    on_kept(kept)
                else:
                    waiting.append((total - 1, item))
                    yield item

        for result in check(unfinished()):
            self._add(*waiting.popleft(), result)
        del self._starts[total:]

    def save(self, output: Path, format: str) -> None:
        lines = (self._entry(place)[_DIGEST_SIZE:] for place in range(len(self)))
        with replacing(output) as stream:
            if format == "jsonl":
                stream.writelines(lines)
            else:
                write(map(_result, lines), stream, format, self._language)

    def _kept(self, place: int, item: Item) -> Result | None:
        entry = self._entry(place) if place < len(self) else b""
        if not entry or entry[:_DIGEST_SIZE] != digest(item, entry[_DIGEST_SIZE:]):
            return None
        result = _result(entry[_DIGEST_SIZE:])
        return None if may_go_better(item, result) else result

    def _entry(self, place: int) -> bytes:
        self._stream.seek(self._starts[place] + _PLACE_SIZE)
        return self._stream.readline()

    def _add(self, place: int, item: Item, result: Result) -> None:
        data = encode(to_dict(result, self._language)) + b"\n"
        line = b"%0*d" % (_PLACE_SIZE, place) + digest(item, data) + data
        self._stream.seek(self._end)
        self._stream.write(line)
        self._stream.flush()
        self._note(place, line)

    def _note(self, place: int, line: bytes) -> None:
        self._starts[place : place + 1] = array("q", [self._end])
        self._end += len(line)


@contextmanager
def open_journal(output: Path, run: object, language: Language) -> Iterator[Journal]:
    """The journal beside `output` for a run whose results `run` determines. Success removes it."""
    path = output.with_name(f"{output.name}.{tag(run, language)}.partial")
    with held(output):
        with journal_at(path, language) as journal:
            yield journal
        path.unlink(missing_ok=True)


@contextmanager
def journal_at(path: Path, language: Language) -> Iterator[Journal]:
    try:
        with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, PRIVATE)) as stream:
            yield Journal(path, stream, language)
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def tag(run: object, language: Language) -> str:
    return hashlib.sha256(repr((FORMAT_VERSION, run, language)).encode()).hexdigest()[:_TAG_SIZE]


def digest(item: Item, result: bytes = b"") -> bytes:
    """A pending document is known by its bytes, so it need not be extracted again."""
    found = hashlib.sha256(ascii(item).encode() + result)
    if isinstance(item, Pending):
        found.update(item.content)
    return found.hexdigest()[:_DIGEST_SIZE].encode()


def _result(line: bytes) -> Result:
    return from_dict(json.loads(line))
