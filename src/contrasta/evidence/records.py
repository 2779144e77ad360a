"""What every source does with the fields that it has read."""

import re
from dataclasses import dataclass

from contrasta.document import FactCheck, Ruling, normalise
from contrasta.matching.headlines import denied_claim

MAX_FIELD_LENGTH = 20_000
"""Characters in a claim, a title or a link: some ten pages."""

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\xa0\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Skipped:
    """An entry that is no fact-check. It takes one's place, so that the rest can be read."""

    reason: str

    def __str__(self) -> str:
        return self.reason


def fact_check_of(
    *, claim: str, url: str, publisher: str, rating: str, ruling: Ruling, title: str, date: str
) -> FactCheck | Skipped:
    """A clean fact-check. Without a rating, a headline that denies a hoax rules it false."""
    fields = (claim, url, publisher, rating, title)
    if any(len(field) > MAX_FIELD_LENGTH for field in fields):
        return Skipped(f"a field is over the limit of {MAX_FIELD_LENGTH:,} characters")
    claim, url, publisher, rating, title = (
        _UNPRINTABLE.sub(" ", normalise(field)).strip() for field in fields
    )
    if not claim:
        return Skipped(f"the review {url or 'without a link'} has no claim")
    if not url:
        return Skipped(f"the review of {claim[:60]!r} has no link")
    if not rating and ruling is Ruling.UNRATED and denied_claim(claim):
        ruling = Ruling.FALSE
    return FactCheck(claim, url, publisher, rating, ruling, title, date)
