"""Dates as people and programs write them, in Spanish or English."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

_MONTHS = {
    name: number
    for names in (
        "ene feb mar abr may jun jul ago sep oct nov dic",
        "jan feb mar apr may jun jul aug set oct nov dec",
    )
    for number, name in enumerate(names.split(), 1)
}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,7}}\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)(?![\d:])"
_NUMERIC = re.compile(rf"{_DAY}[-/.](?P<month>\d\d?)[-/.]{_YEAR}")
_SPELLINGS = (
    re.compile(rf"^(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.]{_DAY}(?!\d)"),
    re.compile(r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:$|t)"),
    re.compile(rf"(?<![\d/.-]){_NUMERIC.pattern}"),
    re.compile(rf"\b{_DAY}(?:º|st|nd|rd|th)?(?: de |[-/ ]){_MONTH}(?: del? |, |[-/ ]){_YEAR}"),
    re.compile(rf"\b{_MONTH} {_DAY}(?:st|nd|rd|th)?,? (?:[\d:]{{8}} \S+ )?{_YEAR}"),
)
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_SERIAL_EPOCH = date(1899, 12, 30)


def parse_date(text: str, *, month_first: bool = False) -> str:
    """The date in `text` as YYYY-MM-DD, or "" if it holds none. 01/02/2024 is 1 February."""
    text = " ".join(text[:100].lower().split())
    if serial := _SERIAL.fullmatch(text):
        return str(_SERIAL_EPOCH + timedelta(int(serial[1])))
    found = next(filter(None, (spelling.search(text) for spelling in _SPELLINGS)), None)
    if not found:
        return ""
    day, year = int(found["day"]), int(found["year"])
    month = _MONTHS.get(found["month"]) or int(found["month"])
    if _NUMERIC.fullmatch(found[0]) and day <= 12 and (month_first or month > 12):
        day, month = month, day
    if year < 100:
        year += 2000 if year < 70 else 1900
    try:
        return str(date(year, month, day))
    except ValueError:
        return ""


def is_month_first(texts: Iterable[str]) -> bool:
    """Whether a column of dates shows, by a value such as 1/31/2024, that months come first."""
    dates = [found for text in texts if (found := _NUMERIC.match(text.strip()))]
    return any(int(d["month"]) > 12 for d in dates) and all(int(d["day"]) <= 12 for d in dates)
