"""Cut-off rules against a search of every threshold, and their performance on new data."""

from fractions import Fraction

import numpy as np
import oracle
import pytest
from hypothesis import given
from oracle import normal_sample, samples
from scipy import stats

import fourfold as ff


@pytest.mark.parametrize("rule", oracle.MERITS)
@given(samples())
def test_every_tied_optimum_is_found(rule, sample):
    labels, scores = sample
    expected = oracle.optima(oracle.tables(*sample), oracle.MERITS[rule])
    if not expected:
        with pytest.raises(ff.InputError, match="undefined"):
            ff.roc(*sample).cutoff(rule)
        return
    found = ff.roc(*sample).cutoff(rule)
    assert (list(found.ties), found.threshold) == (expected, expected[0])
    assert found.confusion.cells == oracle.table(*sample, expected[0])
    mirrored = ff.roc(
        labels, np.negative(scores), direction="lower", weights=np.full(len(labels), 0.1)
    )
    assert [-tie for tie in mirrored.cutoff(rule).ties] == expected


@pytest.mark.parametrize("rule", oracle.MERITS)
def test_pruning_a_long_curve_loses_no_optimum(rule):
    alternating = np.tile([1, 0], 2600), -np.arange(5200)
    for sample in (normal_sample(6000), normal_sample(6000, shift=-0.3), alternating):
        curve = ff.roc(*sample)
        tables = {threshold: cells for threshold, *cells in curve.table().rows()}
        assert list(curve.cutoff(rule).ties) == oracle.optima(tables, oracle.MERITS[rule])


def test_optima_that_floats_cannot_tell_apart_are_told_apart():
    big = 10**8
    curve = ff.Curve.from_counts([3, 2, 1], [big, 1, 0], [0, 1, big + 1])
    assert curve.cutoff("youden").ties == (2,)


def ratio(top, bottom):
    return Fraction(top, bottom) if bottom else (np.inf if top else np.nan)


TARGETS = {
    "recall>=0.6": (lambda tp, fp, fn, tn: ratio(tp, tp + fn) >= Fraction("0.6"), "find"),
    "npv>=0.75": (lambda tp, fp, fn, tn: ratio(tn, tn + fn) >= Fraction("0.75"), "find"),
    "fnr<=0.2": (lambda tp, fp, fn, tn: ratio(fn, tp + fn) <= Fraction("0.2"), "find"),
    "lr_negative<=0.5": (
        lambda tp, fp, fn, tn: ratio(fn * (fp + tn), tn * (tp + fn)) <= 0.5,
        "find",
    ),
    "precision>=0.6": (lambda tp, fp, fn, tn: ratio(tp, tp + fp) >= Fraction("0.6"), "spare"),
    "specificity>=70%": (lambda tp, fp, fn, tn: ratio(tn, tn + fp) >= Fraction("0.7"), "spare"),
    "FPR ≤ 0.25": (lambda tp, fp, fn, tn: ratio(fp, tn + fp) <= 0.25, "spare"),
    "lr_positive>=2": (lambda tp, fp, fn, tn: ratio(tp * (fp + tn), fp * (tp + fn)) >= 2, "spare"),
    "approval>=0.6": (
        lambda tp, fp, fn, tn: ratio(fn + tn, tp + fp + fn + tn) >= Fraction("0.6"),
        "spare",
    ),
    "false_omission_rate<=0.25": (lambda tp, fp, fn, tn: ratio(fn, fn + tn) <= 0.25, "find"),
    "flagged<=0.3": (
        lambda tp, fp, fn, tn: ratio(tp + fp, tp + fp + fn + tn) <= Fraction("0.3"),
        "spare",
    ),
}


@pytest.mark.parametrize("rule", TARGETS)
@given(samples())
def test_a_target_takes_the_best_threshold_that_meets_it(rule, sample):
    meets, kind = TARGETS[rule]
    allowed = {t: cells for t, cells in oracle.tables(*sample).items() if meets(*cells)}
    if not allowed:
        with pytest.raises(ff.InputError, match="The nearest is"):
            ff.roc(*sample).cutoff(rule)
        return
    order = (1, 2) if kind == "find" else (2, 1)  # The places of fp and fn.
    assert ff.roc(*sample).cutoff(rule).threshold == min(
        allowed, key=lambda t: [allowed[t][i] for i in order]
    )


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("recall", '"recall>=0.95". In a shell keep the quotes'),
        ("recall<=0.9", "with that sign"),
        ("recall>=95", "a value that the metric can take"),
        ("f1>=0.5", "not a cut-off rule"),
        ("yuoden", 'Did you mean "youden"'),
        ("cost:fn=10", "cost of a false negative and of a false positive"),
        ("cost:fn=-1,fp=1", "above 0"),
        ("youden:beta=2", "parameters"),
        ("", "not a cut-off rule"),
        (float("nan"), "must be a number"),
    ],
)
def test_any_other_rule_is_refused(rule, message):
    with pytest.raises(ff.InputError, match=message):
        ff.roc([0, 1], [1, 2]).cutoff(rule)


