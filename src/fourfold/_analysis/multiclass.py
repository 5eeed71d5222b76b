"""A report of many classes: the whole table's results, then each group's."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from fourfold._analysis.results import ClassResult, ClassResults, Group
from fourfold._analysis.scores import FEW_CASES
from fourfold._dataset.codebook import Codebook
from fourfold._dataset.dataset import Dataset
from fourfold._dataset.in_memory import InMemoryDataset
from fourfold._dataset.rows import CheckedRows
from fourfold._errors import InputError
from fourfold._inputs import classes
from fourfold._inputs.keys import label_key
from fourfold._inputs.labels import listed
from fourfold._inputs.wording import PLAIN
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
    if min(len(set(map(label_key, columns))), len(set(columns.values()))) < given:
        raise InputError("classes.column_each")


def results_of(dataset: Dataset) -> ClassResults:
    """Judge the classes of a table, which is in memory."""
    codebook, options = dataset.codebook, dataset.codebook.options
    classes.check_number(codebook.class_names, " / ".join(options.label_columns))
    _check_options(codebook)
    found: list[ClassResults] = []
    slices = zip(
        cast(InMemoryDataset, dataset).slices,
        [(None, None), *enumerate(codebook.groups)],
        strict=True,
    )
    for part, (index, group) in slices:
        announce(
            Text("progress.judging", name=options.label), len(found) / (len(codebook.groups) + 1)
        )
        if group is None:
            _check_rows(part, codebook)
        if part.actual.size:
            found.append(
                _results(_model(part, codebook, dataset.dropped(None, index)), group, codebook)
            )
    return replace(found[0], groups=tuple(found[1:]))


def _check_options(codebook: Codebook) -> None:
    """Refuse what would otherwise be ignored."""
    options, count = codebook.options, len(codebook.class_names)
    options.refuse(["prevalence"], Text("options.why_classes", count=count))
    for metric in options.extra_metrics:
        if isinstance(metric, CurveMetric) and not options.class_columns:
            raise InputError("classes.no_class_scores", name=metric.name)
    figures = _figures(codebook)
    options.check_intervals([*map(_methods, class_metrics(options)), *(f.methods for f in figures)])
    if count * len(codebook.groups) > MOST_CLASS_GROUPS:
        raise InputError(
            "classes.many_groups", count=count, groups=len(codebook.groups), limit=MOST_CLASS_GROUPS
        )


def _check_rows(part: CheckedRows, codebook: Codebook) -> None:
    options, names = codebook.options, codebook.class_names
    if not part.actual.size:
        columns = [*options.label_columns[1:], *options.score_columns]
        raise InputError("tables.nothing_scored", name=codebook.origin.described(), columns=columns)
    actual = [names[index] for index in np.bincount(part.actual).nonzero()[0]]
    if options.class_columns:
        scored = set(map(label_key, options.class_columns))
        if lacking := [name for name in actual if label_key(name) not in scored]:
            raise InputError("classes.no_class_score", labels=lacking, example=f"{lacking[0]}=…")
    elif part.predicted is not None:
        classes.check_shared(actual, [names[i] for i in np.bincount(part.predicted).nonzero()[0]])


def _model(part: CheckedRows, codebook: Codebook, dropped: int) -> Multiclass:
    column_of = {label_key(name): column for name, column in codebook.options.class_columns.items()}
    columns = [column_of.get(label_key(name)) for name in codebook.class_names]
    scores = [None if column is None else part.scores[column].values for column in columns]
    rows = classes.ClassRows(
        codebook.class_names, part.actual, part.predicted, scores if column_of else None,
        part.counts, part.weights, dropped, codebook.grades,
    )  # fmt: skip
    return Multiclass(rows, wordings=[codebook.wordings.get(name or "", PLAIN) for name in columns])


def class_metrics(options: Options) -> list[Metric | CurveMetric]:
    """Return the metrics that a report gives for each class."""
    areas = ("auc", "average_precision") if options.class_columns else ()
    usual = [*(METRICS[name] for name in _OF_EACH), *(CURVE_METRICS[name] for name in areas)]
    every = {metric.name: metric for metric in (*usual, *options.extra_metrics)}
    return cast(list[Metric | CurveMetric], list(every.values()))


def _methods(metric: Metric | CurveMetric) -> tuple[str, ...]:
    return METHODS[metric.kind] if isinstance(metric, Metric) else metric.methods


def _figures(codebook: Codebook) -> list[Figure]:
    options, wanted = codebook.options, list(class_figures.WHOLE)
    if codebook.is_graded and len(codebook.class_names) > 2:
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


def _results(model: Multiclass, group: Group | None, codebook: Codebook) -> ClassResults:
    options = codebook.options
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
        metrics={f.name: of_all(model, f, options) for f in _figures(codebook)},
        per_class=per_class,
        group=group,
        too_small=any(0 < one.n < FEW_CASES for one in per_class),
    )
