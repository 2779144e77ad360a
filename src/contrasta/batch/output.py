"""Where a command writes. A file is never an input or a database, and is whole or not there."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, cast

from contrasta.errors import ContrastaError
from contrasta.messages import Words
from contrasta.readers.files import files_in
from contrasta.readers.links import is_url
from contrasta.storage.file import files_of

_SQLITE_HEADER = b"SQLite format 3\0"


def named(output: Path | None) -> Path | None:
    """What `-o` names, or None for standard output."""
    return None if output in (Path("-"), Path("/dev/stdout")) else output


def is_stream(output: Path) -> bool:
    """Whether it is a pipe or a device, which is written to and never replaced."""
    return output.exists() and not (output.is_file() or output.is_dir())


def writing(output: Path | None) -> AbstractContextManager[BinaryIO]:
    """A stream to standard output, a pipe or a device, or one that replaces a file."""
    if output is None:
        return nullcontext(sys.stdout.buffer)
    return output.open("wb") if is_stream(output) else replacing(output)


def check_output(output: Path, inputs: Iterable[str], store: Path) -> None:
    """Refuse, before any work, an output that cannot be written or should not be replaced."""
    if output.is_dir():
        raise ContrastaError(Words("error_output_folder", output=output))
    if not output.parent.is_dir():
        raise ContrastaError(Words("error_output_nowhere", output=output, folder=output.parent))
    target = output.resolve()
    if target in files_of(store.resolve()) or _belongs_to_a_database(target):
        raise ContrastaError(Words("error_output_database", output=output))
    if not output.is_file():
        return
    if not os.access(output, os.W_OK):
        raise ContrastaError(Words("error_output_read_only", output=output))
    status = output.stat()
    if any(os.path.samestat(status, other) for name in inputs for other in _statuses(name)):
        raise ContrastaError(Words("error_output_is_input", output=output))


def require_inputs(inputs: Iterable[str], at_stake: Path) -> None:
    """A mistyped name or an unplugged disk must not cost the results of an earlier run."""
    for name in inputs:
        if name != "-" and not is_url(name) and not Path(name).exists():
            raise ContrastaError(Words("error_input_gone", name=name, output=at_stake))


def _belongs_to_a_database(file: Path) -> bool:
    owners = (file, file.with_name(file.name.rpartition("-")[0] or file.name))
    return any(file in files_of(owner) and _is_database(owner) for owner in owners)


def _is_database(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _statuses(name: str) -> Iterator[os.stat_result]:
    if name == "-":
        yield os.fstat(sys.stdin.fileno())
    elif not is_url(name):
        yield from (file.stat() for file in files_in(Path(name)) if file.exists())


@contextmanager
def held(output: Path) -> Iterator[None]:
    """Refuse `output` to any other run, by whatever name or link. Holds may nest."""
    from filelock import FileLock, Timeout

    target = output.resolve()
    file = target.with_name(f".{target.name}.lock")
    lock = FileLock(file, blocking=False, is_singleton=True)
    try:
        lock.acquire()
    except Timeout as error:
        raise ContrastaError(Words("error_output_busy", output=output)) from error
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Windows refuses, and removes it on release.
                file.unlink()
        lock.release()


@contextmanager
def replacing(output: Path) -> Iterator[BinaryIO]:
    """A stream that replaces `output` when all is written, gzipped if the name says so."""
    target = output.resolve()
    draft = target.with_name(f".{target.name}.partial")
    with held(output):
        try:
            with draft.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                with _packed(file, output) as stream:
                    yield stream
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _packed(file: BinaryIO, output: Path) -> AbstractContextManager[BinaryIO]:
    if output.suffix.lower() != ".gz":
        return nullcontext(file)
    return cast(BinaryIO, gzip.GzipFile(output.name, "wb", 6, file))
