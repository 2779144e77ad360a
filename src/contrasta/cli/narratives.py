"""`contrasta narratives`: messages in, and out the claims that are spreading."""

import argparse
from pathlib import Path

from contrasta.cli.options import add_inputs, add_language, count_of, output_format, reader_of
from contrasta.cli.terminal import complain
from contrasta.document import Article, Failure
from contrasta.messages import Words

_FORMATS = ("text", "json", "html", "xlsx")
_MANY = 2000
_EXAMPLES = """examples:
  contrasta narratives consultas.csv
  contrasta narratives "Chat de WhatsApp.zip" consultas.xlsx -o semana.html

The exit status is 1 if any input could not be read."""


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "narratives",
        help="group messages by claim, and show what is spreading",
        description="Group messages by claim: each one's volume, trend and fact-checks.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    add_inputs(parser)
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="write to a file")
    add("--format", choices=_FORMATS, help="default: by the extension of FILE, or else text")
    add_language(add, "report and messages")
    add = parser.add_argument_group("grouping").add_argument
    add("--db", type=Path, metavar="FILE", help="fact-check store (default: in your data folder)")
    add("--workers", type=count_of, metavar="N", help="cores to use (default: all)")


def run(options: argparse.Namespace) -> int:
    from contrasta.batch.output import check_output, is_stream, named, writing
    from contrasta.narratives.finding import find_narratives
    from contrasta.readers.pending import UNREAD
    from contrasta.storage.file import default_path
    from contrasta.writers.narratives import write

    reading, output = reader_of(options), named(options.output)
    format = output_format(options.format, output, _FORMATS)
    if output and not is_stream(output):
        check_output(output, options.inputs, options.db or default_path())
    messages: list[Article] = []
    has_failed = False
    for found in reading(on_skip=complain):
        if isinstance(found, Failure):
            has_failed = True
            complain(found.error)
        else:
            messages.append(found)
            if unread := found.extra.get(UNREAD):
                complain(unread)
    if has_failed and not messages:
        return 1
    if len(messages) >= _MANY:
        count = Words("narratives_messages", count=len(messages))
        complain(Words("narratives_grouping", messages=count))
    digest = find_narratives(messages, db=options.db, threads=options.workers)
    with writing(output) as stream:
        write(digest, stream, format, options.lang)
    return int(has_failed)
