"""The gap between the highest and the lowest of several groups' estimates, and the ratio of the two.

Each estimate is a row of its value and the ends of its interval, and the groups are taken as
independent. The extremes were picked from the data, which pulls them apart even if the groups are
alike. So the end of the interval that says "at least this far apart" allows for every pair, by
Bonferroni's rule.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from fourfold._stats import proportions
from fourfold._stats.arrays import Array, divide
from fourfold._stats.distributions import critical

Ends = tuple[float, float, float]
_LOW, _HIGH = 1, 2  # The columns of an interval's ends.
_CANDIDATES = 8  # At each end, so many groups are tried as the highest or the lowest.


def _for_every_pair(estimates: Array, level: float) -> Array:
    """Stretch each interval about its value, to the level that allows for every pair."""
    pairs = math.comb(len(estimates), 2)
    stretch = critical(1 - (1 - level) / pairs) / critical(level)
    return np.asarray(estimates[:, :1] + stretch * (estimates - estimates[:, :1]))


def _pairs(estimates: Array, above: int, below: int) -> list[tuple[list[float], list[float]]]:
    """Pair the groups that are highest in one column with those that are lowest in another."""
    tops = estimates[:, above].argsort()[-_CANDIDATES:]
    bottoms = estimates[:, below].argsort()[:_CANDIDATES]
    return [
        (estimates[i].tolist(), estimates[j].tolist()) for i, j in product(tops, bottoms) if i != j
    ]


def _least_ratio(top: Sequence[float], bottom: Sequence[float]) -> float:
    """Return the low end of a ratio's interval: the R at which that of (top - R × bottom) starts at 0."""
    (a, a_low, _), (b, _, b_high) = top, bottom
    if a_low <= 0:
        return 0.0
    spare = a * a - (a - a_low) ** 2
    room = b * b - (b_high - b) ** 2
    return float(divide(spare, a * b + math.sqrt(max((a * b) ** 2 - spare * room, 0))))


def gap(estimates: Array, level: float) -> Ends:
    """Return the highest minus the lowest, with its interval.

    >>> [round(x, 2) for x in gap(np.array([[0.9, 0.87, 0.93], [0.6, 0.56, 0.64]]), 0.95)]
    [0.3, 0.25, 0.35]
    """
    value = float(np.ptp(estimates[:, 0]))
    if not np.isfinite(estimates).all():
        return value, math.nan, math.nan
    stretched = _for_every_pair(estimates, level)
    low = max(proportions.difference(*pair)[0] for pair in _pairs(stretched, _LOW, _HIGH))
    high = max(proportions.difference(*pair)[1] for pair in _pairs(estimates, _HIGH, _LOW))
    return value, max(float(low), 0), max(float(high), value)


def ratio(estimates: Array, level: float) -> Ends:
    """Return the lowest over the highest, with its interval. It is undefined for negative values.

    >>> [round(x, 2) for x in ratio(np.array([[0.9, 0.87, 0.93], [0.6, 0.56, 0.64]]), 0.95)]
    [0.67, 0.62, 0.72]
    """
    lowest, highest = estimates[:, 0].min(), estimates[:, 0].max()
    value = float(divide(lowest, highest)) if lowest >= 0 else math.nan
    if math.isnan(value) or not np.isfinite(estimates).all():
        return value, math.nan, math.nan
    low = min(_least_ratio(small, large) for large, small in _pairs(estimates, _HIGH, _LOW))
    stretched = _for_every_pair(estimates, level)
    apart = max(_least_ratio(large, small) for large, small in _pairs(stretched, _LOW, _HIGH))
    return value, min(low, value), 1 / max(apart, 1)
