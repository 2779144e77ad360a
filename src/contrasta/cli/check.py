"""`contrasta check`: articles in, reports out."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from contrasta.causes import lacks_room
from contrasta.cli.options import add_inputs, add_language, count_of, output_format, reader_of
from contrasta.document import Failure
from contrasta.errors import ContrastaError
from contrasta.messages import Words
from contrasta.writers import FORMATS, write

if TYPE_CHECKING:
    from contrasta.batch.job import Item, Result
    from contrasta.batch.progress import Progress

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
    add_inputs(parser)
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="write to a file; if the run is interrupted, the same command resumes it. With --ray, "
        "FOLDER/ has the workers read the inputs and write parts, on a shared disk",
    )
    add("--format", choices=FORMATS, help="default: by the extension of FILE, or else text")
    add_language(add, "reports and messages")
    add("-q", "--quiet", action="store_true", help="show no progress and no closing count")
    add = parser.add_argument_group("checking").add_argument
    add("--db", type=Path, metavar="FILE", help="fact-check store (default: in your data folder)")
    add("--model", type=Path, metavar="DIR", help="model folder (default: the shipped model)")
    add("--quick", action="store_true", help="the verdict alone, with no spans and no fact-checks")
    add("--google", action="store_true", help="also send passages to Google Fact Check Tools")
    add("--workers", type=count_of, metavar="N", help="cores to use (default: all)")
    add("--ray", metavar="ADDRESS", help="run on Ray: 'local', or the address of a cluster")


def run(options: argparse.Namespace) -> int:
    from contrasta.batch.output import is_stream, named
    from contrasta.batch.progress import Progress

    reading = reader_of(options)
    if options.quick and options.google:
        raise ContrastaError(Words("check_quick_google"))
    output = None if options.output is None else named(Path(options.output))
    in_parts = bool(output and (output.is_dir() or options.output.endswith(("/", os.sep))))
    if in_parts and not options.ray:
        raise ContrastaError(Words("error_output_folder", output=output))
    options.format = output_format(
        options.format or ("parquet" if in_parts else None), output, FORMATS
    )
    on_screen = output is None and sys.stdout.isatty()

    if not options.quick:
        from contrasta.cli.filling import offer_sync

        offer_sync(options.db)

    stdout = sys.stdout.buffer
    # Whatever a library prints, as Ray does when a worker dies, must not end up among the results.
    with (
        closing(Progress(options.lang, bar=not (options.quiet or on_screen))) as progress,
        redirect_stdout(sys.stderr),
    ):
        items = reading(on_skip=progress.skip).found
        if not (options.quick or in_parts):
            progress.expect(options.inputs, lambda: reading().found)
        if output is None:
            _stream(items, stdout, options, progress)
        elif in_parts:
            _save_parts(output, options, progress)
        elif is_stream(output):
            with output.open("wb") as device:
                _stream(items, device, options, progress)
        else:
            _save(items, output, options, progress)
        if not options.quiet:
            progress.summarise()
    return 1 if progress.failed else 0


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
    from contrasta.batch.output import check_output, require_inputs
    from contrasta.storage.file import default_path

    run = _what_decides(output, options)
    check_output(output, options.inputs, options.db or default_path())
    with _resumable(output, progress), open_journal(output, run, options.lang) as journal:
        if output.exists() or len(journal):
            require_inputs(options.inputs, output if output.exists() else journal.path)
        progress.resume(len(journal))
        journal.complete(items, lambda rest: _check(rest, options, progress), progress.count_kept)
        if progress.failed == progress.total and output.exists():
            progress.say(Words("check_nothing_read", output=output))
        else:
            journal.save(output, options.format)


def _save_parts(folder: Path, options: argparse.Namespace, progress: "Progress") -> None:
    from contrasta.batch.job import Settings
    from contrasta.batch.run import needing_ray
    from contrasta.batch.shards import into_folder
    from contrasta.readers.account import Options

    with needing_ray(options.ray):
        from contrasta.batch.cluster import in_shards

    settings = Settings(options.model, options.db, options.google, options.quick)
    reading = (options.text_column, options.encoding, options.keep_phones, options.speech_model)
    with _resumable(folder, progress):
        into_folder(
            options.inputs,
            folder,
            _what_decides(folder, options),
            partial(in_shards, settings=settings, address=options.ray, workers=options.workers),
            progress,
            format=options.format,
            language=options.lang,
            quick=options.quick,
            options=Options(*reading),
        )


def _what_decides(output: Path, options: argparse.Namespace) -> object:
    """What an interrupted run's results depend on, besides the articles."""
    from contrasta.model.folder import SHIPPED, read_manifest
    from contrasta.storage.file import default_path

    db = (options.db or default_path()).resolve()
    model = (options.model or SHIPPED).resolve()
    if output.resolve().is_relative_to(model):
        raise ContrastaError(Words("check_output_in_model", output=output))
    names = [Path(name).resolve() for name in options.inputs]
    return names, options.text_column, read_manifest(model), db, options.google, options.quick


@contextmanager
def _resumable(output: Path, progress: "Progress") -> Iterator[None]:
    resume = Words("check_resume", output=output)
    try:
        yield
    except KeyboardInterrupt:
        progress.say(resume)
        raise
    except Exception as error:
        if not lacks_room(error):
            raise
        raise ContrastaError(Words("check_no_room", cause=error, resume=resume)) from error
