"""Where in an input a fault is, in words that can be translated."""

from contrasta.messages import Words


def numbered(kind: str, number: int | None) -> Words:
    """A line, row, item, element, message, article or table."""
    return Words(f"place_{kind}", number=number)


def within(outer: str, inner: str) -> str:
    """A place inside another. Either may be empty."""
    return Words("place_in", outer=outer, inner=inner) if outer and inner else outer or inner
