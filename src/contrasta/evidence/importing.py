"""Fact-checks from a file of any kind: ClaimReview, a saved page or Google response, a table."""

import json
import os
import re
from collections.abc import Iterable, Iterator

import ijson

from contrasta.document import FactCheck
from contrasta.evidence.claim_review import reviews_in
from contrasta.evidence.ratings import ruling_of
from contrasta.evidence.records import Skipped, fact_check_of
from contrasta.readers.dates import parse_date
from contrasta.readers.formats import JSON, PAGE, format_of
from contrasta.readers.json_rows import json_rows
from contrasta.readers.limits import MAX_NESTING
from contrasta.readers.markup import parse_html
from contrasta.readers.source import Source, open_source
from contrasta.readers.tables import Field, Record, read_records

Entry = FactCheck | Skipped

MAX_ELEMENT_VALUES = 1_000_000

_FIELDS = (
    Field("url", "link, enlace, review url, vínculo, liga", required=True),
    Field(
        "claim",
        "claimReviewed, afirmación, bulo, declaración, frase, enunciado, statement, text, texto",
        required=True,
        stand_in="title",
    ),
    Field("rating", "calificación, veredicto, valoración, textualRating, verdict, label, etiqueta"),
    Field("veracity", "veracidad"),
    Field("title", "título, titular, headline"),
    Field("publisher", "medio, verificador, editor, organización, fuente, source, autor, author"),
    Field("date", "fecha, reviewDate, datePublished, fecha de publicación", is_date=True),
)
_NESTED_REVIEWS = re.compile(r'"(?:claimReview|reviewRating|dataFeedElement|@type|@graph)"\s*:')
_NO_RESULTS = re.compile(r'\{\s*(?:"claims"\s*:\s*\[\s*\]\s*)?\}\s*')
_BEFORE_JSON = re.compile(r"^(?:[^[{]|\[CDATA\[)*+")
_STREAM_FROM = 1 << 20
_ELEMENT_DEPTH = 2
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def read_fact_checks(file: str | os.PathLike[str] | Source) -> Iterator[Entry]:
    """Each fact-check in a file, or why an entry is none. An unreadable file is an `InputError`."""
    if not isinstance(file, Source):
        with open_source(file) as source:
            yield from read_fact_checks(source)
    elif (format := format_of(file, _FIELDS)).articles == PAGE.articles:
        yield from _at_least_one(_from_page(file), file)
    elif _NO_RESULTS.fullmatch(file.opening):
        return
    elif not (format is JSON and _NESTED_REVIEWS.search(file.encoding.decode(file.head))):
        yield from map(_from_record, read_records(file, _FIELDS))
    elif len(file.head) >= _STREAM_FROM and '"dataFeedElement"' in file.opening:
        yield from _at_least_one(_from_elements(_feed_elements(file), file), file)
    else:
        yield from _at_least_one(_from_values(file), file)


def _at_least_one(entries: Iterator[Entry], source: Source) -> Iterator[Entry]:
    entry = None
    for entry in entries:
        yield entry
    if entry is None:
        raise source.error("it has no ClaimReview in JSON-LD")


def _placed(entry: Entry, where: str) -> Entry:
    return Skipped(f"{where}: {entry}") if isinstance(entry, Skipped) else entry


def _from_record(record: Record) -> Entry:
    if record.error:
        return Skipped(record.error)
    # A list of headlines has no column for the claim.
    has_claims = "claim" in record.columns
    entry = fact_check_of(
        claim=record["claim" if has_claims else "title"],
        url=record["url"],
        publisher=record["publisher"],
        rating=record["rating"],
        ruling=ruling_of(record["rating"], ruling_of(record["veracity"])),
        title=record["title"] if has_claims else "",
        date=parse_date(record["date"]),
    )
    return _placed(entry, record.where)


def _from_values(source: Source) -> Iterator[Entry]:
    for row in json_rows(source, ()):
        where = f"{source.name}, {row.place}"
        if row.error:
            yield Skipped(f"{where}: {row.error}")
        elif isinstance(elements := row.cells.get("dataFeedElement"), list):
            yield from _from_elements(elements, source)
        else:
            yield from (_placed(entry, where) for entry in reviews_in(row.cells))


def _from_elements(elements: Iterable[object], source: Source) -> Iterator[Entry]:
    for number, element in enumerate(elements, 1):
        for entry in list(reviews_in(element)) or [Skipped("it holds no review")]:
            yield _placed(entry, f"{source.name}, element {number}")


def _from_page(source: Source) -> Iterator[Entry]:
    tree = parse_html(source.text(), source.name)
    address = tree.xpath(
        "string(//link[@rel='canonical']/@href | //*[@property='og:url']/@content)"
    )
    for script in tree.xpath("//script[contains(@type, 'ld+json')][contains(., 'laimReview')]"):
        where = f"{source.name}, line {script.sourceline}"
        try:
            # Publishers leave line ends inside strings, and wrap the script in a comment.
            text = _BEFORE_JSON.sub("", script.text, count=1)
            value, _ = json.JSONDecoder(strict=False).raw_decode(text)
        except (ValueError, RecursionError):
            yield Skipped(f"{where}: the ClaimReview is not valid JSON")
        else:
            yield from (_placed(entry, where) for entry in reviews_in(value, address))


def _feed_elements(source: Source) -> Iterator[object]:
    """The elements of a DataFeed too large to hold, one at a time."""
    depth, size, key, builder = 0, 0, None, ijson.ObjectBuilder()
    try:
        for event, value in ijson.basic_parse(source.stream, use_float=True):
            outer, depth = depth, depth + _DEPTH_STEPS.get(event, 0)
            size += 1
            if depth > MAX_NESTING or size > MAX_ELEMENT_VALUES:
                raise source.error(
                    f"an element of the feed is over the limit of {MAX_NESTING} levels "
                    f"or {MAX_ELEMENT_VALUES:,} values"
                )
            if depth == 1 and event == "map_key":
                key = value
            elif key == "dataFeedElement" and min(outer, depth) >= _ELEMENT_DEPTH:
                builder.event(event, value)
                if depth == _ELEMENT_DEPTH:
                    yield builder.value
                    size, builder = 0, ijson.ObjectBuilder()
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise source.error("the feed is cut short, or is not valid JSON") from error
