"""Tests over several estimates at once, and McNemar's test."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fourfold._stats.arrays import LEAST_VARIANCE, Array
from fourfold._stats.distributions import binomial_cdf, chi_squared_p, hotelling_p

# A variance this small beside the ones it came from is rounding error.
_NEGLIGIBLE = 1e-12


class ChiSquared(NamedTuple):
    """The result of a chi-squared test."""

    statistic: float
    df: int
    p: float


def difference_variance(covariance: Array, a: int, b: int) -> float:
    """Return the variance of one estimate minus another."""
    apart = covariance[a, a] + covariance[b, b]
    variance = float(apart - 2 * covariance[a, b])
    return 0.0 if variance <= 1e-14 * apart + LEAST_VARIANCE else variance


def all_equal(values: Array, covariance: Array, freedom: float = math.inf) -> ChiSquared:
    """Test that correlated estimates have one true value.

    The degrees of freedom are the rank of the differences' covariance, so a score given twice adds
    none. A difference that has no variance leaves no test. `freedom` is that of the covariance.
    """
    if np.isnan(covariance).any():
        return ChiSquared(math.nan, 0, math.nan)
    contrast = np.eye(len(values))[1:] - np.eye(len(values))[0]
    variances, axes = np.linalg.eigh(contrast @ covariance @ contrast.T)
    gaps = axes.T @ (contrast @ values)
    kept = variances > _NEGLIGIBLE * covariance.diagonal().max() + LEAST_VARIANCE
    rank = int(kept.sum())
    if (np.abs(gaps[~kept]) > 1e-9).any():
        return ChiSquared(math.nan, rank, math.nan)
    statistic = float((gaps[kept] ** 2 / variances[kept]).sum())
    return ChiSquared(statistic, rank, hotelling_p(statistic, rank, freedom))


def all_equal_pooled(values: Array, variances: Array, freedom: float) -> ChiSquared:
    """Test that independent estimates have one true value.

    The variances share one estimate of spread, which has `freedom` degrees of freedom. Bartlett's
    (1938) correction allows for that estimate's error, and fades as the samples grow::

        Q = sum((value - weighted mean)^2 / variance)
        chi-squared = (freedom + df / 2 - 1) log(1 + Q / freedom)
    """
    df = values.size - 1
    if not (variances > 0).all():
        are_equal = np.ptp(values) < 1e-12
        return ChiSquared(0.0, df, 1.0) if are_equal else ChiSquared(math.nan, df, math.nan)
    spread = ((values - np.average(values, weights=1 / variances)) ** 2 / variances).sum()
    statistic = (freedom + df / 2 - 1) * math.log1p(spread / freedom)
    return ChiSquared(statistic, df, chi_squared_p(statistic, df))


def holm(p: Array) -> Array:
    """Adjust P values for their number, leaving NaN out. Source: Holm (1979), Scand J Stat 6:65-70.

    >>> holm(np.array([0.01, 0.04, 0.03]))
    array([0.03, 0.06, 0.06])
    """
    tests = np.count_nonzero(~np.isnan(p))
    order = p.argsort()[:tests]
    adjusted = p.copy()
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(tests, 0, -1)), 1)
    return adjusted


def benjamini_hochberg(p: Array) -> Array:
    """Adjust P values so that a cut at any level holds the false discovery rate to it, leaving NaN out.

    Source: Benjamini and Hochberg (1995), J R Stat Soc B 57:289-300.

    >>> benjamini_hochberg(np.array([0.01, 0.04, 0.03]))
    array([0.03, 0.04, 0.04])
    """
    tests = np.count_nonzero(~np.isnan(p))
    order = p.argsort()[:tests][::-1]
    adjusted = p.copy()
    adjusted[order] = np.minimum.accumulate(p[order] * tests / np.arange(tests, 0, -1))
    return adjusted


def mcnemar(only_a: int, only_b: int) -> float:
    """Return the exact P value that two sets of calls are right equally often.

    Only the subjects on which they disagree bear on it, each like the toss of a fair coin.

    >>> round(mcnemar(1, 9), 4)
    0.0215
    """
    return min(2 * binomial_cdf(min(only_a, only_b), only_a + only_b, 0.5), 1.0)


def mid_p(shares: Sequence[float], sizes: Sequence[float]) -> float:
    """Return the two-sided mid-P value of Fisher's test that two shares are equal. Sizes are rounded.

    >>> round(mid_p([1.0, 0.0], [3, 3]), 3)
    0.05
    """
    from scipy.stats import hypergeom

    own, other = (max(round(size), 1) for size in sizes)
    hits = round(shares[0] * own)
    drawn = hypergeom(own + other, hits + round(shares[1] * other), own)
    lower = float(drawn.cdf(hits) - drawn.pmf(hits) / 2)
    upper = float(drawn.sf(hits) + drawn.pmf(hits) / 2)
    return min(2 * lower, 2 * upper, 1.0)


def clustered_mcnemar(surplus: Array) -> float:
    """Return the P value that two sets of calls are right equally often, when subjects have several rows.

    `surplus` is how many more each subject's rows got right from one than from the other::

        chi-squared = (K - 1) / K * sum(surplus)^2 / sum(surplus^2)

    Source: Obuchowski (1998), Stat Med 17:1495-1507.
    """
    spread = float(surplus @ surplus)
    subjects = surplus.size
    if not spread:
        return 1.0
    return chi_squared_p((subjects - 1) / subjects * float(surplus.sum()) ** 2 / spread, 1)
