"""The comparisons in a report: of scores with each other, and of each score's groups."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from fourfold._analysis.results import Family, Group, Result, group_name
from fourfold._dataset.dataset import Dataset
from fourfold._model import comparison
from fourfold._model.compare import compare_curves
from fourfold._model.comparison import Comparison, Comparisons
from fourfold._model.curve import Curve
from fourfold._model.estimate import Settings
from fourfold._options import Options
from fourfold._stats.areas import CURVE_METRICS, CurveMetric

# Beyond this many groups there is only the overall test: the pairs would run to hundreds.
MOST_PAIRED_GROUPS = 12


def families(
    dataset: Dataset, options: Options, results: Mapping[str, Sequence[Result]]
) -> tuple[Family, ...]:
    """Compare the scores overall, each score's groups, and the scores within each group.

    `results` holds each score's results in the order of the slices.
    """
    slices = [part.group for part in dataset.slices]
    method, settings = options.comparison_method, options.settings
    asked = (metric for metric in options.extra_metrics if isinstance(metric, CurveMetric))
    metrics = {metric.name: metric for metric in (CURVE_METRICS["auc"], *asked)}
    of_scores: list[Family | None] = []
    for metric in metrics.values() if len(results) > 1 else ():
        if options.independent:
            for index, group in enumerate(slices):
                curves = {score: found[index].curve for score, found in results.items()}
                of_scores.append(of_independent(curves, metric, method, settings, group=group))
        else:
            of_scores += _paired(dataset, options, metric, slices)
    of_groups = [
        of_independent(
            {group_name(r.group or {}): r.curve for r in found[1:]},
            metrics["auc"],
            method,
            settings,
            score=score,
        )
        for score, found in results.items()
    ]
    found = [family for family in (*of_scores, *of_groups) if family is not None]
    return tuple(sorted(found, key=lambda family: family.group is not None))


def _paired(
    dataset: Dataset, options: Options, metric: CurveMetric, slices: Sequence[Group | None]
) -> list[Family | None]:
    """Compare each pair on the rows that have both, and all together on the rows that have all."""
    scores, declared = options.scores, {score.name: score for score in options.roles.scores}

    def compared(names: Sequence[str]) -> list[Comparisons | None]:
        return dataset.compared(
            [declared[x] for x in names], metric, options.comparison_method, options.settings
        )

    together = compared(scores)
    gappy = {score for score in scores if dataset.losses.count("no_score", score)}
    shared: list[Sequence[Comparisons | None]] = [together]
    if gappy and len(scores) > 2:
        complete = [score for score in scores if score not in gappy]
        sets = [complete] * (len(complete) > 1) + [
            pair for pair in combinations(scores, 2) if gappy & set(pair)
        ]
        shared = [compared(names) for names in sets]
    place, found = {score: i for i, score in enumerate(scores)}, []
    for index, group in enumerate(slices):
        pairs: list[Comparison] = [
            pair for answers in shared if (answer := answers[index]) for pair in answer.pairs
        ]
        pairs.sort(key=lambda pair: (place[pair.a], place[pair.b]))
        overall = together[index] if len(scores) > 2 else None
        adjusted = tuple(pairs) if len(shared) == 1 else comparison.with_holm(pairs)
        found.append(
            Family(metric=metric.name, pairs=adjusted, overall=overall, group=group)
            if pairs
            else None
        )
    return found


def of_independent(
    curves: Mapping[str, Curve | None],
    metric: CurveMetric,
    method: str | None,
    settings: Settings,
    group: Group | None = None,
    score: str | None = None,
) -> Family | None:
    """Compare curves of different subjects: one score's groups, or scores within one group."""
    usable = {name: curve for name, curve in curves.items() if curve is not None}
    if len(usable) < 2:
        return None
    if score is not None and len(usable) > MOST_PAIRED_GROUPS:
        pairs = []
    elif metric.name == "auc" and method is None and _needs_pooling(list(usable.values())):
        pairs = comparison.independent_by_pooling(usable, settings)
    else:
        pairs = [
            compare_curves((a, b), usable[a], usable[b], metric, method, settings)
            for a, b in combinations(usable, 2)
        ]
    overall = None
    if len(usable) > 2 and metric.name == "auc":
        overall = comparison.independent_overall(list(usable.values()))
    return Family(
        metric=metric.name,
        pairs=comparison.with_holm(pairs),
        overall=overall,
        group=group,
        score=score,
    )


def _needs_pooling(curves: Sequence[Curve]) -> bool:
    """Say whether, among several samples, one has too little variance of its own to be tested on.

    Among many pairs, such a sample would nearly always yield a false alarm.
    """
    return len(curves) > 2 and not all(curve._intervals.delong_holds for curve in curves)
