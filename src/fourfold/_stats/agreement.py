"""How well several raters agree. Ratings have a row for each subject and a column for each rater."""

import math
from typing import NamedTuple

import numpy as np

from fourfold._stats.arrays import Array
from fourfold._stats.distributions import critical


def fleiss_kappa(codes: Array, weight: Array) -> tuple[float, Array]:
    """Return Fleiss's kappa of categories coded from 0 up, and each subject's influence on it.

    ::

        kappa = (share of pairs of raters that agree - share by chance) / (1 - share by chance)

    Source: Fleiss (1971), Psychol Bull 76:378-382.

    >>> round(fleiss_kappa(np.array([[0, 0, 0], [1, 1, 1], [0, 1, 1]]), np.ones(3))[0], 3)
    0.55
    """
    raters = codes.shape[1]
    votes = np.column_stack([(codes == code).sum(axis=1) for code in range(codes.max() + 1)])
    agreeing = (votes * (votes - 1)).sum(axis=1) / (raters * (raters - 1))
    shares = np.average(votes / raters, axis=0, weights=weight)
    observed = float(np.average(agreeing, weights=weight))
    chance = float(shares @ shares)
    if chance >= 1:
        return math.nan, np.zeros(len(codes))
    kappa = (observed - chance) / (1 - chance)
    through_chance = 2 * (1 - kappa) * (votes / raters @ shares - chance)
    return kappa, (agreeing - observed - through_chance) / ((1 - chance) * weight.sum())


def icc(ratings: Array, level: float) -> tuple[float, float, float]:
    """Return ICC(2,1), the absolute agreement of single raters drawn at random, with its interval.

    Source: Shrout and Fleiss (1979), Psychol Bull 86:420-428, whose example this is:

    >>> table = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    >>> [round(x, 2) for x in icc(np.array(table), 0.95)]
    [0.29, 0.02, 0.76]
    """
    from scipy.special import fdtri

    n, k = ratings.shape
    rows, columns = ratings.mean(axis=1, keepdims=True), ratings.mean(axis=0, keepdims=True)
    # The three mean squares of a two-way analysis of variance.
    subjects = k * float(rows.var(ddof=1))
    raters = n * float(columns.var(ddof=1))
    error = float(((ratings - rows - columns + ratings.mean()) ** 2).sum()) / ((n - 1) * (k - 1))
    total = subjects + (k - 1) * error + k * (raters - error) / n
    if not total > 0:
        return math.nan, math.nan, math.nan
    value = (subjects - error) / total
    # Satterthwaite's degrees of freedom, for the sum of a term of the raters and one of the error.
    a = k * value * raters
    b = (n * (1 + (k - 1) * value) - k * value) * error
    if not a * a + b * b > 1e-24 * total**2:
        return value, math.nan, math.nan
    freedom = (k - 1) * (n - 1) * (a + b) ** 2 / ((n - 1) * a * a + b * b)
    f_low = float(fdtri(n - 1, freedom, (1 + level) / 2))
    f_high = float(fdtri(freedom, n - 1, (1 + level) / 2))
    rest = k * raters + (k * n - k - n) * error
    low = n * (subjects - f_low * error) / (f_low * rest + n * subjects)
    high = n * (f_high * subjects - error) / (rest + n * f_high * subjects)
    return value, low, high


class Limits(NamedTuple):
    """The mean difference and the limits within which 95% of differences lie, each with its interval."""

    bias: tuple[float, float, float]
    lower_limit: tuple[float, float, float]
    upper_limit: tuple[float, float, float]


def limits_of_agreement(differences: Array, level: float) -> Limits:
    """Return the mean ± 1.96 SD. Source: Bland and Altman (1999), Stat Methods Med Res 8:135-160."""
    n = differences.size
    mean = float(differences.mean())
    sd = float(differences.std(ddof=1))

    def at(z: float) -> tuple[float, float, float]:
        reach = critical(level, n - 1) * sd * math.sqrt(1 / n + z * z / (2 * (n - 1)))
        return mean + z * sd, mean + z * sd - reach, mean + z * sd + reach

    return Limits(at(0), at(-1.96), at(1.96))
