"""Runs a native library in a process of its own, under a cap, where a hostile file can end it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

_START = """
import runpy, sys
memory, seconds = map(int, sys.argv[1:3])
del sys.argv[:3]
if sys.platform != "win32":
    import resource
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: seconds}
    for kind, limit in limits.items():
        try:
            resource.setrlimit(kind, (limit, limit))
        except ValueError:  # The limit in force is lower, or the system has none.
            pass
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Stopped(Exception):
    """The program failed. The message is what it wrote to standard error."""


def run_capped(
    program: str, file: IO[bytes], *arguments: str, memory: int, seconds: int = 86_400
) -> Iterator[Any]:
    """The JSON Lines that a program of this package writes, given `file` as its input."""
    file.flush()
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    script = str(Path(__file__).with_name(program))
    command = [sys.executable, "-P", "-c", _START, str(memory), str(seconds), script, *arguments]
    # A library's threads, one a core, would count against the cap.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile() as errors:
        pipes: dict[str, Any] = {"stdin": file, "stdout": subprocess.PIPE, "stderr": errors}
        with subprocess.Popen(command, env=env, **pipes) as child:
            try:
                for line in child.stdout or ():
                    if line.endswith(b"\n"):
                        yield json.loads(line)
                status = child.wait()
            finally:
                child.kill()
        if status:
            errors.seek(0)
            raise Stopped(errors.read().decode(errors="replace"))
