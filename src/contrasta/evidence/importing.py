"""Fact-checks from a file of any kind: ClaimReview, a saved page or Google response, a table."""

import json
import os
import re
from collections.abc import Iterable, Iterator

import ijson

from contrasta.document import FactCheck, Ruling
from contrasta.evidence.claim_review import links_in, reviews_in
from contrasta.evidence.ratings import ruling_in_words, ruling_of
from contrasta.evidence.records import Entry, Skipped, cleaned, is_exported, restored
from contrasta.readers.dates import parse_date
from contrasta.readers.formats import JSON, format_of
from contrasta.readers.json_rows import json_rows
from contrasta.readers.limits import MAX_NESTING
from contrasta.readers.markup import parse_html
from contrasta.readers.source import Source, open_source
from contrasta.readers.tables import Field, Record, read_records
from contrasta.text.formulas import unguarded

MAX_ELEMENT_VALUES = 1_000_000

_FIELDS = (
    Field("url", "link, enlace, review url, vínculo, liga", required=True, stand_in="framing"),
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
    Field("language", "idioma, lengua, lang"),
    Field("licence", "license, licencia, sdLicense"),
    Field("appearances", "appearance, apariciones, aparición"),
    Field("firstAppearance", "primera aparición"),
    # Only a store's export has this one, and only there may a fact-check lack a link.
    Field("framing"),
)
_NESTED_REVIEWS = re.compile(r'"(?:claimReview|reviewRating|dataFeedElement|@type|@graph)"\s*:')
_NO_RESULTS = re.compile(r'\{\s*(?:"claims"\s*:\s*\[\s*\]\s*)?\}\s*')
_BEFORE_JSON = re.compile(r"^(?:[^[{]|\[CDATA\[)*+")
_BETWEEN_LINKS = re.compile(r"\s+|[,;|]\s*(?=https?://)")
_LANGUAGE_TAG = re.compile(r"[a-z]{2}(?=[-_]|$)")
_STREAM_FROM = 1 << 20
_ELEMENT_DEPTH = 2
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def read_fact_checks(file: str | os.PathLike[str] | Source) -> Iterator[Entry]:
    """Each fact-check in a file, or why an entry is none. An unreadable file is an `InputError`."""
    if not isinstance(file, Source):
        with open_source(file) as source:
            yield from read_fact_checks(source)
    elif (format := format_of(file, _FIELDS)).articles and file.opening.startswith("<"):
        yield from _at_least_one(_from_page(file), file)
    elif _NO_RESULTS.fullmatch(file.opening):
        return
    elif not (format is JSON and _NESTED_REVIEWS.search(file.encoding.decode(file.head))):
        for record in read_records(file, _FIELDS):
            yield _from_record(record, from_spreadsheet=format is not JSON)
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


def _from_record(record: Record, from_spreadsheet: bool) -> Entry:
    if record.error:
        return Skipped(record.error)
    cells = {name.lower(): cell for name, cell in record.cells.items()}
    if is_exported(cells):
        fields = {k: unguarded(v) if from_spreadsheet else v for k, v in cells.items()}
        # A spreadsheet respells dates, and JSON gives the links as a list.
        fields |= {name: record[name] for name in ("date", "appearances")}
        return _placed(restored(fields), record.where)
    # A list of headlines has no column for the claim.
    has_claims = "claim" in record.columns
    language = _LANGUAGE_TAG.match(record["language"].lower())
    fact_check = FactCheck(
        claim=record["claim" if has_claims else "title"],
        url=record["url"],
        publisher=record["publisher"],
        rating=record["rating"],
        veracity=_ruling(record["rating"], record["veracity"]),
        title=record["title"] if has_claims else "",
        date=parse_date(record["date"]),
        language=language[0] if language else "",
        licence=record["licence"],
        appearances=_links(record["firstAppearance"]) + _links(record["appearances"]),
    )
    return _placed(cleaned(fact_check), record.where)


def _ruling(rating: str, veracity: str) -> Ruling:
    """A table's own verdict column stands in for a rating whose words are not known."""
    return ruling_in_words(rating) or ruling_in_words(veracity) or ruling_of(rating or veracity)


def _links(cell: str) -> tuple[str, ...]:
    """A cell lists links as text, or as ClaimReview does."""
    try:
        return links_in(json.loads(cell))
    except (ValueError, RecursionError):
        return tuple(_BETWEEN_LINKS.split(cell))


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
