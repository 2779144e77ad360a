"""`contrasta check`: articles in, reports out."""

import argparse
import errno
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from contrasta.cli.terminal import add_language, bad_argument, worded
from contrasta.document import Failure
from contrasta.errors import ContrastaError
from contrasta.messages import Words
from contrasta.readers.account import SPEECH_MODEL
from contrasta.readers.decoding import codec_name
from contrasta.readers.limits import FETCH_SECONDS
from contrasta.writers import BINARY_FORMATS, FORMATS, write

if TYPE_CHECKING:
    from contrasta.batch.job import Item, Result
    from contrasta.batch.progress import Progress

_EXTENSIONS = {f".{name}": name for name in FORMATS} | {
    "": "text",
    ".txt": "text",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".xml": "fndeepml",
}
_EXAMPLES = """examples:
  contrasta check noticia.html
  echo "El agua con limón cura la gripe" | contrasta check
  contrasta check mensajes.xlsx -o informe.xlsx
  contrasta check "Chat de WhatsApp.zip" captura.png nota.opus
  contrasta check archivo/ --quick -o criba.csv

The exit status is 1 if any input could not be read, whatever the verdicts."""


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "check",
        help="check articles, messages, pages or whole tables",
        description="Check Spanish articles or messages, and report on each in the order given.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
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
        type=_positive(float),
        default=FETCH_SECONDS,
        metavar="SECONDS",
        help="how long to wait for a URL (default: %(default)g)",
    )
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="write to a file; if the run is interrupted, the same command resumes it",
    )
    add("--format", choices=FORMATS, help="default: by the extension of FILE, or else text")
    add_language(add, "reports and messages")
    add("-q", "--quiet", action="store_true", help="show no progress and no closing count")
    add = parser.add_argument_group("checking").add_argument
    add("--db", type=Path, metavar="FILE", help="fact-check store (default: in your data folder)")
    add("--model", type=Path, metavar="DIR", help="model folder (default: the shipped model)")
    add("--quick", action="store_true", help="the verdict alone, with no spans and no fact-checks")
    add("--google", action="store_true", help="also send passages to Google Fact Check Tools")
    add("--workers", type=_positive(int), metavar="N", help="cores to use (default: all)")
    add("--ray", metavar="ADDRESS", help="run on Ray: 'local', or the address of a cluster")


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
    try:
        return codec_name(name)
    except ContrastaError as error:
        raise argparse.ArgumentTypeError(worded(error)) from error


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) <= 86_400:
            raise bad_argument("usage_range", text)
        return value

    return number


def run(options: argparse.Namespace) -> int:
    from contrasta.batch.output import is_stream, named
    from contrasta.batch.progress import Progress
    from contrasta.readers import read

    if not options.inputs and sys.stdin.isatty():
        raise ContrastaError(Words("check_no_input"))
    if options.quick and options.google:
        raise ContrastaError(Words("check_quick_google"))
    options.inputs = options.inputs or ["-"]
    output = named(options.output)
    options.format = options.format or _format_of(output)
    on_screen = output is None and sys.stdout.isatty()
    if on_screen and options.format in BINARY_FORMATS:
        raise ContrastaError(Words("check_binary", format=options.format))

    if not options.quick:
        from contrasta.cli.filling import offer_sync

        offer_sync(options.db)

    stdout = sys.stdout.buffer
    # Whatever a library prints, as Ray does when a worker dies, must not end up among the results.
    with (
        closing(Progress(options.lang, bar=not (options.quiet or on_screen))) as progress,
        redirect_stdout(sys.stderr),
    ):
        names = ("text_column", "encoding", "keep_phones", "speech_model", "timeout")
        reading = partial(read, *options.inputs, **{name: getattr(options, name) for name in names})
        items = reading(on_skip=progress.skip).found
        if not options.quick:
            progress.expect(options.inputs, lambda: reading().found)
        if output is None:
            _stream(items, stdout, options, progress)
        elif is_stream(output):
            with output.open("wb") as device:
                _stream(items, device, options, progress)
        else:
            _save(items, output, options, progress)
        if not options.quiet:
            progress.summarise()
    return 1 if progress.failed else 0


def _format_of(output: Path | None) -> str:
    from contrasta.readers.source import suffix_of

    suffix = suffix_of(output.name) if output else ""
    if suffix not in _EXTENSIONS:
        raise ContrastaError(Words("check_no_format", suffix=suffix, formats=FORMATS))
    return _EXTENSIONS[suffix]


def _check(
    items: "Iterator[Item]", options: argparse.Namespace, progress: "Progress"
) -> "Iterator[Result]":
    from contrasta.batch import check_all

    names = ("model", "db", "google", "quick", "workers", "ray")
    with closing(check_all(items, **{name: getattr(options, name) for name in names})) as results:
        yield from progress.follow(results)


def _stream(
    items: "Iterator[Item]", stream: BinaryIO, options: argparse.Namespace, progress: "Progress"
) -> None:
    results = _check(items, options, progress)
    if options.format == "text":  # A person has just read each failure on standard error.
        results = (result for result in results if not isinstance(result, Failure))
    write(results, stream, options.format, options.lang)


def _save(
    items: "Iterator[Item]", output: Path, options: argparse.Namespace, progress: "Progress"
) -> None:
    from contrasta.batch.journal import open_journal
    from contrasta.batch.output import check_output, replacing, require_inputs
    from contrasta.model.folder import SHIPPED, read_manifest
    from contrasta.storage.file import default_path

    db = (options.db or default_path()).resolve()
    model = (options.model or SHIPPED).resolve()
    if model in output.resolve().parents:
        raise ContrastaError(Words("check_output_in_model", output=output))
    check_output(output, options.inputs, db)
    names = [Path(name).resolve() for name in options.inputs]
    settings = (names, options.text_column, read_manifest(model), db, options.google, options.quick)
    resume = Words("check_resume", output=output)
    try:
        with open_journal(output, settings, options.lang) as journal:
            if output.exists() or journal.has_results:
                require_inputs(options.inputs, output if output.exists() else journal.path)
            items = journal.skip_finished(items, progress.count)
            progress.resume()
            journal.record(items, lambda rest: _check(rest, options, progress))
            if progress.failed == progress.total and output.exists():
                progress.say(Words("check_nothing_read", output=output))
                return
            with replacing(output) as stream:
                if options.format == "jsonl":
                    stream.writelines(journal.lines())
                else:
                    write(journal.results(), stream, options.format, options.lang)
    except KeyboardInterrupt:
        progress.say(resume)
        raise
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise ContrastaError(Words("check_no_room", cause=error, resume=resume)) from error
