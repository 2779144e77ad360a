"""Fact-checks from a file of any kind: ClaimReview, a saved page or Google response, a table."""

import json
import os
import re
from collections.abc import Iterable, Iterator

from contrasta.document import FactCheck, Ruling
from contrasta.evidence.claim_review import links_in, rating_of, reviews_in
from contrasta.evidence.data_feed import elements_of
from contrasta.evidence.marked_pages import read_marked_page
from contrasta.evidence.ratings import ruling_in_words, ruling_of
from contrasta.evidence.records import Entry, Skipped, cleaned, is_exported, placed, restored
from contrasta.messages import Words, at
from contrasta.readers.dates import parse_date
from contrasta.readers.formats import JSON, format_of
from contrasta.readers.json_rows import json_rows
from contrasta.readers.places import numbered, within
from contrasta.readers.source import Source, open_source
from contrasta.readers.tables import Field, Record, read_records
from contrasta.text.folding import fold
from contrasta.text.formulas import unguarded

_SCALE = ("ratingValue", "bestRating", "worstRating")
_FIELDS = (
    Field(
        "url",
        "link, enlace, review url, vínculo, liga, claimReview.url, claimReview.0.url",
        required=True,
        stand_in="framing",
    ),
    Field(
        "claim",
        "claimReviewed, afirmación, bulo, declaración, frase, enunciado, statement, text, texto; "
        "claimReviewed.text, claimReviewed.name, claimReview.claimReviewed",
        required=True,
        stand_in="title",
    ),
    Field(
        "rating",
        "calificación, veredicto, valoración, textualRating, verdict, reviewRating.alternateName, "
        "reviewRating.name, reviewRating, alternateName, rating.alternateName, "
        "claimReview.textualRating, claimReview.0.textualRating, label, etiqueta",
    ),
    *(Field(name, f"reviewRating.{name}, rating.{name}") for name in _SCALE),
    Field("veracity", "veracidad"),
    Field("title", "título, titular, headline, claimReview.title, claimReview.0.title"),
    Field(
        "publisher",
        "medio, verificador, editor, organización, publisher.name, claimReview.publisher.name, "
        "claimReview.0.publisher.name, author.name, fuente, source, autor, author",
    ),
    Field(
        "date",
        "fecha, reviewDate, datePublished, fecha de publicación, claimReview.reviewDate, "
        "claimReview.0.reviewDate",
        is_date=True,
    ),
    Field("language", "idioma, lengua, lang"),
    Field("licence", "license, licencia, sdLicense"),
    Field(
        "appearances",
        "appearance, apariciones, aparición, itemReviewed.appearance, "
        "itemReviewed.appearance.url, itemReviewed.appearance.0.url",
    ),
    Field(
        "firstAppearance",
        "primera aparición, itemReviewed.firstAppearance, itemReviewed.firstAppearance.url",
    ),
    # Only a store's export has this one, and only there may a fact-check lack a link.
    Field("framing"),
)
_NESTED_REVIEWS = re.compile(
    r'"(?:claimReview|reviewRating|dataFeedElement|@type|@graph)"\s*:|"claimReviewed"\s*:\s*[{\[]'
)
_NO_RESULTS = re.compile(r'\{\s*(?:"claims"\s*:\s*\[\s*\]\s*)?\}\s*')
_FLATTENED = re.compile(r'"reviewRating[._]\w+"\s*:')
_RATING_COLUMN = re.compile(
    r"rating|[cq]u?alifica|cla?ss?ifica|vered|verdict|valorac|dictamen|conclus"
)
_NUMBERED_APPEARANCE = re.compile(r"(?:\w+\W)?(?:appearance|aparici[oó]n)[\W_]*\d+\W*(?:url)?")
_BETWEEN_LINKS = re.compile(r"\s+|[,;|]\s*(?=https?://)")
_LANGUAGE_TAG = re.compile(r"[a-z]{2}(?=[-_]|$)")
_STREAM_FROM = 1 << 20


