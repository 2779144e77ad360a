"""The one SQLite file that holds the fact-checks and the review desk's tables."""

import logging
import os
import re
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path, PurePath
from uuid import uuid4

from platformdirs import user_data_path

from contrasta.errors import StoreError
from contrasta.messages import Words
from contrasta.storage.migrations import FORMAT_VERSION, format_of, migrate

PRIVATE = 0o600
"""The mode of a file that holds users' texts. SQLite gives it to a store's side files too."""

_OLDEST_SQLITE = (3, 35)
_SQLITE_FEATURES = {"FTS5": "SELECT fts5_source_id()", "JSON": "SELECT json('1')"}
_WAIT_SECONDS = 60
_UPGRADE_WAIT_SECONDS = 3600
"""Another process may be upgrading a large store."""

_log = logging.getLogger(__name__)
_copies_lock = threading.Lock()
_copies: dict[Path | None, tuple[object, str, sqlite3.Connection]] = {}
"""By store: the state that was copied to memory, the copy's address and what keeps it alive."""


def default_path() -> Path:
    return user_data_path("contrasta", appauthor=False) / "contrasta.db"


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction, committed when the block ends well and rolled back when it does not.

    Writing creates the file. Reading never does: a store that is not there reads as an empty one.
    A reader sees the store as it was when the block began, whatever is written meanwhile.
    A store of an older format is upgraded first or, if it is read-only, a copy in memory is.
    """
    _require_sqlite()
    try:
        with (_writing if write else _reading)(path.resolve()) as connection:
            yield connection
            connection.commit()
    except sqlite3.Error as error:
        raise StoreError(Words("error_store", path=path, cause=error)) from error


def backup(path: Path, copy: Path) -> None:
    """Write a private, consistent copy, complete in one file, while the store may be in use."""
    with connect(path) as connection:
        _save(connection, copy)


def forget(path: Path) -> bool:
    """Empty the write-ahead log, which holds on to deleted rows. False if a reader prevents it."""
    with connect(path, write=True) as connection:
        connection.commit()
        connection.execute("PRAGMA busy_timeout = 2000")
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def is_writable(path: Path) -> bool:
    """Whether an existing store and its folder may be changed. Root too heeds a read-only mode."""
    path = path.resolve()
    return all(os.access(p, os.W_OK) and p.stat().st_mode & 0o222 for p in (path, path.parent))


def files_of(path: Path) -> list[Path]:
    """A store and the side files that SQLite may keep beside it."""
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm", "-journal")]


@cache
def _require_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise StoreError(Words("error_sqlite_old", found=sqlite3.sqlite_version, needed=needed))
    with _open(":memory:") as connection:
        for feature, use in _SQLITE_FEATURES.items():
            try:
                connection.execute(use)
            except sqlite3.OperationalError as error:
                raise StoreError(Words("error_sqlite_lacks", feature=feature)) from error


@contextmanager
def _writing(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(PRIVATE, exist_ok=False)
    if not is_writable(path):
        raise StoreError(Words("error_store_read_only", path=path))
    with _open(_address(path)) as connection:
        version = format_of(connection, path)
        _use_write_ahead_log(connection)
        connection.execute("PRAGMA secure_delete = ON")
        if version < FORMAT_VERSION:
            _upgrade(connection, path)
        connection.execute("BEGIN IMMEDIATE")
        yield connection


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    version = 0
    if path.exists():
        with _snapshot(_address(path)) as connection:
            if (version := format_of(connection, path)) == FORMAT_VERSION:
                yield connection
                return
    if version and is_writable(path):
        with _writing(path):
            address = _address(path)
    else:
        address = _in_memory(path if version else None)
    with _snapshot(address) as connection:
        yield connection


@contextmanager
def _snapshot(address: str) -> Iterator[sqlite3.Connection]:
    with _open(address) as connection:
        connection.execute("PRAGMA query_only = ON")
        connection.execute("BEGIN")
        yield connection


def _open(address: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(address, uri=True, timeout=_WAIT_SECONDS, isolation_level=None))


def _address(path: Path) -> str:
    """A reader of a write-ahead log makes two side files, and needs `rw` to tidy them away."""
    _, log, *_ = files_of(path)
    return f"{_uri(path)}?{'mode=rw' if is_writable(path) or log.exists() else 'immutable=1'}"


def _uri(path: PurePath) -> str:
    """SQLite takes no host, so the server of a Windows network path goes in the path."""
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri())


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Of two connections that switch at once, SQLite fails one without waiting."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.01)


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    """Whoever gets the write lock first does it. The others wait, and find it done."""
    connection.execute(f"PRAGMA busy_timeout = {_UPGRADE_WAIT_SECONDS * 1000}")
    connection.execute("BEGIN IMMEDIATE")
    if (version := format_of(connection, path)) < FORMAT_VERSION:
        for file in files_of(path):
            with suppress(FileNotFoundError, PermissionError):  # Only its owner may.
                file.chmod(PRIVATE)
        copy = _set_aside(path, version) if version else None
        try:
            migrate(connection, version)
        except BaseException:
            if copy:
                copy.unlink()
            raise
    connection.commit()


def _set_aside(path: Path, version: int) -> Path:
    names = (f"{path.name}.format-{version}{f'.{n}' if n else ''}.backup" for n in count())
    copy = next(copy for copy in map(path.with_name, names) if not os.path.lexists(copy))
    with _snapshot(_address(path)) as connection:
        _save(connection, copy)
    _log.warning(Words("log_store_upgrade", path=path, format=FORMAT_VERSION, copy=copy))
    return copy


def _save(connection: sqlite3.Connection, copy: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=copy.parent) as scratch:
        draft = Path(scratch, "copy")
        draft.touch(PRIVATE)
        with closing(sqlite3.connect(draft)) as target:
            connection.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
        draft.replace(copy)


def _in_memory(path: Path | None) -> str:
    """The address of an upgraded copy of a store, or of an empty one, made once in a process."""
    files = [file.stat() for file in files_of(path)[:2] if file.exists()] if path else []
    state = [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files]
    with _copies_lock:
        if path not in _copies or _copies[path][0] != state:
            address = f"file:{uuid4().hex}?mode=memory&cache=shared"
            copy = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
            if path:
                with _snapshot(_address(path)) as connection:
                    connection.backup(copy)
            copy.execute("BEGIN")
            migrate(copy, format_of(copy, path) if path else 0)
            copy.commit()
            _copies[path] = (state, address, copy)
        return _copies[path][1]
