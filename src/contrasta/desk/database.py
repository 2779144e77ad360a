"""The desk's transactions on the file that it shares with the fact-checks."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from contrasta.storage.file import connect, forget

Transaction = sqlite3.Connection

_LEAST_FREE_BYTES = 16_000_000


class Database:
    """Opening it makes the file, or upgrades it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._holds_deleted = True  # The last server may have been stopped before it forgot.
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

    def is_full(self) -> bool:
        """Whether the file's disk, or the one that uploads pass through, has next to no room."""
        folders = (self.path.resolve().parent, tempfile.gettempdir())
        return any(shutil.disk_usage(folder).free < _LEAST_FREE_BYTES for folder in folders)

    def forget(self) -> None:
        """Clear deleted rows from the log. If a long read prevents it, `finish_forgetting` does."""
        if not forget(self.path):
            self._holds_deleted = True

    def finish_forgetting(self) -> bool:
        """A chore that never has more to do at once."""
        if self._holds_deleted:
            self._holds_deleted = False
            self.forget()
        return False


def now(offset_seconds: float = 0) -> str:
    moment = datetime.now(UTC).timestamp() + offset_seconds
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