def read_fact_checks(file: str | os.PathLike[str] | Source) -> Iterator[Entry]:
    """Each fact-check in a file, or why an entry is none. An unreadable file is an `InputError`."""
    if not isinstance(file, Source):
        with open_source(file) as source:
            yield from read_fact_checks(source)
    elif (format := format_of(file, _FIELDS)).articles and file.opening.startswith("<"):
        yield from _at_least_one(iter(read_marked_page(file).entries), file)
    elif _NO_RESULTS.fullmatch(file.opening):
        return
    elif not (format is JSON and _holds_reviews(file.encoding.decode(file.head))):
        yield from _from_table(file, from_spreadsheet=format is not JSON)
    elif len(file.head) >= _STREAM_FROM and '"dataFeedElement"' in file.opening:
        yield from _at_least_one(_from_elements(elements_of(file), file), file)
    else:
        yield from _at_least_one(_from_values(file), file)


def _holds_reviews(json_text: str) -> bool:
    return bool(_NESTED_REVIEWS.search(json_text)) and not _FLATTENED.search(json_text)


def _at_least_one(entries: Iterator[Entry], source: Source) -> Iterator[Entry]:
    entry = None
    for entry in entries:
        yield entry
    if entry is None:
        raise source.error("import_no_markup")


def _from_table(source: Source, from_spreadsheet: bool) -> Iterator[Entry]:
    unread: set[str] = set()
    for record in read_records(source, _FIELDS):
        entry = _from_record(record, from_spreadsheet)
        if isinstance(entry, FactCheck) and not entry.rating and entry.veracity is Ruling.UNRATED:
            for column, cell in record.cells_except(*record.columns).items():
                if column not in unread and _is_like_a_rating(column, cell):
                    unread.add(column)
                    source.skip("import_rating_column", name=repr(column[:60]))
        yield entry


def _is_like_a_rating(column: str, cell: str) -> bool:
    return bool(cell and _RATING_COLUMN.search(fold(column))) or bool(ruling_in_words(cell))


def _from_record(record: Record, from_spreadsheet: bool) -> Entry:
    if record.error:
        return Skipped(record.error)
    cells = {name.lower(): cell for name, cell in record.cells.items()}
    if is_exported(cells):
        fields = {k: unguarded(v) if from_spreadsheet else v for k, v in cells.items()}
        # A spreadsheet respells dates, and JSON gives the links as a list.
        fields |= {name: record[name] for name in ("date", "appearances")}
        return placed(restored(fields), record.where)
    # A list of headlines has no column for the claim.
    has_claims = "claim" in record.columns
    language = _LANGUAGE_TAG.match(record["language"].lower())
    rating, ruling = record["rating"], _ruling(record["rating"], record["veracity"])
    if record["ratingValue"] and not (rating or record["veracity"]):
        rating, ruling = rating_of({name: record[name] for name in _SCALE})
    numbered = (cell for name, cell in cells.items() if _NUMBERED_APPEARANCE.fullmatch(name))
    places = (record["firstAppearance"], record["appearances"], *numbered)
    fact_check = FactCheck(
        claim=record["claim" if has_claims else "title"],
        url=record["url"],
        publisher=record["publisher"],
        rating=rating,
        veracity=ruling,
        title=record["title"] if has_claims else "",
        date=parse_date(record["date"]),
        language=language[0] if language else "",
        licence=record["licence"],
        appearances=tuple(link for cell in places for link in _links(cell)),
    )
    return placed(cleaned(fact_check), record.where)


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
        where = within(source.name, row.place())
        if row.error:
            yield Skipped(at(where, row.error))
        elif isinstance(elements := row.cells.get("dataFeedElement"), list):
            yield from _from_elements(elements, source)
        else:
            yield from (placed(entry, where) for entry in reviews_in(row.cells))


def _from_elements(elements: Iterable[object], source: Source) -> Iterator[Entry]:
    for number, element in enumerate(elements, 1):
        for entry in list(reviews_in(element)) or [Skipped(Words("import_no_review"))]:
            yield placed(entry, within(source.name, numbered("element", number)))
