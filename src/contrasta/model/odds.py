"""From log-odds to a probability."""

import math


def probability(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))
