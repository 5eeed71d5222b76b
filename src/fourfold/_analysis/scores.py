"""One score's results: in the whole table, then in each group at the whole table's cut-off."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from fourfold._analysis import decisions
from fourfold._analysis.results import Decision, Group, Result
from fourfold._dataset.dataset import Dataset, RankedScore, Slice
from fourfold._errors import InputError
from fourfold._inputs import labels
from fourfold._model import gains, grades, probability, rules
from fourfold._model.curve import Curve
from fourfold._model.cutoff import Cutoff, choose, fixed_at
from fourfold._model.estimate import Estimate
from fourfold._options import Options
from fourfold._stats import areas
from fourfold._stats.areas import CURVE_METRICS, CurveMetric
from fourfold._text import Text

# With fewer cases than this in a class, an AUC's interval is wider than any two grades.
FEW_CASES = 10


def curve_metrics(options: Options) -> list[CurveMetric]:
    """Return the metrics that a report gives for each curve."""
    extra = [metric for metric in options.extra_metrics if isinstance(metric, CurveMetric)]
    return [*(metric for metric in CURVE_METRICS.values() if not metric.parameters), *extra]


def whole_curve(dataset: Dataset, score: str, counted: RankedScore) -> Curve:
    """Return a score's curve over the whole table, which must have both classes."""
    codebook = dataset.codebook
    positives, negatives = counted.ranking.totals("cases")
    if not positives and not negatives:
        raise InputError("tables.nothing_scored", name=codebook.origin.described(), columns=[score])
    if not (positives and negatives) and dataset.losses.count("no_weight"):
        side = Text("words.negative" if positives else "words.positive")
        raise InputError("inputs.weightless", name=codebook.roles.weights, side=side)
    labels.require_both(
        codebook.roles.label or str(codebook.roles.total),
        codebook.labels.two,
        positives,
        negatives,
    )
    return Curve(
        counted.ranking, codebook.wordings[score], dataset.dropped(score, Slice()), counted.coarse
    )


def yes_or_no(curve: Curve) -> np.generic | None:
    """Return the value that means yes, if a score has only two. It is then a call, with nothing to choose."""
    ranking = curve._ranking
    if len(curve._wording.levels) == 2:
        return np.int32(2 if ranking.higher else 1)
    lowest, highest = ranking.extremes()
    for scores in (ranking.pos.scores, ranking.neg.scores):
        if scores.searchsorted(lowest, "right") != scores.searchsorted(highest):
            return None
    return cast(np.generic, highest if ranking.higher else lowest)


def cutoff_of(curve: Curve, score: str, options: Options) -> Cutoff:
    """Apply a score's rule. An error names the score."""
    if options.rules[score] == "youden" and (call := yes_or_no(curve)) is not None:
        return fixed_at(curve._ranking, curve._wording, call.item(), curve._wording.text(call))
    try:
        return choose(
            curve._ranking,
            curve._wording,
            rules.parse(options.rules[score], curve._wording),
            options.confidence,
        )
    except InputError as error:
        raise (
            InputError("report.for_score", score=score, problem=error.text)
            if len(options.scores) > 1
            else error
        ) from None


