"""One rating for a whole list, whose rows carry none."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.errors import InputError
from contrasta.evidence.ratings import ruling_in_words
from contrasta.messages import Words
from contrasta.storage.fact_check_rows import completed


def ruling_for_a_list(rating: str) -> Ruling:
    if ruling := ruling_in_words(rating):
        return ruling
    raise InputError(Words("import_unknown_rating", rating=repr(rating)))


def rated(
    fact_checks: Iterable[FactCheck], rating: str, *, headlines: bool | None = None
) -> Iterator[FactCheck]:
    """The rows are read first, as unrated: beside a rating, a correction would pass for a hoax."""
    if not rating:
        return iter(fact_checks)
    ruling = ruling_for_a_list(rating)
    return (
        replace(check, rating=rating, veracity=ruling) if _takes(check, ruling) else check
        for check in completed(fact_checks, headlines=headlines)
    )


def _takes(check: FactCheck, ruling: Ruling) -> bool:
    """A correction has ruled on its hoax already, and commentary names no claim to rule on."""
    if check.rating:
        return False
    if check.framing is Framing.CORRECTION:
        return ruling is check.veracity
    return check.veracity is Ruling.UNRATED and check.framing is not Framing.COMMENTARY
