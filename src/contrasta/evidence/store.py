"""The fact-checks that the user has gathered."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from contrasta.document import FactCheck, Ruling
from contrasta.evidence.database import connect, default_path

COLUMNS = "claim, url, publisher, rating, veracity, title, date"


@dataclass(slots=True)
class Changes:
    added: int = 0
    updated: int = 0
    unchanged: int = 0


class Store:
    """Fact-checks in one SQLite file, each known by its URL and its claim."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = Path(path) if path else default_path()

    def __len__(self) -> int:
        with connect(self.path) as connection:
            return int(connection.execute("SELECT count(*) FROM fact_checks").fetchone()[0])

    def revision(self) -> int:
        with connect(self.path) as connection:
            return int(connection.execute("SELECT * FROM fact_checks_revision").fetchone()[0])
