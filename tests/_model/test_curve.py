"""A curve's areas and counts, against pair counting and against its own invariants."""

import math
import pickle
from fractions import Fraction

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import normal_sample, samples
from scipy import stats
from sklearn import metrics as sk

import fourfold as ff
from fourfold._stats import arrays

FIGURES = ("n_pos", "n_neg", "auc", "auc_se", "gini", "ks", "average_precision", "break_even")


def figures(curve, names=FIGURES):
    return pytest.approx(
        [getattr(curve, name) for name in names], nan_ok=True, rel=1e-10, abs=1e-13
    )


def same(a, b, names=FIGURES):
    return [getattr(a, name) for name in names] == figures(b, names)


@given(samples())
def test_areas_equal_the_naive_ones(sample):
    curve = ff.roc(*sample)
    assert curve.auc == float(oracle.auc(*sample))
    assert curve.gini == pytest.approx(2 * oracle.auc(*sample) - 1)
    for name in ("average_precision", "ks", "break_even"):
        assert getattr(curve, name) == pytest.approx(getattr(oracle, name)(*sample)), name


@given(samples(least=2))
def test_the_standard_error_is_delongs(sample):
    assert ff.roc(*sample).auc_se ** 2 == pytest.approx(oracle.delong_variance(*sample))


@given(samples(scores=2))
def test_weighted_areas_equal_the_naive_ones(sample):
    labels, scores, weights = sample[0], sample[1], [w + 1 for w in sample[2]]
    curve = ff.roc(labels, scores, weights=np.array(weights) / 7)
    for name in ("auc", "average_precision", "ks"):
        assert getattr(curve, name) == pytest.approx(
            getattr(oracle, name)(labels, scores, weights)
        ), name
    assert (curve.n_pos, curve.n_neg) == (labels.count(1), labels.count(0))


@given(samples())
def test_the_table_has_every_threshold_strictest_first(sample):
    curve, expected = ff.roc(*sample), oracle.tables(*sample)
    assert curve.table().rows() == [(threshold, *cells) for threshold, cells in expected.items()]
    for threshold in (-1, 0, 0.5, 1, 3.5, 99, math.inf, -math.inf, 10**30):
        assert curve.at(threshold).cells == oracle.table(*sample, threshold)


@given(samples(), st.sampled_from([(0.8, 1), (0, 1), (0.25, 0.6)]))
def test_partial_areas_equal_the_naive_ones(sample, span):
    curve, points = ff.roc(*sample), oracle.roc_points(*sample)
    low, high = (Fraction(str(end)) for end in span)
    over_specificity = oracle.area_between(points, 1 - high, 1 - low)
    assert curve.partial_auc(specificity=span) == pytest.approx(over_specificity)
    assert curve.partial_auc(sensitivity=span) == pytest.approx(
        oracle.area_between([(y, 1 - x) for x, y in points], low, high)
    )


def test_mcclishs_scale_gives_chance_one_half_over_any_range():
    diagonal = ff.roc([0, 1], [1, 1])
    assert diagonal.partial_auc(sensitivity=(0.3, 0.7), standardized=True) == pytest.approx(0.5)


def test_mcclishs_partial_area_is_scikit_learns():
    labels, scores = normal_sample(300)
    curve, expected = (
        ff.roc(labels, scores.round(1)),
        sk.roc_auc_score(labels, scores.round(1), max_fpr=0.2),
    )
    assert curve.partial_auc(specificity=(0.8, 1), standardized=True) == pytest.approx(expected)
    assert curve.value("partial_auc:specificity=0.8,standardized") == pytest.approx(expected)


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"specificity": (0.8, 1), "sensitivity": (0.8, 1)},
        {"specificity": (80, 100)},
        {"sensitivity": 0.8},
    ],
)
def test_a_partial_area_needs_one_sound_range(given):
    with pytest.raises(ff.InputError, match="range"):
        ff.roc([0, 1], [1, 2]).partial_auc(**given)


@given(samples(), st.randoms())
def test_row_order_and_monotone_transforms_change_nothing(sample, random):
    rows = list(zip(*sample, strict=True))
    random.shuffle(rows)
    labels, scores = zip(*rows, strict=True)
    assert same(ff.roc(labels, np.exp(scores)), ff.roc(*sample))
    assert same(ff.roc(labels, np.negative(scores), direction="lower"), ff.roc(*sample))


@given(samples())
def test_swapping_the_classes_mirrors_the_area(sample):
    curve, swapped = ff.roc(*sample), ff.roc(*sample, positive=0)
    assert swapped.auc == pytest.approx(1 - curve.auc)
    assert same(ff.roc(*sample, positive=0, direction="lower"), curve, ("auc", "auc_se", "ks"))


@given(samples(scores=2))
def test_counts_equal_repeated_rows(sample):
    labels, scores, counts = sample[0], sample[1], [c % 4 + 1 for c in sample[2]]
    repeated = ff.roc(np.repeat(labels, counts), np.repeat(scores, counts))
    counted = ff.roc([*labels, 1], [*scores, 99], counts=[*counts, 0])
    grouped = ff.Curve.from_counts(
        scores, np.multiply(counts, labels), np.multiply(counts, np.equal(labels, 0))
    )
    assert same(counted, repeated)
    assert same(grouped, repeated)
    assert counted.table("f1").equals(repeated.table("f1"))


