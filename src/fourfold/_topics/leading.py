"""The few figures that sum up a result of any kind, for tables that set results side by side."""

import math
from typing import NamedTuple, cast

from fourfold._findings.findings import Findings
from fourfold._model import class_metrics, names, probability
from fourfold._model.class_results import ClassResults
from fourfold._model.estimate import Estimate
from fourfold._model.results import Result
from fourfold._stats.areas import CurveMetric
from fourfold._stats.calibration import LOSSES
from fourfold._stats.metrics import About
from fourfold._text import Text

#: What one score, call or model of many classes gave in one slice.
Judged = Result | ClassResults

_OF_SCORES = (
    "auc",
    "gini",
    "ks",
    "average_precision",
    "sensitivity",
    "specificity",
    "ppv",
    "flagged",
)
_OF_CALLS = ("accuracy", "sensitivity", "specificity", "ppv", "npv", "f1")
OF_CLASSES = ("accuracy", "kappa", "macro_f1", "macro_auc")


class Measure(NamedTuple):
    """A figure's name, what readers call it, how it is written and the values that it can take."""

    name: str
    title: About | Text
    style: str
    range: tuple[float, float]

    def of(self, judged: Judged) -> Estimate:
        """Return it with its interval."""
        if isinstance(judged, ClassResults):
            if self.name in LOSSES and not judged.losses:  # In these rows, they do not add up to 1.
                return judged.measures.settings.without(math.nan, "no_probabilities", "none")
            return (judged.losses if self.name in LOSSES else judged.metrics)[self.name]
        if self.name in LOSSES:
            if (found := judged.calibration) is None:
                return judged.decision.measures.settings.without(math.nan, "no_positives", "none")
            return cast(Estimate, getattr(found, self.name))
        if (share := judged.without_labels(self.name)) is not None:
            return share
        metric = names.find(self.name, names.OF_EITHER)
        estimates = judged.metrics if isinstance(metric, CurveMetric) else judged.decision.metrics
        return estimates.of(metric)

    def corrected(self, judged: Judged) -> Estimate | None:
        """Return it corrected for optimism, if these rows helped to choose or to fit what it depends on."""
        if isinstance(judged, ClassResults) or self.name in LOSSES:
            return None
        metric = names.find(self.name, names.OF_EITHER)
        if isinstance(metric, CurveMetric):
            return None if judged.fitted is None else judged.corrected(metric)
        return None if judged.decision.expected is None else judged.decision.expected.of(metric)


def loss_measure(name: str) -> Measure:
    """Describe the Brier score or the log loss."""
    return Measure(name, Text(f"words.{name}"), probability.STYLES[name], (0, float("inf")))


def measure(name: str) -> Measure:
    """Describe a metric of two classes."""
    metric = names.find(name, names.OF_EITHER)
    return Measure(metric.name, metric, metric.style, metric.range)


def class_measure(name: str) -> Measure:
    """Describe a figure of many classes."""
    figure = class_metrics.find(name)
    return Measure(figure.name, figure.title, figure.metric.style, figure.metric.range)


def measures_of(judged: Judged) -> list[Measure]:
    """Return the usual figures, the one to rank by first, with any that were asked for."""
    if isinstance(judged, ClassResults):
        asked = (f"macro_{metric.name}" for metric in judged.measures.asked)
        listed = {figure.name for figure in judged.of_all}
        wanted = [name for name in dict.fromkeys((*OF_CLASSES, *asked)) if name in listed]
        return [*map(class_measure, wanted), *map(loss_measure, judged.losses)]
    decision = judged.decision
    wanted = [*(_OF_CALLS if judged.ranked is None else _OF_SCORES)]
    wanted += [metric.name for metric in decision.measures.asked]
    if (criterion := (decision.whole or decision).criterion) and criterion.bound is not None:
        wanted.append(criterion.metric.name)
    if "approval" in wanted:
        wanted = [*(name for name in wanted if name != "flagged"), "false_omission_rate"]
    found = [
        measure(x) for x in dict.fromkeys(wanted) if x in judged.metrics or x in decision.metrics
    ]
    found.sort(key=lambda one: not isinstance(one.title, CurveMetric))
    return [*found, *map(loss_measure, LOSSES if judged.is_probability else ())]


def every_judged(findings: Findings) -> list[Judged]:
    """Return a sample's results of every kind."""
    return [*findings.results, *findings.calls, *findings.class_results]


def wholes(findings: Findings) -> list[Judged]:
    """Return those of all its rows."""
    return [judged for judged in every_judged(findings) if judged.group is None]


def has_figures(judged: Judged) -> bool:
    """Say whether there are cases, or else rows awaiting their labels that have a share flagged."""
    return cases_in(judged) > 0 or (
        isinstance(judged, Result) and judged.flagged_so_far is not None
    )


def cases_in(judged: Judged) -> int:
    """Return the number of cases, whatever their weights."""
    return judged.model.n if isinstance(judged, ClassResults) else judged.n_pos + judged.n_neg
