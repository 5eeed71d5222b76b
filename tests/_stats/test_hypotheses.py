"""Tests over several estimates, and of two calls, against their textbook forms."""

import numpy as np
import pytest
from scipy import stats

import fourfold as ff
from fourfold._stats import gaps, hypotheses


def test_the_pooled_test_of_equal_values_is_close_to_an_analysis_of_variance():
    groups = np.random.default_rng(0).standard_normal((8, 4)) + np.linspace(0, 2, 8)[:, None]
    variances = np.full(8, groups.var(axis=1, ddof=1).mean() / 4)
    found = hypotheses.all_equal_pooled(groups.mean(axis=1), variances, freedom=24)
    assert found.p == pytest.approx(stats.f_oneway(*groups).pvalue, rel=0.1)


def test_the_low_end_of_a_gap_allows_for_every_pair_of_groups():
    values, se = np.array([0.5, 0.6, 0.7, 0.9]), 0.03
    z = stats.norm.isf(0.025)
    _, low, high = gaps.gap(np.column_stack([values, values - z * se, values + z * se]), 0.95)
    for_six_pairs = stats.norm.isf(0.025 / 6)
    assert (low, high) == pytest.approx(0.4 + np.array([-for_six_pairs, z]) * se * np.sqrt(2))


def compared(metric, ill, a, b):
    table = {"ill": ill, "a": a, "b": b}
    report = ff.evaluate(table, label="ill", predicted=["a", "b"], metrics="youden", resamples=20)
    (found,) = (pair for pair in report.comparisons if pair.metric == metric)
    return found


def test_predictive_values_get_leisenrings_statistic():
    rng = np.random.default_rng(0)
    ill = rng.random(200) < 0.4
    a, b = (rng.standard_normal(200) + ill > threshold for threshold in (1.2, -0.3))
    # In the paper's terms, each subject has a record for each test that calls it positive.
    records = a.astype(int) + b
    centred = b - records * b.sum() / records.sum()
    terms = (ill - np.average(ill, weights=records)) * centred
    statistic = terms.sum() ** 2 / (terms**2).sum()
    found = compared("ppv", ill, a, b)
    assert (found.statistic, found.p) == pytest.approx((statistic, stats.chi2.sf(statistic, 1)))


def test_calls_that_seldom_differ_get_half_a_case_of_each_disagreement():
    ill = np.arange(40) < 20
    a, b = np.arange(40) < 15, np.arange(40) < 13

    def variance(only_a, only_b, cases):
        """Return that of a difference between paired proportions, with the halves added."""
        return (only_a + only_b + 1 - (only_a - only_b) ** 2 / (cases + 1)) / (cases + 1) ** 2

    found = compared("youden", ill, a, b)
    se = np.sqrt(variance(2, 0, 20) + variance(0, 0, 20))
    assert found.statistic == pytest.approx(0.1 / se, rel=1e-4)
