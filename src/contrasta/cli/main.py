"""The `contrasta` command: parses the arguments, runs a command and turns errors into messages."""

import argparse
import os
import re
import sys
from collections.abc import Sequence

from contrasta.cli import build, check, facts, lab, serve
from contrasta.errors import ContrastaError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="contrasta",
        description="Shows which parts of a Spanish article deserve doubt, which claims were "
        "already fact-checked, and how likely the whole is fake.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (check, facts, serve, lab, build):
        module.register(commands)
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print("contrasta", version("contrasta"))
        return 0
    if "run" not in options:
        parser.print_help(sys.stderr)
        return 2
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return 141
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except ContrastaError as error:
        return _fail(str(error), 1)
    except OSError as error:
        cause = error.strerror or str(error)
        return _fail(f"{error.filename}: {cause}" if error.filename else cause, 1)
    return status


def _fail(message: str, status: int) -> int:
    print("contrasta:", _CONTROL.sub("\ufffd", message), file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    return status


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