def test_a_fixed_threshold_and_the_range_that_calls_the_same_cases():
    curve = ff.roc([1, 1, 0, 0], [9.0, 7.5, 4.0, 1.0])
    assert (curve.cutoff().between, curve.cutoff().condition) == ((7.5, 4.0), ">= 7.5")
    assert (curve.cutoff("5").threshold, curve.cutoff(5).between, curve.cutoff(10).between) == (
        5,
        (7.5, 4.0),
        (None, 9.0),
    )


def test_it_is_noticed_when_flagging_nobody_is_best():
    curve = ff.roc([0, 0, 1, 0], [4, 3, 2, 1])
    assert [curve.cutoff(rule).nobody_is_better for rule in ("accuracy", "f1")] == [True, False]


@pytest.mark.parametrize("levels", [None, [-0.5, 0.2, 0.9, 1.6]], ids=["continuous", "ratings"])
def test_the_correction_brings_the_printed_cutoff_nearer_its_truth(levels):
    apparent, corrected, held = [], [], []
    labels = np.repeat([True, False], 30)
    for seed in range(150):
        scores = np.random.default_rng(seed).standard_normal(60) + 1.2 * labels
        if levels:
            scores = np.array([-np.inf, *levels])[np.digitize(scores, levels)]
        cutoff = ff.roc(labels, scores).cutoff()
        truth = stats.norm.sf(cutoff.threshold - 1.2), stats.norm.cdf(cutoff.threshold)
        found = cutoff.validate(resamples=200)
        apparent.append(cutoff.confusion.youden + 1 - sum(truth))
        corrected.append(found.sensitivity.value + found.specificity.value - sum(truth))
        held.append(found.sensitivity.low <= truth[0] <= found.sensitivity.high)
    assert abs(np.mean(corrected)) < 0.55 * np.mean(apparent)
    assert np.mean(np.abs(corrected)) < (1.05 if levels else 0.95) * np.mean(np.abs(apparent))
    assert np.mean(held) > 0.9


@pytest.mark.parametrize("weighted", [False, True])
def test_every_corrected_figure_comes_from_one_table(weighted):
    labels, scores = normal_sample(90)
    weights = np.random.default_rng(1).uniform(1, 4, 90) if weighted else None
    cutoff = ff.roc(labels, scores, weights=weights).cutoff()
    found, observed = cutoff.validate(), cutoff.confusion
    table = found.confusion
    assert (table.n_pos, table.n_neg) == (observed.n_pos, observed.n_neg)
    assert table.prevalence == pytest.approx(observed.prevalence)
    assert table.sensitivity == pytest.approx(observed.sensitivity - found.optimism.sensitivity)
    for name in ("ppv", "npv", "f1", "lr_positive"):
        estimate, plain = found.estimate(name), observed.interval(name)
        assert estimate.value == table.value(name) < plain.value
        assert estimate.low < plain.low < plain.high <= estimate.high


def test_a_threshold_fixed_in_advance_needs_no_correction():
    cutoff = ff.roc(*normal_sample(90)).cutoff(0.5)
    assert cutoff.validate().confusion.cells == cutoff.confusion.cells


@pytest.mark.parametrize(
    ("rows", "decimals"), [(80, 8), (400, 0), (6000, 8)]
)  # By case, by cell, merged.
@pytest.mark.parametrize("rule", ["youden", "recall>=0.9"])
def test_validation_agrees_with_redrawing_the_rows(rows, decimals, rule):
    labels, scores = normal_sample(rows)
    scores, rng, naive = scores.round(decimals), np.random.default_rng(0), []
    for _ in range(600):
        inside = np.concatenate(
            [rng.choice(np.flatnonzero(side), side.sum()) for side in (labels, ~labels)]
        )
        chosen = ff.roc(labels[inside], scores[inside]).cutoff(rule)
        whole = ff.confusion(labels, scores >= chosen.threshold)
        naive.append((
            chosen.confusion.sensitivity - whole.sensitivity,
            chosen.confusion.specificity - whole.specificity,
            chosen.threshold,
        ))  # fmt: skip
    *gains, thresholds = np.transpose(naive)
    found = ff.roc(labels, scores).cutoff(rule).validate(resamples=2000)
    for optimism, gain in zip(found.optimism, gains, strict=True):
        assert optimism == pytest.approx(max(gain.mean(), 0), abs=0.15 * gain.std())
    assert found.threshold.low <= np.median(thresholds) <= found.threshold.high
    assert ("merged" in found.threshold.method) == (rows > 1000)


