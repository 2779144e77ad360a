"""`contrasta facts`: fill, search and tend the store of fact-checks."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, fields, replace
from datetime import date
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from contrasta.cli import filling
from contrasta.cli.options import add_language, bad_argument, count_of, store_of, words
from contrasta.cli.terminal import (
    complain,
    print_json,
    print_line,
    tell,
    worded,
)
from contrasta.document import FactCheck, Ruling
from contrasta.errors import ContrastaError
from contrasta.messages import Language, Words

if TYPE_CHECKING:
    from contrasta.evidence.store import Facet, Filter, Store

_SHOWN_ROWS = 10
_EXPORTS = {".csv": "csv", ".json": "claimreview", ".jsonld": "claimreview"}
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_FACETS: "dict[str, Facet]" = {
    "veracity": "veracity",
    "publishers": "publisher",
    "languages": "language",
    "sources": "source",
}


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("facts", help="fill, search and tend the store of fact-checks")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(
        name: str, run: Callable[[argparse.Namespace], int], about: str, *formats: str
    ) -> Callable[..., object]:
        command = actions.add_parser(
            name, help=about, description=f"{about[0].upper()}{about[1:]}."
        )
        command.set_defaults(run=run)
        add = command.add_argument
        add("--db", type=Path, metavar="FILE", help="the store (default: in your data folder)")
        add_language(add)
        if formats:
            add("--format", choices=formats, default=formats[0], help="default: %(default)s")
        return add

    filling.register(action)

    add = action("search", _search, "find the fact-checks closest to a text", "text", "jsonl")
    add("query", nargs="*", type=words, metavar="QUERY", help="plain text of any length, or a link")
    add("--queries", metavar="FILE", help="a table or JSON Lines file, with the field text")
    add(
        "--top", type=count_of, default=10, metavar="N", help="results for each query (default: 10)"
    )
    _add_filters(add)

    add = action("list", _list, "show the stored fact-checks, newest first", "text", "jsonl")
    _add_filters(add)
    add("--limit", type=count_of, metavar="N", help="show no more than this many")
    add("--page", type=count_of, default=1, metavar="N", help="which page of --limit fact-checks")

    add = action("remove", _remove, "remove the fact-checks at some links")
    add("urls", nargs="+", type=words, metavar="URL")
    add("--claim", type=words, metavar="TEXT", help="only this claim, where a link reviews several")

    add = action("export", _export, "write the whole store, in a form that import reads")
    add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add(
        "--format",
        choices=("jsonl", "csv", "claimreview"),
        help="default: csv for a .csv FILE, claimreview for .json or .jsonld, or else jsonl",
    )
    for_ratings = "in ClaimReview, for fact-checks that have none, such as a desk's ratings"
    add("--url", type=_link, default="", help=f"a public link {for_ratings}")
    add("--publisher", type=words, default="", metavar="NAME", help=f"a publisher {for_ratings}")

    _add_filters(action("stats", _stats, "count the stored fact-checks", "text", "json"))


def _add_filters(add: Callable[..., object]) -> None:
    add("--publisher", type=words, metavar="TEXT", help="only publishers whose name holds this")
    add("--veracity", choices=[ruling.value for ruling in Ruling], help="only this ruling")
    add("--since", type=_day, metavar="YYYY-MM-DD", help="only from this day on")
    add("--until", type=_day, metavar="YYYY-MM-DD", help="only up to this day")
    add("--language", type=_language, metavar="CODE", help="only this language, such as es")
    add("--source", type=words, metavar="NAME", help="only this source, as `facts stats` names it")


def _filter(options: argparse.Namespace) -> "Filter":
    from contrasta.evidence.store import Filter

    given: dict[str, Any] = {
        field.name: value for field in fields(Filter) if (value := getattr(options, field.name))
    }
    return Filter(**given)


def _language(text: str) -> str:
    return words(text).lower()


def _day(text: str) -> str:
    try:
        return str(date.fromisoformat(text))
    except ValueError:
        raise bad_argument("usage_date", text) from None


def _link(text: str) -> str:
    from contrasta.readers.links import domain_of, is_url

    if text and not (is_url(text) and domain_of(text)):
        raise bad_argument("usage_link", text)
    return words(text)


def _search(options: argparse.Namespace) -> int:
    from contrasta.evidence.lookup import look_up

    if bool(options.query) == bool(options.queries):
        raise ContrastaError(Words("facts_no_query"))
    store, status = _filled_store(options), 0
    queries, texts = tee(_queries(options))
    for (query, error), found in zip(
        queries,
        look_up(store, (text for text, _ in texts), options.top, _filter(options)),
        strict=True,
    ):
        if error:
            complain(error)
            status = 1
        if options.format == "jsonl":
            results = [{**asdict(fact_check), "score": score} for fact_check, score in found]
            print_json({"results": results, **({"error": worded(error)} if error else {})})
            continue
        if options.queries:
            print_line(f"> {' '.join(query.split())[:200]}\n")
        if not found:
            tell("facts_none_found")
        for fact_check, score in found:
            print_line(f"{score:.2f}  {_described(fact_check, ' ' * 6, options.lang)}")
    return status


def _queries(options: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """Each query's text, and why it could not be read, if it could not."""
    from contrasta.readers.source import open_source
    from contrasta.readers.tables import Field, read_records

    if options.query:
        yield " ".join(options.query), ""
        return
    field = Field("text", "texto, query, consulta, mensaje", required=True)
    file = sys.stdin.buffer if options.queries == "-" else options.queries
    with open_source(file, options.queries) as source:
        for record in read_records(source, [field]):
            yield ("", record.error) if record.error else (record["text"], "")


