"""Comparisons as users ask for them: from labels and scores, from curves, or from predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import checks, rows
from fourfold._model import comparison, names
from fourfold._model.comparison import Basis, Comparison, Comparisons
from fourfold._model.curve import Curve, Direction, Missing
from fourfold._model.estimate import Settings, method_for
from fourfold._stats import hypotheses
from fourfold._stats.areas import CurveMetric
from fourfold._stats.arrays import Array, total_weights
from fourfold._stats.bootstrap import redraw
from fourfold._stats.cells import Cells
from fourfold._stats.clusters import compact
from fourfold._stats.designs.subjects import Subjects, subjects_of
from fourfold._text import Locale
from fourfold._text.tables import Displayed, Row, Table, number


def _method(metric: CurveMetric, method: str | None) -> str:
    return method_for(
        metric, method, ("delong", "bootstrap") if metric.name == "auc" else ("bootstrap",)
    )


def compare_subjects(
    subjects: Subjects,
    scores: Mapping[str, Array],
    higher: Sequence[bool],
    metric: CurveMetric,
    method: str | None,
    settings: Settings,
) -> Comparisons:
    """Compare checked scores of the same subjects."""
    labels, columns = list(scores), list(scores.values())
    basis = Basis(subjects.cases, paired=True, freedom=subjects.freedom, prefix=subjects.prefix)
    if _method(metric, method) == "delong":
        return comparison.paired_by_delong(
            labels, *subjects.covariance(columns, higher), basis, settings
        )
    values, drawn = subjects.resample(
        columns,
        higher,
        metric,
        resamples=settings.resamples,
        seed=settings.seed,
        stratified=not metric.by_prevalence,
    )
    return comparison.paired_by_bootstrap(labels, values, drawn, metric, basis, settings)


def compare_many(
    labels: Any,
    scores: Any,
    *,
    positive: object = None,
    negative: object = None,
    direction: Direction | Sequence[Direction] | Mapping[str, Direction] = "higher",
    metric: str = "auc",
    counts: Any = None,
    weights: Any = None,
    cluster: Any = None,
    missing: Missing = "refuse",
    method: str | None = None,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> Comparisons:
    """Test whether several scores of the same subjects differ: overall, and pair by pair with Holm's P.

    Args:
        labels: Each case's class. Booleans, 0 and 1, and -1 and 1 need no `positive`.
        scores: Columns by name, or a data frame.
        positive: The label, or labels, of the positive class.
        negative: The label, or labels, of the negative class. With both given, other rows are left
            out.
        direction: Whether ``"higher"`` or ``"lower"`` scores point to the positive class. One for
            all, a list in order, or a mapping by name.
        metric: The metric of a whole curve to compare, such as ``"average_precision"``.
        counts: How many cases each row stands for; the same as repeating it.
        weights: Sampling weights. Rescaling them changes no interval.
        cluster: Each row's subject, where one subject has several rows. Every interval and test then
            allows for that.
        missing: Whether to ``"refuse"`` or ``"drop"`` rows with a missing value.
        method: ``"delong"``, the default for AUCs, or ``"bootstrap"``.
        level: The confidence level of the interval.
        resamples: How many resamples the bootstrap draws.
        seed: The seed of those resamples.

    Returns:
        `Comparisons`: the overall test, and each pair.

    >>> labels = [1, 1, 1, 1, 0, 0, 0, 0]
    >>> scores = {"a": [8, 7, 6, 3, 5, 4, 2, 1], "b": [5, 2, 8, 3, 6, 4, 7, 1]}
    >>> compare_many(labels, scores).values
    {'a': 0.875, 'b': 0.5}
    """
    keys = list(
        scores
        if isinstance(scores, Mapping)
        else getattr(scores, "column_names", getattr(scores, "columns", []))
    )
    if len(keys) < 2:
        raise InputError("model.scores_needed")
    if isinstance(direction, Mapping):
        if not direction.keys() <= set(keys):
            raise InputError("model.directions", count=len(keys))
        direction = [direction.get(key, "higher") for key in keys]
    higher = [
        checks.is_higher(d)
        for d in ([direction] * len(keys) if isinstance(direction, str) else direction)
    ]
    if len(higher) != len(keys):
        raise InputError("model.directions", count=len(keys))
    wanted, settings = names.find(metric, names.OF_CURVES), Settings.checked(level, resamples, seed)
    given = {f"score {key}": scores[key] for key in keys}
    found = rows.read_rows(
        {"labels": labels, **given}, positive, negative, counts, weights, missing, cluster=cluster
    )
    columns = {
        str(key): rows.scores_of(found.columns[name], name)[0]
        for key, name in zip(keys, given, strict=True)
    }
    return compare_subjects(
        subjects_of(found.truth, found.counts, found.weights, found.cluster),
        columns,
        higher,
        wanted,
        method,
        settings,
    )


def compare(
    labels: Any,
    a: Any,
    b: Any,
    *,
    positive: object = None,
    negative: object = None,
    direction: Direction | Sequence[Direction] = "higher",
    metric: str = "auc",
    counts: Any = None,
    weights: Any = None,
    cluster: Any = None,
    missing: Missing = "refuse",
    method: str | None = None,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> Comparison:
    """Test whether two scores of the same subjects differ.

    AUCs are compared by DeLong's test, and other metrics by the paired bootstrap.

    Args:
        labels: Each case's class. Booleans, 0 and 1, and -1 and 1 need no `positive`.
        a: The first score.
        b: The second score, of the same cases.
        positive: The label, or labels, of the positive class.
        negative: The label, or labels, of the negative class. With both given, other rows are left
            out.
        direction: Whether ``"higher"`` or ``"lower"`` scores point to the positive class. A pair
            gives one for each score.
        metric: The metric of a whole curve to compare, such as ``"average_precision"``.
        counts: How many cases each row stands for; the same as repeating it.
        weights: Sampling weights. Rescaling them changes no interval.
        cluster: Each row's subject, where one subject has several rows. Every interval and test then
            allows for that.
        missing: Whether to ``"refuse"`` or ``"drop"`` rows with a missing value.
        method: ``"delong"``, the default for AUCs, or ``"bootstrap"``.
        level: The confidence level of the interval.
        resamples: How many resamples the bootstrap draws.
        seed: The seed of those resamples.

    Returns:
        A `Comparison` of `a` minus `b`.

    >>> labels = [1, 1, 1, 1, 0, 0, 0, 0]
    >>> round(compare(labels, [8, 7, 6, 3, 5, 4, 2, 1], [5, 2, 8, 3, 6, 4, 7, 1]).p, 3)
    0.1
    """
    return compare_many(
        labels, {"a": a, "b": b}, positive=positive, negative=negative, direction=direction, metric=metric,
        counts=counts, weights=weights, cluster=cluster, missing=missing,
        method=method, level=level, resamples=resamples, seed=seed,
    ).pairs[0]  # fmt: skip


def compare_curves(
    labels: Sequence[str],
    a: Curve,
    b: Curve,
    metric: CurveMetric,
    method: str | None,
    settings: Settings,
) -> Comparison:
    """Compare checked curves of different subjects."""
    if _method(metric, method) == "delong":
        return comparison.independent_by_delong(labels, a, b, settings)
    first, second = (
        _cells(curve).resample(
            metric,
            resamples=settings.resamples,
            seed=2 * settings.seed + stream,
            stratified=not metric.by_prevalence,
        )
        for stream, curve in enumerate((a, b))
    )
    return _by_resamples(labels, a, b, first - second, metric, settings)


def compare_slices(
    labels: Sequence[str], a: Curve, b: Curve, metric: CurveMetric, settings: Settings
) -> Comparison:
    """Compare two slices of one table by redrawing the clusters that they share, once for both."""
    first, second = _cells(a), _cells(b)

    def gap(*draws: Array) -> Array:
        return np.asarray(
            metric(first.layout.steps(*draws[:2])) - metric(second.layout.steps(*draws[2:]))
        )

    classes = [first.pos, first.neg, second.pos, second.neg]
    gaps = redraw(classes, gap, resamples=settings.resamples, seed=settings.seed, stratified=False)
    return _by_resamples(labels, a, b, gaps, metric, settings)


def _cells(curve: Curve) -> Cells:
    return curve._intervals.design.cells(curve._ranking.corners)


def _by_resamples(
    labels: Sequence[str], a: Curve, b: Curve, gaps: Array, metric: CurveMetric, settings: Settings
) -> Comparison:
    values = [curve._intervals.value(metric) for curve in (a, b)]
    freedom = min(curve._intervals.design.freedom for curve in (a, b))
    return comparison.by_resamples(
        labels, values, gaps, metric, comparison.basis_of(a, b, freedom), settings
    )


def compare_independent(
    a: Curve,
    b: Curve,
    *,
    metric: str = "auc",
    method: str | None = None,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> Comparison:
    """Test whether two curves from different subjects differ.

    AUCs are compared by Welch's t on DeLong's variances, and other metrics by the bootstrap.

    Args:
        a: The first curve.
        b: The second curve, of other subjects.
        metric: The metric of a whole curve to compare, such as ``"average_precision"``.
        method: ``"delong"``, the default for AUCs, or ``"bootstrap"``.
        level: The confidence level of the interval.
        resamples: How many resamples the bootstrap draws.
        seed: The seed of those resamples.

    Returns:
        A `Comparison` of `a` minus `b`.

    >>> here = Curve.from_counts([1, 2, 3], [5, 15, 30], [30, 15, 5])
    >>> there = Curve.from_counts([1, 2, 3], [10, 20, 20], [20, 20, 10])
    >>> compare_independent(here, there)
    Comparison(auc, a - b = 0.185, P = 0.005)
    """
    if not (isinstance(a, Curve) and isinstance(b, Curve)):
        raise InputError("model.curves_needed")
    settings = Settings.checked(level, resamples, seed)
    return compare_curves(("a", "b"), a, b, names.find(metric, names.OF_CURVES), method, settings)


@dataclass(frozen=True, slots=True, kw_only=True)
class Disagreement:
    """The cases of one class on which two sets of predictions disagree.

    Attributes:
        only_a: The cases that only `a` got right.
        only_b: The cases that only `b` got right.
        p: McNemar's two-sided P value.
    """

    only_a: int
    only_b: int
    p: float


@dataclass(frozen=True, kw_only=True)
class McNemar(Displayed):
    """Whether two sets of predictions for the same cases differ.

    Attributes:
        positives: Their `Disagreement` among the positives, which tests the sensitivities.
        negatives: That among the negatives, which tests the specificities.
    """

    positives: Disagreement
    negatives: Disagreement

    def _tables(self) -> list[Table]:
        say = Locale().say
        sides = {"model.among_positives": self.positives, "model.among_negatives": self.negatives}
        rows: list[Row] = [
            [say(key), number(d.only_a, "count"), number(d.only_b, "count"), number(d.p, "p")]
            for key, d in sides.items()
        ]
        return [
            Table(
                ["", say("model.only_right", name="a"), say("model.only_right", name="b"), "P"],
                rows,
            )
        ]


def mcnemar(
    labels: Any,
    a: Any,
    b: Any,
    *,
    positive: object = None,
    negative: object = None,
    counts: Any = None,
    weights: Any = None,
    cluster: Any = None,
    missing: Missing = "refuse",
) -> McNemar:
    """Test two sets of predictions for the same subjects, among the positives and the negatives.

    Args:
        labels: Each case's class. Booleans, 0 and 1, and -1 and 1 need no `positive`.
        a: The first predictions.
        b: The second predictions, for the same cases.
        positive: The label, or labels, of the positive class.
        negative: The label, or labels, of the negative class. With both given, other rows are left
            out.
        counts: How many cases each row stands for; the same as repeating it.
        weights: Sampling weights, which only the clustered test takes. The other is exact.
        cluster: Each row's subject, where one subject has several rows. Every interval and test then
            allows for that.
        missing: Whether to ``"refuse"`` or ``"drop"`` rows with a missing value.

    Returns:
        A `McNemar`, with the disagreements and the P value in each class.

    >>> mcnemar([1, 1, 1, 0], [1, 1, 1, 0], [0, 0, 1, 0]).positives
    Disagreement(only_a=2, only_b=0, p=0.5)
    """
    if weights is not None and cluster is None:
        raise InputError("model.exact_weighted")
    given = {"labels": labels, "a": a, "b": b}
    found = rows.read_rows(
        given,
        positive,
        negative,
        counts,
        weights,
        missing,
        calls=["a", "b"],
        need_both=False,
        cluster=cluster,
    )
    first, second = (np.equal(found.columns[name].values, found.truth) for name in "ab")
    cases = np.ones(first.size, np.int64) if found.counts is None else found.counts
    sides = []
    for side in (found.truth, ~found.truth):
        only_a, only_b = (
            int(cases[side & x & ~y].sum()) for x, y in ((first, second), (second, first))
        )
        if found.cluster is None:
            p = hypotheses.mcnemar(only_a, only_b)
        else:
            surplus = (first.astype(float) - second) * total_weights(cases, found.weights)
            p = hypotheses.clustered_mcnemar(
                np.bincount(compact(found.cluster[side])[0], surplus[side])
            )
        sides.append(Disagreement(only_a=only_a, only_b=only_b, p=p))
    return McNemar(positives=sides[0], negatives=sides[1])
