"""A column summed up in each of two classes, with the test that papers use for the difference."""

import math
from typing import Literal, NamedTuple

import numpy as np

from fourfold._stats.arrays import Array
from fourfold._stats.distributions import normal_quantile

_MOST_FOR_SHAPIRO = 5000  # Its P value is not known beyond this.


class Difference(NamedTuple):
    """A test of the difference between the classes."""

    test: Literal["welch", "mann-whitney", "chi-squared", "fisher", "none"]
    statistic: float = math.nan
    p: float = math.nan


def looks_normal(values: Array) -> bool:
    """Say whether Shapiro and Wilk's test accepts some values at 0.05. Too many are thinned evenly."""
    from scipy import stats

    if values.size < 3 or not 0 < np.ptp(values) < math.inf:
        return False
    step = math.ceil(values.size / _MOST_FOR_SHAPIRO)
    return bool(stats.shapiro(np.sort(values)[step // 2 :: step]).pvalue > 0.05)


def of_numbers(a: Array, b: Array, ranks_only: bool = False) -> Difference:
    """Use Welch's t if both classes look normal, and else Mann and Whitney's Z, with no continuity correction."""
    from scipy import stats

    if not a.size or not b.size or min(a.min(), b.min()) == max(a.max(), b.max()):
        return Difference("none")
    if not ranks_only and looks_normal(a) and looks_normal(b):
        found = stats.ttest_ind(a, b, equal_var=False)
        return Difference("welch", float(found.statistic), float(found.pvalue))
    ranked = stats.mannwhitneyu(a, b, use_continuity=False, method="asymptotic")
    z = -normal_quantile(max(float(ranked.pvalue) / 2, 1e-300))
    z = math.copysign(z, ranked.statistic - a.size * b.size / 2)
    return Difference("mann-whitney", z, float(ranked.pvalue))


def of_counts(table: Array, seed: int) -> Difference:
    """Use Pearson's chi-squared, or Fisher's test where an expected count is under five.

    Beyond two categories, Fisher's P is estimated from 99,999 random tables.
    """
    from scipy import stats

    table = table[:, table.sum(axis=0) > 0]
    if table.shape[1] < 2 or not table.sum(axis=1).all():
        return Difference("none")
    found = stats.chi2_contingency(table, correction=False)
    if found.expected_freq.min() >= 5:
        return Difference("chi-squared", float(found.statistic), float(found.pvalue))
    if table.shape[1] == 2:
        return Difference("fisher", p=float(stats.fisher_exact(table).pvalue))
    method = stats.MonteCarloMethod(n_resamples=99_999, rng=np.random.default_rng(seed))
    # SciPy wraps this P value in an array when a table has few cases.
    return Difference(
        "fisher", p=np.asarray(stats.fisher_exact(table, method=method).pvalue).item()
    )
