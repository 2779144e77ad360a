"""The `contrasta` command: parses the arguments, runs a command and turns errors into messages."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence

from contrasta.causes import lacks_room
from contrasta.cli import build, check, facts, lab, narratives, serve
from contrasta.cli.terminal import DEFAULT_LANGUAGE, complain, speaking
from contrasta.cli.usage import Parser
from contrasta.errors import ContrastaError
from contrasta.messages import LANGUAGES, Language, Words, at, explain


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        _collect_less_garbage()
    _stand_in_for_closed_streams()
    parser = Parser(
        prog="contrasta",
        description="Shows which parts of a Spanish article deserve doubt, which claims were "
        "already fact-checked, and how likely the whole is fake.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (check, narratives, facts, serve):
        module.register(commands)
    bilingual = set(commands.choices)
    for module in (lab, build):
        module.register(commands)
    is_lab = bool({*arguments[:1]} & (commands.choices.keys() - bilingual))
    with speaking("en" if is_lab else _language_in(arguments)):
        return _run(parser, arguments)


def _collect_less_garbage() -> None:
    """Looking for cycles among modules and models, as they load and at exit, takes 0.3 s."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _stand_in_for_closed_streams() -> None:
    """Python has None for a closed one, and would give its number to the next file to be opened.

    Input and output get a descriptor that faces the wrong way, so that only using them is an error.
    """
    streams = ("stdin", "r", os.O_WRONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_RDWR)
    for name, mode, way in streams:
        if getattr(sys, name) is None:
            os.set_inheritable(descriptor := os.open(os.devnull, way), True)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", errors="replace"))


def _language_in(arguments: Sequence[str]) -> Language:
    """It is read ahead of the other arguments, whose faults are told in it."""
    ahead = Parser(add_help=False)
    ahead.add_argument("--lang", nargs="?")
    given: Language = ahead.parse_known_args(arguments)[0].lang
    return given if given in LANGUAGES else DEFAULT_LANGUAGE


def _dispatch(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> int:
    try:
        options = parser.parse_args(arguments)
    finally:
        sys.stdout.flush()  # `--help` exits here.
    if options.version:
        from importlib.metadata import version

        print("contrasta", version("contrasta"))
        return 0
    if "run" not in options:
        parser.print_help(sys.stderr)
        return 2
    status: int = options.run(options)
    return status


def _run(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> int:
    try:
        status = _dispatch(parser, arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return 141
    except KeyboardInterrupt:
        return _fail(Words("command_interrupted"), 130)
    except ContrastaError as error:
        return _fail(str(error), 1)
    except OSError as error:
        return _fail(at(error.filename, error) if error.filename else explain(error), 1)
    except Exception as error:  # A library may wrap a full disk in an error of its own.
        if not lacks_room(error):
            raise
        return _fail(explain(error), 1)
    return status


def _fail(message: str, status: int) -> int:
    complain(message)
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    return status


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
