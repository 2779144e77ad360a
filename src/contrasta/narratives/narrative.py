"""A claim with the messages that are on it, and how they spread over the days."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from contrasta.document import FactCheck, Failure

WINDOW = 2
"""A trend compares so many days with as many before them."""

_CHANGE, _FEWEST = 1.5, 3
_MOST_DAYS = 31


class Side(StrEnum):
    ASSERTS = "asserts"
    ASKS = "asks"
    REBUTS = "rebuts"
    STRAYS = "strays"
    """It shares the claim's subject, and is probably on another matter."""

    @property
    def wants_the_rating(self) -> bool:
        """Whether the claim's rating is an answer to such a message."""
        return self in (Side.ASSERTS, Side.ASKS)


class Trend(StrEnum):
    NEW = "new"
    RISING = "rising"
    STEADY = "steady"
    FALLING = "falling"


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    text: str
    day: str
    """The message's own, as YYYY-MM-DD. Empty if it has none."""
    side: Side


@dataclass(frozen=True, slots=True)
class Narrative:
    claim: str
    members: tuple[Member, ...]
    fact_checks: tuple[FactCheck, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]

    @property
    def by_day(self) -> dict[str, int]:
        return _by_day(self.members)

    @property
    def sides(self) -> dict[Side, int]:
        return dict.fromkeys(Side, 0) | Counter(member.side for member in self.members)

    def commonest(self, count: int) -> list[tuple[str, int]]:
        """The texts that came most often, and how often."""
        texts = Counter(member.text for member in self.members)
        return sorted(texts.items(), key=lambda entry: (-entry[1], entry[0]))[:count]


@dataclass(frozen=True, slots=True)
class Digest:
    """The narratives of some messages, largest first."""

    narratives: Sequence[Narrative]
    without_claim: Sequence[str]
    """The ids of the messages that are in none: small talk, with no claim and no link."""
    last_day: str = ""
    """Where its charts end, if some messages come after that."""
    failures: Sequence[Failure] = ()
    """The inputs that could not be read, which no count includes."""

    @property
    def messages(self) -> int:
        return len(self.without_claim) + sum(len(found.members) for found in self.narratives)

    @property
    def by_day(self) -> dict[str, int]:
        return _by_day(member for found in self.narratives for member in found.members)

    @property
    def days(self) -> list[str]:
        return span_of(day for day in self.by_day if day <= (self.last_day or latest_day()))


def _by_day(members: Iterable[Member]) -> dict[str, int]:
    return dict(sorted(Counter(member.day for member in members if member.day).items()))


def latest_day() -> str:
    """A date after it is mistyped, and must not push the real days off the charts."""
    return str(date.today() + timedelta(1))


def span_of(days: Iterable[str]) -> list[str]:
    """The days that a chart shows: from the first to the last, or the last month of them."""
    if not (known := sorted(filter(None, days))):
        return []
    first, last = date.fromisoformat(known[0]), date.fromisoformat(known[-1])
    count = min((last - first).days + 1, _MOST_DAYS)
    return [days_before(known[-1], back) for back in reversed(range(count))]


def days_before(day: str, count: int) -> str:
    last = date.fromisoformat(day)
    return str(last - timedelta(min(count, last.toordinal() - 1)))


def windows_of(days: Sequence[str]) -> tuple[str, str]:
    """The first of the recent days, and the first of the earlier ones to compare them with."""
    window = max(1, min(WINDOW, len(days) // 2))
    return days_before(days[-1], window - 1), days_before(days[-1], 2 * window - 1)


def trend_of(by_day: Mapping[str, int], days: Sequence[str]) -> Trend:
    """Of the last of `days`, and any later. A change must be large, and of a few messages."""
    if len(days) < 2:
        return Trend.STEADY
    start, earlier_start = windows_of(days)
    recent = sum(count for day, count in by_day.items() if day >= start)
    earlier = sum(count for day, count in by_day.items() if earlier_start <= day < start)
    if not recent and sum(by_day.values()) >= _FEWEST:
        return Trend.FALLING
    if recent >= max(earlier * _CHANGE, earlier + _FEWEST):
        return Trend.NEW if min(by_day) >= start else Trend.RISING
    return Trend.FALLING if earlier >= max(recent * _CHANGE, recent + _FEWEST) else Trend.STEADY
