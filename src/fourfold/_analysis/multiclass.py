"""A report of many classes: the whole table's results, then each group's."""

import math
from dataclasses import replace
from typing import cast

from fourfold._analysis.results import ClassResult, ClassResults, Group
from fourfold._analysis.scores import FEW_CASES
from fourfold._dataset.codebook import Codebook
from fourfold._dataset.dataset import Dataset
from fourfold._errors import InputError
from fourfold._inputs.labels import listed
from fourfold._model import class_figures, class_intervals
from fourfold._model.class_figures import Figure
from fourfold._model.estimate import Estimate
from fourfold._model.multiclass import Multiclass
from fourfold._model.table_intervals import METHODS
from fourfold._options import Options
from fourfold._progress import announce
from fourfold._stats.areas import CURVE_METRICS, CurveMetric
from fourfold._stats.metrics import METRICS, Metric
from fourfold._text import Text

# Each class of each group gets its own intervals, and each group its own matrix.
MOST_CLASS_GROUPS = 20_000
_OF_EACH = ("sensitivity", "specificity", "ppv", "npv", "f1")
_AVERAGED = ("macro_sensitivity", "macro_ppv", "macro_f1", "weighted_ppv", "weighted_f1")
_OF_SCORES = ("macro_auc", "weighted_auc", "ovo_auc", "macro_average_precision")


def check_class_scores(options: Options) -> None:
    """Refuse a class with two columns, or a column for two classes, before the table is read."""
    given, columns = len(listed(options.class_scores)), options.class_columns
    if min(len(columns), len(set(columns.values()))) < given:
        raise InputError("classes.column_each")


def results_of(dataset: Dataset, options: Options) -> ClassResults:
    """Judge the classes of a table."""
    _check_options(dataset.codebook, options)
    found = []
    for part, model in zip(dataset.slices, dataset.classes(), strict=True):
        announce(
            Text("progress.judging", name=options.label),
            part.place / (len(dataset.codebook.groups.names) + 1),
        )
        if model is not None:
            found.append(_results(model, part.group, dataset.codebook, options))
    return replace(found[0], groups=tuple(found[1:]))


def _check_options(codebook: Codebook, options: Options) -> None:
    """Refuse what would otherwise be ignored."""
    count = len(codebook.labels.many)
    options.refuse(["prevalence"], Text("options.why_classes", count=count))
    for metric in options.extra_metrics:
        if isinstance(metric, CurveMetric) and not options.class_columns:
            raise InputError("classes.no_class_scores", name=metric.name)
    figures = _figures(codebook, options)
    options.check_intervals([*map(_methods, class_metrics(options)), *(f.methods for f in figures)])
    if count * len(codebook.groups.names) > MOST_CLASS_GROUPS:
        raise InputError(
            "classes.many_groups",
            count=count,
            groups=len(codebook.groups.names),
            limit=MOST_CLASS_GROUPS,
        )


def class_metrics(options: Options) -> list[Metric | CurveMetric]:
    """Return the metrics that a report gives for each class."""
    areas = ("auc", "average_precision") if options.class_columns else ()
    usual = [*(METRICS[name] for name in _OF_EACH), *(CURVE_METRICS[name] for name in areas)]
    every = {metric.name: metric for metric in (*usual, *options.extra_metrics)}
    return cast(list[Metric | CurveMetric], list(every.values()))


def _methods(metric: Metric | CurveMetric) -> tuple[str, ...]:
    return METHODS[metric.kind] if isinstance(metric, Metric) else metric.methods


def _figures(codebook: Codebook, options: Options) -> list[Figure]:
    wanted = list(class_figures.WHOLE)
    if codebook.labels.is_graded and len(codebook.labels.many) > 2:
        wanted += ["linear_kappa", "quadratic_kappa"]
    wanted += _AVERAGED
    if options.class_columns:
        wanted += [*_OF_SCORES, *(f"top_{k}" for k in (2, 5) if k < len(options.class_columns))]
    wanted += [f"{how}_{m.name}" for m in options.extra_metrics for how in ("macro", "weighted")]
    return list(map(class_figures.find, dict.fromkeys(wanted)))


def of_all(model: Multiclass, figure: Figure, options: Options) -> Estimate:
    """Return a figure of all the classes. Rows are resampled only on request."""
    method, intervals = options.method(figure.methods), model._intervals
    if method is None and figure.methods[0] == "bootstrap":
        return class_intervals.without(intervals.value(figure), "unasked", "none", options.settings)
    return intervals.estimate(figure, method, options.settings)


def of_class(
    model: Multiclass, name: str, metric: Metric | CurveMetric, options: Options
) -> Estimate:
    """Return a metric of one class against the rest."""
    method, table = options.method(_methods(metric)), model.confusion(name)
    if isinstance(metric, Metric):
        return table._intervals.estimate(metric, method, options.settings)
    if table.n_pos and table.n_neg:
        return model.curve(name)._intervals.estimate(metric, method, options.settings)
    return options.settings.without(
        math.nan, "no_negatives" if table.n_pos else "no_positives", "none"
    )


def _results(
    model: Multiclass, group: Group | None, codebook: Codebook, options: Options
) -> ClassResults:
    metrics = class_metrics(options)
    per_class = tuple(
        ClassResult(
            name=name,
            n=(table := model.confusion(name)).n_pos,
            confusion=table,
            metrics={metric.name: of_class(model, name, metric, options) for metric in metrics},
        )
        for name in model.classes
    )
    return ClassResults(
        model=model,
        metrics={f.name: of_all(model, f, options) for f in _figures(codebook, options)},
        per_class=per_class,
        group=group,
        too_small=any(0 < one.n < FEW_CASES for one in per_class),
    )
