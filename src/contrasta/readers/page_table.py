"""Rows of a table that was saved as a page, as many sites' "export to Excel" does."""

from collections.abc import Iterator, Sequence

from lxml.html import HtmlElement

from contrasta.readers.columns import Field, Row
from contrasta.readers.headers import looks_like_table
from contrasta.readers.markup import paragraphs, parse_html, text_of
from contrasta.readers.places import numbered
from contrasta.readers.sheets import Sheet, sheet_rows
from contrasta.readers.source import Source

_SHARE_OF_THE_TEXT = 0.8
_WIDEST_CELL = 1000


def is_page_table(source: Source, fields: Sequence[Field]) -> bool:
    """Whether a page is little more than tables of data. A table may also lay an article out."""
    if "<table" not in (markup := source.encoding.decode(source.head)).lower():
        return False
    tree = parse_html(markup, source.name)
    tables = _tables(tree)
    if tables and source.suffix == ".xls":
        return True
    shown = tree.xpath("body//text()[not(parent::script | parent::style)]")
    total = len("".join("".join(shown).split()))
    in_tables = sum(
        len("".join(text_of(table).split()))
        for table in tables
        if table.find(".//h1") is None
        and looks_like_table(fields, [cells for _, cells in _rows(table)])
    )
    return in_tables > _SHARE_OF_THE_TEXT * total


def page_rows(source: Source, fields: Sequence[Field]) -> Iterator[Row]:
    tables = _tables(parse_html(source.text(), source.name))
    sheets = [
        Sheet(numbered("table", number) if len(tables) > 1 else "", _rows(table))
        for number, table in enumerate(tables, 1)
    ]
    return sheet_rows(source, fields, sheets)


def _tables(tree: HtmlElement) -> list[HtmlElement]:
    return list(tree.xpath("//table[not(.//table)]"))


def _rows(table: HtmlElement) -> Iterator[tuple[int, list[str]]]:
    """Each row, with a merged cell's text in its first place alone, as a spreadsheet has it."""
    taken_until: dict[int, int] = {}
    for number, row in enumerate(table.iter("tr"), 1):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while taken_until.get(len(cells), 0) > number:
                cells.append("")
            width = min(_span(cell, "colspan"), max(1, _WIDEST_CELL - len(cells)))
            for column in range(len(cells), len(cells) + width):
                taken_until[column] = number + _span(cell, "rowspan")
            cells += ["\n".join(paragraphs(cell)), *[""] * (width - 1)]
        yield number, cells


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "").strip()[:7]
    return max(1, int(value)) if value.isdecimal() else 1
