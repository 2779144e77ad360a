"""The `contrasta facts` actions that fill the store, from files and from publishers."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from contrasta.cli.options import add_encoding, count_of, store_of, words
from contrasta.cli.terminal import (
    SHOWN_FAULTS,
    Action,
    complain,
    print_json,
    print_line,
    progress_bar,
    say,
    tell,
    worded,
)
from contrasta.errors import ContrastaError, InputError
from contrasta.messages import Words, at

if TYPE_CHECKING:
    from contrasta.evidence.harvest import Outcome
    from contrasta.evidence.sources import FactSource
    from contrasta.evidence.store import Store
    from contrasta.readers.polite import Visitor

_FIRST_PAGES = 30


def register(action: Action) -> None:
    add = action("sync", _sync, "fetch what is new in Data Commons and at each followed publisher")
    add(
        "sources",
        nargs="*",
        type=words,
        metavar="SOURCE",
        help="only these (default: all that are followed)",
    )
    add("--pages", type=count_of, metavar="N", help="read no more new pages than this of each")
    add("--url", metavar="URL_OR_FILE", help="read only this copy of the Data Commons feed")

    add = action("import", _import, "add fact-checks from files or addresses")
    add(
        "files",
        nargs="+",
        metavar="FILE_OR_URL",
        help="ClaimReview JSON-LD, a page, a feed, a sitemap, a Google response, or a table with "
        "the columns claim and url, and perhaps rating, title, publisher and date; - reads "
        "standard input",
    )
    add(
        "--rating",
        type=words,
        default="",
        metavar="WORDS",
        help="such as Falso, for the claims that have none",
    )
    add_encoding(add)

    add = action("follow", _follow, "have sync read a publisher")
    add(
        "sources",
        nargs="+",
        type=words,
        metavar="NAME_OR_URL",
        help="a known source, a feed, sitemap or site",
    )
    add("--name", type=words, default="", help="the publisher's name (default: the address)")

    add = action("unfollow", _unfollow, "have sync leave a publisher out")
    add("sources", nargs="+", type=words, metavar="NAME_OR_URL")
    add("--remove", action="store_true", help="delete its fact-checks too; also for a file's")

    action("sources", _sources, "show the sources, and how each last fared", "text", "jsonl")


def offer_sync(db: Path | None) -> None:
    """Ask a person at a terminal, once ever, whether to fill their empty store."""
    from contrasta.evidence import Store
    from contrasta.storage.file import default_path

    asked = default_path().with_name("sync-offered")
    if not all(s.isatty() for s in (sys.stdin, sys.stdout, sys.stderr)) or asked.exists():
        return
    if len(store := Store(db)):
        return
    with suppress(OSError):
        asked.parent.mkdir(0o700, parents=True, exist_ok=True)
        asked.touch()
    print(worded(Words("sync_offer")), end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes", "s", "si", "sí"):
        _sync_followed(store, (), _FIRST_PAGES)
    else:
        tell("sync_later")


@contextmanager
def _visitor() -> Iterator["Visitor"]:
    import httpx

    from contrasta.readers.polite import Visitor

    with httpx.Client() as client:
        yield Visitor(client)


def _sync(options: argparse.Namespace) -> int:
    from contrasta.evidence import data_commons

    if not options.url:
        return _sync_followed(store_of(options), options.sources, options.pages)
    if options.sources or options.pages:
        raise ContrastaError(Words("sync_url_alone"))
    with _visitor() as visitor, progress_bar("B") as show:
        result = data_commons.read(store_of(options), options.url, visitor, progress=show)
    assert result
    say(f"{worded(str(result.changes))}; {worded(result.left_out)}")
    tell("facts_credit")
    return 0


def _sync_followed(store: "Store", names: Sequence[str], most_pages: int | None) -> int:
    from tqdm import tqdm

    from contrasta.evidence.sync import sync

    outcomes, unit = [], worded(Words("sync_unit"))
    with _visitor() as visitor, tqdm(unit=unit, disable=None, leave=False, delay=1) as bar:

        def show(pages: int, size: int) -> None:
            bar.set_postfix_str(worded(Words("sync_progress", size=size // 10**6)), refresh=False)
            bar.update(pages - bar.n)

        try:
            with closing(sync(store, visitor, names, most_pages=most_pages, progress=show)) as each:
                for outcome in each:
                    with tqdm.external_write_mode(sys.stderr):
                        _report(outcome)
                    outcomes.append(outcome)
        except KeyboardInterrupt:
            tell("sync_paused")
            raise
    if not outcomes:
        raise ContrastaError(Words("sync_no_sources"))
    return int(any(outcome.error for outcome in outcomes))


def _report(outcome: "Outcome") -> None:
    from contrasta.evidence.sources import DATA_COMMONS

    changes = str(outcome.changes)
    if outcome.waiting:
        changes = Words("sync_waiting", changes=changes, count=outcome.waiting)
    say(at(outcome.name, changes))
    notes = outcome.notes[:SHOWN_FAULTS]
    if more := len(outcome.notes) - len(notes):
        notes.append(Words("sync_more", count=more))
    if outcome.name == DATA_COMMONS and not outcome.error:
        notes.append(Words("facts_credit"))
    for note in notes:
        say(f"  {worded(note)}")
    if outcome.error:
        complain(Words("sync_failed", name=outcome.name, cause=outcome.error))


def _import(options: argparse.Namespace) -> int:
    from contrasta.evidence.list_rating import ruling_for_a_list
    from contrasta.readers.links import is_url

    if rating := options.rating.strip():
        ruling_for_a_list(rating)
    store, status = store_of(options), 0
    with _visitor() if any(map(is_url, options.files)) else nullcontext() as visitor:
        for name in options.files:
            try:
                # A saved feed is read as it is: only an address is leave to fetch its articles.
                _import_one(
                    store, name, options.encoding, rating, visitor if is_url(name) else None
                )
            except InputError as error:
                complain(Words("facts_import_failed", cause=error))
                status = 1
    return status


def _import_one(
    store: "Store", name: str, encoding: str | None, rating: str, visitor: "Visitor | None"
) -> None:
    from contrasta.evidence.intake import Intake
    from contrasta.readers.source import open_source
    from contrasta.storage.fact_check_rows import page_of

    faults = 0

    def on_fault(fault: str) -> None:
        nonlocal faults
        if (faults := faults + 1) <= SHOWN_FAULTS:
            say(fault)

    if visitor:
        opening = visitor.get(name).opened(encoding=encoding, on_skip=say)
    else:
        file = sys.stdin.buffer if name == "-" else name
        opening = open_source(file, words(name), encoding=encoding, on_skip=say)
    with opening as source, progress_bar(worded(Words("facts_unit"))) as show:
        intake = Intake(source, rating, visitor, on_fault)
        changes = intake.into(store, page_of(name) if visitor else Path(source.name).name, show)
    tell("facts_imported", name=name, changes=changes, count=intake.skipped)
    if changes.ambiguous:
        tell("facts_ambiguous", count=changes.ambiguous)


def _follow(options: argparse.Namespace) -> int:
    from contrasta.evidence.sync import follow

    if options.name and len(options.sources) > 1:
        raise ContrastaError(Words("facts_one_name"))
    with _visitor() as visitor:
        for given in options.sources:
            source = follow(store_of(options), given, visitor, options.name)
            tell("facts_following", name=source.name, url=source.url)
    return 0


def _unfollow(options: argparse.Namespace) -> int:
    from contrasta.evidence import sources
    from contrasta.storage.file import connect

    path, lines = store_of(options).path, []
    with connect(path) as connection:
        listed = sources.listed(connection)
    chosen = [sources.named(listed, given) for given in options.sources]
    with connect(path, write=True) as connection:
        for source in chosen:
            sources.unfollow(connection, source)
            if options.remove:
                code, count = "facts_unfollowed_removed", sources.remove(connection, source)
            else:
                code, count = "facts_unfollowed", source.fact_checks
            lines.append(worded(Words(code, name=source.name, count=count)))
    say("\n".join(lines))
    return 0


def _sources(options: argparse.Namespace) -> int:
    from contrasta.evidence import sources
    from contrasta.storage.file import connect

    with connect(store_of(options).path) as connection:
        listed = sources.listed(connection)
    for source in listed:
        if options.format == "jsonl":
            print_json(asdict(source) | {"error": worded(source.error)})
        else:
            print_line(_described(source))
    return 0


def _described(source: "FactSource") -> str:
    idle = "facts_source_unfollowed" if source.url else "facts_source_imported"
    succeeded = source.succeeded[:16].replace("T", " ")
    details = (
        Words("facts_source_followed" if source.followed else idle),
        Words("facts_count", count=source.fact_checks),
        succeeded and Words("facts_source_success", time=succeeded),
        Words("facts_source_waiting", count=source.waiting) if source.waiting else "",
    )
    lines = (
        source.name or Words("facts_source_unnamed"),
        source.url,
        " · ".join(map(worded, filter(None, details))),
        source.error and Words("facts_source_failed", cause=source.error),
    )
    return "\n  ".join(map(worded, filter(None, lines)))