def results_of(
    dataset: Dataset, options: Options, score: str, elsewhere: Cutoff | None
) -> list[Result]:
    """Judge one score. `elsewhere` is its cut-off, if that was chosen on another table."""
    codebook, wording = dataset.codebook, dataset.codebook.wordings[score]
    declared = options.roles.scores[list(options.scores).index(score)]
    whole, *groups = dataset.ranked(declared)
    curve = whole_curve(dataset, score, whole)
    if score in options.probability:
        probability.require_probabilities(whole.ranking, wording, score)
    if options.bands is not None:
        gains.check_edges(whole.ranking, wording, options.bands)
    if elsewhere is not None:
        threshold = wording.ranked(elsewhere.threshold, codebook.dtypes[score])
        cutoff = fixed_at(
            dataset.exact_at(declared, threshold, {0: whole})[0], wording, threshold, elsewhere.rule
        )
        cutoff = replace(cutoff, confidence=elsewhere.confidence)
        was_fixed = elsewhere._search.criterion is None
        decision = decisions.of_cutoff(cutoff, "fixed" if was_fixed else "elsewhere", options)
    elif (cutoff := cutoff_of(curve, score, options))._search.criterion is None:
        decision = decisions.of_cutoff(cutoff, "fixed", options)
    else:
        decision = decisions.of_choice(cutoff, curve, options)
    if decision.chosen_on != "fixed":
        decision = replace(decision, criterion=rules.parse(options.rules[score]).criterion)
    results = [_result(score, None, curve, decision, curve.n_dropped, options)]
    exact = dataset.exact_at(declared, cutoff._search.score, dict(enumerate(groups, 1)))
    for index, (group, counted) in enumerate(zip(codebook.groups.names, groups, strict=True)):
        applied = fixed_at(exact[index], wording, cutoff._search.score, cutoff.rule)
        part = decisions.of_cutoff(
            applied, "overall" if decision.chosen_on == "here" else decision.chosen_on, options
        )
        dropped = dataset.dropped(score, Slice(index + 1))
        own = (
            Curve(counted.ranking, wording, dropped, counted.coarse)
            if all(counted.ranking.totals())
            else None
        )
        results.append(_result(score, group, own, part, dropped, options))
        if own is None and score in options.probability and any(counted.ranking.totals()):
            losses = counted.coarse.loss_sums if counted.coarse else None
            found = probability.calibrate(counted.ranking, 10, options.settings, losses)
            results[-1] = replace(results[-1], calibration=found)
    return results


def _result(
    score: str,
    group: Group | None,
    curve: Curve | None,
    decision: Decision,
    dropped: int,
    options: Options,
) -> Result:
    table, settings = decision.confusion, options.settings
    result = Result(
        score=score, group=group, n_pos=table.n_pos, n_neg=table.n_neg, n_dropped=dropped, decision=decision,
        direction="lower" if score in options.lower else "higher", too_small=min(table.n_pos, table.n_neg) < FEW_CASES,
    )  # fmt: skip
    if curve is None:
        nothing = settings.without(
            math.nan, "no_negatives" if table.n_pos else "no_positives", "none"
        )
        return replace(
            result,
            metrics={metric.name: nothing for metric in curve_metrics(options)},
            directed_ks=nothing,
        )
    intervals, ranking = curve._intervals, curve._ranking
    if curve._coarse is not None and (cutoff := decision.cutoff) is not None:
        # The scores next to the threshold were not kept, so no wider range can be vouched for.
        result = replace(
            result,
            decision=replace(decision, cutoff=replace(cutoff, between=(cutoff.threshold,) * 2)),
        )

    def estimate(metric: CurveMetric) -> Estimate:
        if group is not None and metric.name == "break_even":
            return settings.without(intervals.value(metric), "not_resampled", "none")
        return intervals.estimate(metric, options.method(metric.methods), settings)

    metrics = {metric.name: estimate(metric) for metric in curve_metrics(options)}
    bands = options.bands or (gains.Bands(10) if group is None else None)
    is_probability = score in options.probability
    return replace(
        result,
        curve=curve,
        metrics=metrics,
        delong=intervals.estimate(CURVE_METRICS["auc"], "delong", settings),
        grade=grades.grade(metrics["auc"], options.grades),
        directed_ks=intervals.largest_gap(float(areas.gaps(ranking.corner_steps)[0]), settings),
        gains=None if bands is None else gains.gains_columns(ranking, curve._wording, bands),
        calibration=curve.calibration(level=options.level) if is_probability else None,
        net_benefit=probability.benefit_columns(ranking, curve._wording, None, options.prevalence)
        if is_probability and group is None
        else None,
    )
