"""From log-odds to a verdict."""

import math
from collections.abc import Iterable

from contrasta.document import Reason, Verdict, VerdictLabel

LOW, HIGH = 0.25, 0.75
"""Between these probabilities a text is `uncertain`, on any basis."""
MAX_LOG_ODDS = 3.5
"""Style alone is never more than 97% sure."""


def log_odds(p_fake: float) -> float:
    bounded = min(max(p_fake, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def verdict_of(p_fake: float, reasons: Iterable[Reason] = ()) -> Verdict:
    """The verdict that a probability from style earns. Style never calls a text true."""
    p_fake = round(p_fake, 4)
    if p_fake >= HIGH:
        label = VerdictLabel.LIKELY_FAKE
    elif p_fake <= LOW:
        label = VerdictLabel.NO_RED_FLAGS
    else:
        label = VerdictLabel.UNCERTAIN
    return Verdict(label, p_fake, tuple(reasons))


def abstaining(p_fake: float, why: Reason, reasons: Iterable[Reason]) -> Verdict:
    """The probability still ranks the text, but earns it no label."""
    return Verdict(VerdictLabel.UNCERTAIN, round(p_fake, 4), (why, *reasons))


def shift(before: float, after: float) -> float:
    """The weight of a reason that moved the probability so."""
    return round(log_odds(after) - log_odds(before), 3)
