"""What the commands share: their language, their progress bar and their lines of output."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from contrasta import messages
from contrasta.messages import Language, Words

if TYPE_CHECKING:
    from contrasta.evidence.store import Progress

SHOWN_FAULTS = 10
DEFAULT_LANGUAGE: Language = "es"

_language: Language = "en"
"""A process has one terminal, which its threads share."""


class Action(Protocol):
    """Adds an action to a command, and gives the function that adds its arguments."""

    def __call__(
        self, name: str, run: Callable[[argparse.Namespace], int], about: str, *formats: str
    ) -> Callable[..., object]: ...


class _Log(logging.Handler):
    """What is logged and has no other handler, in the terminal's language."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.msg if isinstance(record.msg, Words) else self.format(record))


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    global _language
    before = _language, logging.lastResort
    _language, logging.lastResort = language, _Log(logging.WARNING)
    try:
        yield
    finally:
        _language, logging.lastResort = before


def worded(message: str | BaseException) -> str:
    return messages.say(message, _language)


@contextmanager
def progress_bar(unit: str) -> Iterator["Progress"]:
    from tqdm import tqdm

    with tqdm(unit=unit, unit_scale=True, disable=None, leave=False, delay=1) as bar:

        def show(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show


def print_json(value: object) -> None:
    from contrasta.writers.json import encode

    sys.stdout.buffer.write(encode(value) + b"\n")


def print_line(text: str) -> None:
    from contrasta.writers.phrases import printable

    sys.stdout.buffer.write(f"{printable(worded(text))}\n".encode())


def say(text: str) -> None:
    from contrasta.writers.phrases import printable

    print(printable(worded(text)), file=sys.stderr)


def tell(code: str, /, **values: object) -> None:
    say(Words(code, **values))


def complain(fault: str | BaseException) -> None:
    say(f"contrasta: {worded(fault)}")
