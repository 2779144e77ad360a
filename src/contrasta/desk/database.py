"""The desk's transactions on the file that it shares with the fact-checks."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from contrasta.storage.file import connect, forget

Transaction = sqlite3.Connection


class Database:
    """Opening it makes the file, or upgrades it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self.writing():
            pass

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with connect(self.path) as db:
            db.row_factory = sqlite3.Row
            yield db

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with connect(self.path, write=True) as db:
            db.row_factory = sqlite3.Row
            yield db

    def forget(self) -> None:
        forget(self.path)


def now(offset_seconds: float = 0) -> str:
    moment = datetime.now(UTC).timestamp() + offset_seconds
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
