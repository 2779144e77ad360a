"""A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first."""

import re

# A text that already looks guarded is guarded again, so that reading it back gives the same text.
_FORMULA = re.compile(r"'*\s*(?:[=@]|[-+](?![\d.,]*\Z))")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
