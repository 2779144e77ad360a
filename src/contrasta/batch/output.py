"""The file that a run writes: never one that it reads, and whole or not at all."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, cast

from contrasta.errors import ContrastaError
from contrasta.readers.inputs import files_in
from contrasta.readers.links import is_url


def check_output(output: Path, inputs: Iterable[str]) -> None:
    """Refuse, before any work, an output that cannot be written or should not be replaced."""
    if output.is_dir():
        raise ContrastaError(f"{output} is a folder: name a file for the output")
    if not output.parent.is_dir():
        raise ContrastaError(f"cannot write {output}: there is no folder {output.parent}")
    if not output.is_file():
        return
    if not os.access(output, os.W_OK):
        raise ContrastaError(f"cannot write {output}: it is read-only")
    status = output.stat()
    if any(os.path.samestat(status, other) for name in inputs for other in _statuses(name)):
        raise ContrastaError(f"{output} is also an input: name another file for the output")


def require_inputs(inputs: Iterable[str], at_stake: Path) -> None:
    """A mistyped name or an unplugged disk must not cost the results of an earlier run."""
    for name in inputs:
        if name != "-" and not is_url(name) and not Path(name).exists():
            raise ContrastaError(f"{name}: no such file or folder; {at_stake} was left as it was")


def _statuses(name: str) -> Iterator[os.stat_result]:
    if name == "-":
        yield os.fstat(sys.stdin.fileno())
    elif not is_url(name):
        yield from (file.stat() for file in files_in(Path(name)) if file.exists())


@contextmanager
def replacing(output: Path) -> Iterator[BinaryIO]:
    """A stream that replaces `output` when all is written, gzipped if the name says so."""
    target = output.resolve()
    draft = target.with_name(f".{target.name}.partial")
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            packed = output.suffix.lower() == ".gz"
            with (
                gzip.GzipFile(output.name, "wb", 6, file) if packed else nullcontext(file) as stream
            ):
                yield cast(BinaryIO, stream)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
