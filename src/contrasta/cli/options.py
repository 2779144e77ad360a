"""The arguments that several commands take, and what they stand for."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from contrasta.cli.terminal import DEFAULT_LANGUAGE, worded
from contrasta.defaults import FETCH_SECONDS, SPEECH_MODEL
from contrasta.errors import ContrastaError
from contrasta.messages import LANGUAGES, Words
from contrasta.writers import BINARY_FORMATS, FORMATS

if TYPE_CHECKING:
    from contrasta.evidence.store import Store
    from contrasta.readers.inputs import Reading

_EXTENSIONS = {f".{name}": name for name in FORMATS} | {
    "": "text",
    ".txt": "text",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".xml": "fndeepml",
}


def add_language(add: Callable[..., object], of: str = "messages") -> None:
    about = f"language of the {of} (default: %(default)s)"
    add("--lang", choices=LANGUAGES, default=DEFAULT_LANGUAGE, help=about)


def bad_argument(code: str, given: str) -> argparse.ArgumentTypeError:
    return argparse.ArgumentTypeError(worded(Words(code, given=given)))


def count_of(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise bad_argument("usage_count", text)
    return int(text)


def words(argument: str) -> str:
    """An argument that is no file's name. A terminal may send it in any encoding."""
    from contrasta.readers.decoding import as_typed

    return as_typed(argument)


def add_inputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a text, page, document, email, chat export, picture, recording, subtitle file, feed, "
        "table, ZIP archive, folder or http(s) URL; - or nothing reads standard input",
    )
    add("--text-column", metavar="NAME", help="the column of a table that holds the text")
    add_encoding(add)
    add("--keep-phones", action="store_true", help="show senders' numbers, not pseudonyms")
    add_speech_model(add)
    add(
        "--timeout",
        type=_seconds,
        default=FETCH_SECONDS,
        metavar="SECONDS",
        help="how long to wait for a URL (default: %(default)g)",
    )


def add_encoding(add: Callable[..., object]) -> None:
    add(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="such as cp850 or mac-roman (default: UTF-8, UTF-16 or Windows-1252, as found)",
    )


def add_speech_model(add: Callable[..., object]) -> None:
    add(
        "--speech-model",
        default=SPEECH_MODEL,
        metavar="NAME",
        help="a Whisper model's folder, or its name on the Hugging Face hub, from where it is "
        "downloaded for the first recording (default: %(default)s)",
    )


def _encoding(name: str) -> str:
    from contrasta.readers.decoding import codec_name

    try:
        return codec_name(name)
    except ContrastaError as error:
        raise argparse.ArgumentTypeError(worded(error)) from error


def _seconds(text: str) -> float:
    if not 0 < (value := float(text)) <= 86_400:
        raise bad_argument("usage_range", text)
    return value


def reader_of(options: argparse.Namespace) -> "Callable[..., Reading]":
    """`read`, with the inputs and the options of `add_inputs`."""
    from contrasta.readers import read

    if not options.inputs and sys.stdin.isatty():
        raise ContrastaError(Words("check_no_input"))
    options.inputs = options.inputs or ["-"]
    names = ("text_column", "encoding", "keep_phones", "speech_model", "timeout")
    return partial(read, *options.inputs, **{name: getattr(options, name) for name in names})


def output_format(asked: str | None, output: Path | None, formats: Sequence[str]) -> str:
    from contrasta.readers.source import suffix_of

    suffix = suffix_of(output.name) if output else ""
    if (format := asked or _EXTENSIONS.get(suffix, "")) not in formats:
        raise ContrastaError(Words("check_no_format", suffix=suffix, formats=formats))
    if format in BINARY_FORMATS and output is None and sys.stdout.isatty():
        raise ContrastaError(Words("check_binary", format=format))
    return format


def store_of(options: argparse.Namespace) -> "Store":
    from contrasta.evidence import Store

    return Store(options.db)
