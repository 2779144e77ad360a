"""From log-odds to a verdict."""

import math
from collections.abc import Iterable

from contrasta.document import Reason, Verdict, VerdictLabel

LIKELY_TRUE_BELOW = 0.25
LIKELY_FAKE_ABOVE = 0.75


def probability(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def log_odds(p_fake: float) -> float:
    bounded = min(max(p_fake, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def verdict_of(p_fake: float, reasons: Iterable[Reason] = ()) -> Verdict:
    """The verdict that a probability earns. Between the two thresholds it is `uncertain`."""
    p_fake = round(p_fake, 4)
    if p_fake >= LIKELY_FAKE_ABOVE:
        label = VerdictLabel.LIKELY_FAKE
    elif p_fake <= LIKELY_TRUE_BELOW:
        label = VerdictLabel.LIKELY_TRUE
    else:
        label = VerdictLabel.UNCERTAIN
    return Verdict(label, p_fake, tuple(reasons))
