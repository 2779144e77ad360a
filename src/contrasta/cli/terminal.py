"""What the `facts` commands share: their store, their counts and their lines of output."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from contrasta.evidence.store import Progress, Store

SHOWN_FAULTS = 10


class Action(Protocol):
    """Adds an action to a command, and gives the function that adds its arguments."""

    def __call__(
        self, name: str, run: Callable[[argparse.Namespace], int], about: str, *formats: str
    ) -> Callable[..., object]: ...


def count_of(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError(f"{text} is not a count of 1 or more")
    return int(text)


@contextmanager
def progress_bar(unit: str) -> Iterator["Progress"]:
    from tqdm import tqdm

    with tqdm(unit=unit, unit_scale=True, disable=None, leave=False, delay=1) as bar:

        def show(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show


def store_of(options: argparse.Namespace) -> "Store":
    from contrasta.evidence import Store

    return Store(options.db)


def print_json(value: object) -> None:
    from contrasta.writers.json import encode

    sys.stdout.buffer.write(encode(value) + b"\n")


def print_line(text: str) -> None:
    from contrasta.writers.phrases import printable

    sys.stdout.buffer.write(f"{printable(text)}\n".encode())


def say(text: str) -> None:
    from contrasta.writers.phrases import printable

    print(printable(text), file=sys.stderr)
