"""Gains tables, calibration, net benefit and the grouped AUC."""

import math
from fractions import Fraction

import numpy as np
import oracle
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from oracle import samples
from scipy.special import expit, logit
from sklearn import calibration
from sklearn import metrics as sk

import fourfold as ff


@given(samples(), st.integers(1, 12))
def test_a_tie_goes_whole_to_the_band_of_its_midpoint(sample, bands):
    labels, scores = sample
    members = {}
    for score in sorted(scores, reverse=True):
        midpoint = sum(s > score for s in scores) + Fraction(scores.count(score), 2)
        members.setdefault(math.ceil(midpoint * bands / len(scores)), []).append(score)
    gains = ff.roc(*sample).gains(bands)
    assert gains.select("highest", "lowest", "cases").rows() == [
        (m[0], m[-1], len(m)) for m in members.values()
    ]
    for row in gains.iter_rows(named=True):
        tp, fp, fn, tn = oracle.table(*sample, row["lowest"])
        assert (row["sensitivity"], row["fpr"], row["ks"]) == pytest.approx(
            (tp / (tp + fn), fp / (fp + tn), abs(tp / (tp + fn) - fp / (fp + tn)))
        )
        assert row["lift"] == pytest.approx(row["positives"] / row["cases"] / np.mean(labels))
    mirrored = ff.roc(
        labels, np.negative(scores), direction="lower", weights=[0.1] * len(labels)
    ).gains(bands)
    assert mirrored["share"].to_list() == pytest.approx(gains["share"].to_list())


@pytest.mark.parametrize("bands", [[0.3, 0.6], "edges:0.6,0.3", "0.3，0.6", "width:3"])
def test_bands_at_edges_agree_with_thresholds_there(bands):
    labels, scores = [1, 1, 0, 1, 0, 0], np.array([0.9, 0.6, 0.5, 0.3, 0.2, 0], np.float32)
    assert ff.roc(labels, scores).gains(bands).select("cases", "positives").rows() == [
        (2, 2),
        (2, 1),
        (2, 0),
    ]
    assert ff.roc(labels, scores, direction="lower").gains(bands)["cases"].to_list() == [3, 2, 1]


@pytest.mark.parametrize("bands", [0, 2.5, "ten", "wide:3", [], 10**6])
def test_bad_bands_are_refused(bands):
    with pytest.raises(ff.InputError, match="bands"):
        ff.roc([0, 1], [1, 2]).gains(bands)


def probabilities(rows=500):
    rng = np.random.default_rng(0)
    true = rng.normal(-0.5, 1.5, rows)
    return rng.random(rows) < expit(true), expit(1.6 * true + 0.7), rng.uniform(0.5, 3, rows)


@pytest.mark.parametrize("weighted", [False, True])
def test_calibration_agrees_with_scikit_learn_and_statsmodels(weighted):
    labels, risks, weights = probabilities()
    weights = weights if weighted else None
    found = ff.roc(labels, risks, weights=weights).calibration()
    assert found.brier.value == pytest.approx(
        sk.brier_score_loss(labels, risks, sample_weight=weights)
    )
    assert found.log_loss.value == pytest.approx(sk.log_loss(labels, risks, sample_weight=weights))
    options = {"family": sm.families.Binomial(), "var_weights": weights}
    models = {
        "intercept": sm.GLM(labels, np.ones(500), offset=logit(risks), **options),
        "slope": sm.GLM(labels, sm.add_constant(logit(risks)), **options),
    }
    for name, model in models.items():
        fit, estimate = model.fit(cov_type="HC0"), getattr(found, name)
        assert (estimate.value, estimate.low, estimate.high) == pytest.approx(
            (fit.params[-1], *fit.conf_int()[-1]), rel=1e-5
        )


def test_the_calibration_curve_and_the_brier_scores_interval():
    labels, risks, _ = probabilities()
    found = ff.roc(labels, risks).calibration()
    observed, predicted = calibration.calibration_curve(
        labels, risks, n_bins=10, strategy="quantile"
    )
    assert (
        pytest.approx(np.array([observed, predicted]))
        == found.table().select("observed", "predicted").to_numpy().T
    )
    errors = (risks - labels) ** 2
    assert math.log(found.brier.high / found.brier.value) == pytest.approx(
        1.959964 * errors.std(ddof=1) / 500**0.5 / errors.mean()
    )


def test_certainty_and_separation_have_no_hidden_fix():
    found = ff.roc([1, 0, 1, 0, 1], [0, 0.2, 0.7, 0.4, 1]).calibration()
    assert (found.log_loss.value, found.n_certain) == (math.inf, 2)
    assert "no finite solution" in str(found.slope)
    assert math.isfinite(found.intercept.value)


def test_net_benefit_is_its_definition_on_scikit_learns_counts():
    labels, risks, weights = probabilities()
    found = ff.roc(labels, risks.round(2), weights=weights).net_benefit()
    assert found.height == 99
    for threshold, model, everyone in found.rows()[::14]:
        for called, benefit in ((risks.round(2) >= threshold, model), (risks >= 0, everyone)):
            (_, fp), (_, tp) = sk.confusion_matrix(
                labels, called, sample_weight=weights, normalize="all"
            )
            assert benefit == pytest.approx(tp - fp * threshold / (1 - threshold))


def test_what_cannot_be_a_probability_is_refused():
    with pytest.raises(ff.InputError, match=r"holds 1\.2"):
        ff.roc([0, 1], [0.1, 1.2]).calibration()
    with pytest.raises(ff.InputError, match="higher ones"):
        ff.roc([0, 1], [0.1, 0.2], direction="lower").net_benefit()
    with pytest.raises(ff.InputError, match="not including 1"):
        ff.roc([0, 1], [0.1, 0.2]).net_benefit([1])


@pytest.mark.parametrize("rows", [300, 70_000])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("decimals", [1, 12])
def test_the_grouped_auc_is_the_mean_of_each_groups_own(rows, weighted, decimals):
    labels, scores = oracle.normal_sample(rows, 0.2)
    rng, scores = np.random.default_rng(0), scores.round(decimals)
    groups, weights = (
        rng.zipf(1.5, rows) % 60 * 1000,
        rng.lognormal(0, 3, rows) if weighted else np.ones(rows),
    )
    members = [groups == group for group in np.unique(groups)]
    counted = [m for m in members if 0 < labels[m].mean() < 1]
    aucs = [
        ff.roc(labels[m], scores[m], weights=weights[m], direction="lower").auc for m in counted
    ]
    found = ff.grouped_auc(
        labels, scores, groups, weights=weights if weighted else None, direction="lower"
    )
    assert found.value == pytest.approx(
        np.average(aucs, weights=[weights[m].sum() for m in counted])
    )
    assert (found.unweighted, found.n_counted, found.n_groups) == (
        pytest.approx(np.mean(aucs)),
        len(counted),
        len(members),
    )


def test_no_group_with_both_classes_leaves_it_undefined():
    assert math.isnan(ff.grouped_auc([0, 1], [1, 2], ["a", "b"]).value)