def _list(options: argparse.Namespace) -> int:
    if options.page > 1 and not options.limit:
        raise ContrastaError(Words("facts_page_alone"))
    store, offset = _filled_store(options), (options.page - 1) * (options.limit or 0)
    for fact_check in store.select(_filter(options), limit=options.limit, offset=offset):
        if options.format == "jsonl":
            print_json(asdict(fact_check))
        else:
            print_line(_described(fact_check, "  ", options.lang))
    return 0


def _remove(options: argparse.Namespace) -> int:
    store = store_of(options)
    removed = [store.remove(url, options.claim) for url in options.urls]
    for url, count in zip(options.urls, removed, strict=True):
        if count:
            tell("facts_removed", url=url, count=count)
        else:
            complain(Words("facts_not_imported", url=url))
    return 0 if all(removed) else 1


def _export(options: argparse.Namespace) -> int:
    from contrasta.batch.output import check_output, named, writing
    from contrasta.evidence.claim_review import to_claim_review
    from contrasta.evidence.records import to_fields
    from contrasta.readers.source import suffix_of
    from contrasta.writers import csv, json

    store, output = store_of(options), named(options.output)
    if output:
        check_output(output, [], store.path)
    if not len(store):
        code = "facts_export_empty" if store.path.exists() else "facts_export_no_store"
        raise ContrastaError(Words(code, path=store.path))
    suffix = suffix_of(output.name) if output else ""
    if suffix in _WORKBOOKS and not options.format:
        raise ContrastaError(Words("facts_export_workbook", suffix=suffix))
    form = options.format or _EXPORTS.get(suffix, "jsonl")
    fact_checks = _publishable(store, options) if form == "claimreview" else iter(store)
    with writing(output) as stream:
        if form == "claimreview":
            json.write_array(map(to_claim_review, fact_checks), stream)
        elif form == "csv":
            csv.write_rows(map(to_fields, fact_checks), stream, first=())
        else:
            stream.writelines(json.encode(asdict(check)) + b"\n" for check in fact_checks)
    return 0


def _publishable(store: "Store", options: argparse.Namespace) -> Iterator[FactCheck]:
    """A ClaimReview needs a link and a publisher. One that is missing stops the export unbegun."""
    url, publisher = options.url, options.publisher.strip()
    lacking: Counter[str] = Counter()
    for check in store:
        lacking["facts_export_no_link"] += not (check.url or url)
        lacking["facts_export_no_publisher"] += not (check.publisher or publisher)
    if faults := [Words(code, count=count) for code, count in lacking.items() if count]:
        raise ContrastaError(Words("facts_export_lacking", faults=faults))
    return (replace(c, url=c.url or url, publisher=c.publisher or publisher) for c in store)


def _stats(options: argparse.Namespace) -> int:
    from contrasta.evidence.sources import DATA_COMMONS

    store, only = _filled_store(options), _filter(options)
    counts = {heading: Counter(store.count_by(facet, only)) for heading, facet in _FACETS.items()}
    total = counts["veracity"].total()
    if options.format == "json":
        print_json({"path": str(store.path), "fact_checks": total, **counts})
        return 0
    print_line(Words("facts_total", fact_checks=Words("facts_count", count=total), path=store.path))
    for heading, counter in counts.items():
        print_line("")
        print_line(Words(f"facts_by_{heading}"))
        for name, count in counter.most_common(_SHOWN_ROWS):
            name = Words(f"facts_ruled_{name}") if heading == "veracity" else name
            print_line(Words("facts_row", count=count, name=name or Words("facts_blank")))
    if DATA_COMMONS in counts["sources"]:
        print_line("")
        print_line(Words("facts_credit"))
    return 0


def _filled_store(options: argparse.Namespace) -> "Store":
    store = store_of(options)
    if not len(store):
        tell("facts_store_empty", path=store.path)
    return store


def _described(fact_check: FactCheck, indent: str, language: Language) -> str:
    from contrasta.writers.phrases import rating

    details = filter(None, (rating(fact_check, language), fact_check.publisher, fact_check.date))
    # The rating is that of the hoax, so a stored denial comes second.
    claims = dict.fromkeys((fact_check.under_review, fact_check.claim))
    lines = (*claims, " · ".join(details), fact_check.url)
    return f"\n{indent}".join(" ".join(line.split()) for line in lines) + "\n"