def test_validation_counts_resamples_that_miss_the_target():
    found = ff.roc([1, 0, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).cutoff("precision>=0.9").validate()
    assert 0.5 < found.met < 0.95


@pytest.mark.parametrize("rule", ["recall>=0.9", "fpr<=0.1"])
def test_a_guarantee_holds_where_the_plain_target_does_not(rule):
    held = {None: [], 0.9: []}
    for seed in range(400):
        curve = ff.roc(
            np.repeat([1, 0], 60),
            np.random.default_rng(seed).standard_normal(120) + np.repeat([2, 0], 60),
        )
        for confidence, outcomes in held.items():
            threshold = curve.cutoff(rule, confidence=confidence).threshold
            outcomes.append(
                (stats.norm.sf(threshold - 2) if "recall" in rule else stats.norm.cdf(threshold))
                >= 0.9
            )
    assert np.mean(held[None]) < 0.7
    assert 0.9 <= np.mean(held[0.9]) <= 0.985


def test_a_guarantee_says_how_many_cases_it_needs():
    def curve(positives):
        return ff.roc([0] + [1] * positives, range(positives + 1))

    assert curve(45).cutoff("recall>=0.95", confidence=0.9).threshold == 1
    with pytest.raises(ff.InputError, match="at least 45 positive cases, and there are 44"):
        curve(44).cutoff("recall>=0.95", confidence=0.9)
    with pytest.raises(ff.InputError, match="cannot be used with"):
        curve(45).cutoff("youden", confidence=0.9)
    with pytest.raises(ff.InputError, match="sampling weights"):
        ff.roc([0, 1], [1, 2], weights=[1, 2]).cutoff("recall>=0.5", confidence=0.5)


def test_a_resample_that_lacks_the_strictest_score_can_still_flag_almost_nobody():
    found = ff.roc([0] * 30 + [1, 1], range(32, 0, -1)).cutoff("accuracy").validate()
    assert 0.9 < found.specificity.value < 1


def test_a_rule_that_depends_on_prevalence_is_validated_with_varying_class_totals():
    # With 50 of each class, flagging all the positives flags exactly half.
    found = ff.Curve.from_counts([1, 2], [0, 50], [50, 0]).cutoff("flagged<=0.5").validate()
    assert 0.4 < found.met < 0.7


@pytest.mark.parametrize("kind", [np.float32, np.float16])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_threshold_calls_the_same_cases_in_either_precision(kind, direction):
    scores = (np.arange(1, 40) / 10).astype(kind)
    reaches = np.greater_equal if direction == "higher" else np.less_equal
    for edge in scores[1:-1]:
        curve = ff.roc(reaches(scores, edge), scores, direction=direction)
        typed = float(str(edge))
        for rule in ("youden", typed, typed + 1e-9, typed - 1e-9):
            cutoff = curve.cutoff(rule)
            flagged = cutoff.confusion.tp + cutoff.confusion.fp
            for threshold in (
                cutoff.threshold,
                float(cutoff.condition.split()[-1]),
                cutoff.between[0],
            ):
                assert reaches(scores.astype(float), threshold).sum() == flagged
                assert reaches(scores, kind(threshold)).sum() == flagged


def test_a_cutoff_applies_to_cases_that_all_fall_short_of_it():
    cutoff = ff.roc([1, 1, 0, 0], [3, 2, 1, 0]).cutoff()
    assert cutoff.on(ff.roc([1, 0], [1, 0])).confusion.cells == (0, 0, 1, 1)


def test_a_cutoff_is_not_turned_round_by_the_curve_that_it_is_applied_to():
    cutoff = ff.roc([1, 1, 0, 0], [3, 2, 1, 0]).cutoff()
    with pytest.raises(ff.InputError, match=r">= 2 .* opposite direction"):
        cutoff.on(ff.roc([1, 1, 0], [3, 2, 1], direction="lower"))


def test_people_see_a_short_cutoff_and_programs_the_exact_one():
    curve = ff.roc([0, 1, 1, 0], [6 / 7, 5 / 7, 4 / 7, 1 / 7])
    cutoff = curve.cutoff()
    assert ">= 0.5714 " in str(cutoff)
    assert cutoff.condition == f">= {4 / 7}"
    with pytest.raises(ff.InputError, match=r"66\.7%, at >= 0\.5714\. "):
        curve.cutoff("precision>=0.9")


def test_the_spread_of_thresholds_never_shows_two_ends_alike():
    labels, scores = normal_sample(60)
    close = 1 + scores * 1e-9
    found = ff.roc(labels, close).cutoff().validate()
    assert f"from {found.threshold.low} to {found.threshold.high}" in " ".join(str(found).split())
    assert "the same threshold" in " ".join(
        str(ff.roc(labels, labels * 1).cutoff().validate()).split()
    )
