"""`contrasta serve` as a process of its own, on a free loopback port."""

import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serving(db: Path) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """The server's address and its process. It is killed on the way out."""
    command = [sys.executable, "-m", "contrasta", "serve", "--port", "0", "--db", str(db)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (address := re.search(r"(http://\S+)", said)):
                if not (line := process.stderr.readline()):
                    raise RuntimeError(f"the server did not start:\n{said}")
                said += line
            process.stderr.readline()
            threading.Thread(target=sys.stderr.writelines, args=(process.stderr,)).start()
            yield address[1], process
        finally:
            process.kill()