def test_hanley_and_mcneils_ratings():
    # Radiology 143:29-36 (1982), Table I. The other values are pROC 1.19.1's.
    curve = ff.Curve.from_counts([1, 2, 3, 4, 5], [3, 2, 2, 11, 33], [33, 6, 6, 11, 2])
    assert (curve.auc, curve.auc_se) == pytest.approx((0.89317, 0.03072), abs=5e-6)
    assert curve.at(4).cells == (44, 13, 7, 45)


def test_the_binormal_fit_recovers_a_binormal_population():
    labels, scores = normal_sample(40_000, shift=0)
    fit = ff.roc(labels, np.where(labels, 2 * scores + 1.5, scores)).binormal()
    assert (fit.a, fit.b, fit.auc) == pytest.approx(
        (0.75, 0.5, stats.norm.cdf(1.5 / 5**0.5)), abs=0.02
    )
    assert fit.sensitivity([0.5]) == pytest.approx(stats.norm.cdf(fit.a))
    assert math.isnan(ff.roc([0, 0, 1, 1], [1, 2, 3, 4]).binormal().auc)


LARGE = {
    "distinct": lambda s: s,
    "tied": lambda s: s.round(1),
    "some ties": lambda s: s.round(5),
    "float32": lambda s: s.astype(np.float32),
    "float16": lambda s: s.astype(np.float16),
    "int8": lambda s: (s * 20).astype(np.int8),
    "points": lambda s: (600 + 40 * s).astype(np.int32),
    "mostly tied": lambda s: np.where(np.abs(s) < 2.2, s.round(), s),
    "close together": lambda s: 1 + s * 1e-12,
    "strided": lambda s: np.repeat(s, 2)[::2],
}


@pytest.mark.parametrize("share", [0.01, 0.5, 0.97])
@pytest.mark.parametrize("kind", LARGE)
def test_blocks_and_threads_agree_with_peers_on_large_input(kind, share):
    labels, scores = normal_sample(150_000, share)
    scores, weights = LARGE[kind](scores), np.random.default_rng(1).uniform(0.1, 2, labels.size)
    wide = scores.astype(float)
    for w in (None, weights):
        curve = ff.roc(labels, scores, weights=w)
        assert curve.auc == pytest.approx(
            sk.roc_auc_score(labels, wide, sample_weight=w), rel=1e-10
        )
        assert curve.average_precision == pytest.approx(
            sk.average_precision_score(labels, wide, sample_weight=w), rel=1e-10
        )
    curve, ranks = ff.roc(labels, scores), stats.rankdata(wide)
    assert curve.ks == pytest.approx(
        stats.ks_2samp(wide[labels], wide[~labels], method="asymp").statistic
    )
    placed = [
        (ranks[side] - stats.rankdata(wide[side])) / (~side).sum() for side in (labels, ~labels)
    ]
    assert curve.auc_se**2 == pytest.approx(sum(x.var(ddof=1) / x.size for x in placed))
    assert ff.roc(labels, scores, direction="lower").auc == pytest.approx(1 - curve.auc)


@pytest.mark.parametrize("step", [1, -1])
def test_rows_that_come_sorted_or_nearly_so(step):
    labels, scores = normal_sample(200_000)
    order = scores.argsort()[::step]
    assert same(ff.roc(labels[order], scores[order]), ff.roc(labels, scores))
    order[[5, 40_001]] = order[[40_001, 5]]
    assert same(ff.roc(labels[order], scores[order]), ff.roc(labels, scores))


def test_the_number_of_threads_changes_no_result(monkeypatch):
    def results():
        curve = ff.roc(*normal_sample(70_000))
        return (
            curve.auc_se,
            curve.interval("auc", "bootstrap", resamples=50),
            curve.cutoff().validate().youden,
        )

    monkeypatch.setattr(arrays, "cores", lambda: 1)
    alone = results()
    monkeypatch.setattr(arrays, "cores", lambda: 5)
    assert results() == alone


def test_billions_of_cases_do_not_overflow():
    small, vast = (
        ff.Curve.from_counts([1, 2, 3], np.array([1, 2, 7]) * k, np.array([6, 3, 1]) * k)
        for k in (1, 10**11)
    )
    assert same(vast, small, ("auc", "ks", "average_precision", "break_even"))
    assert vast.cutoff("mcc").ties == small.cutoff("mcc").ties
    assert vast.at(3).tp == 7 * 10**11
    assert vast.cutoff().validate().youden.value == pytest.approx(0.6, abs=1e-4)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_every_printed_threshold_gives_its_counts_back(dtype, direction):
    labels, scores = normal_sample(60)
    curve = ff.roc(labels, scores.astype(dtype), direction=direction)
    for threshold, *cells in curve.table().rows():
        assert (
            curve.at(threshold).cells
            == curve.at(float(str(dtype(threshold)))).cells
            == tuple(cells)
        )


def test_thresholds_between_representable_scores_are_compared_exactly():
    assert ff.roc([0, 1], np.array([0, 1], np.float32)).at(1e-60).cells == (1, 0, 0, 1)
    assert ff.roc([0, 1], np.array([2**60, 2**60 + 1])).at(2**60 + 1).cells == (1, 0, 0, 1)
    assert ff.roc([0, 1], np.array([0, 255], np.uint8), direction="lower").at(-3).cells == (
        0,
        0,
        1,
        1,
    )


def test_a_curve_can_be_pickled_and_prints_its_intervals():
    curve = ff.roc(*normal_sample(50))
    assert same(pickle.loads(pickle.dumps(curve)), curve)
    assert f"{curve.interval().low:.3f}" in str(curve)
