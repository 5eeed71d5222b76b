"""What a report of many classes found in one slice of its rows."""

from dataclasses import dataclass
from functools import cached_property

from fourfold._model import class_intervals, losses
from fourfold._model.class_metrics import ClassMetric
from fourfold._model.decision import Decision
from fourfold._model.estimate import Estimate
from fourfold._model.measures import Measures
from fourfold._model.multiclass import Multiclass
from fourfold._model.results import FEW_CASES, Group, Result
from fourfold._stats.areas import CurveMetric
from fourfold._stats.metrics import Metric


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassResults:
    """Many classes, in the whole table or in one group."""

    model: Multiclass
    #: The column of predictions, if there is one.
    score: str | None
    group: Group | None
    measures: Measures
    #: The metrics to give of all the classes together, and of each against the rest.
    of_all: tuple[ClassMetric, ...]
    of_each: tuple[Metric | CurveMetric, ...]

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        """Return the metrics of all the classes together, by name."""
        return {metric.name: self.estimate(metric) for metric in self.of_all}

    @cached_property
    def losses(self) -> dict[str, Estimate]:
        """Return the Brier score and the log loss, if the classes' scores are probabilities."""
        if not self.model.has_scores:
            return {}
        return losses.of_classes(self.model._intervals.scored("losses"), self.measures.settings)

    def estimate(self, metric: ClassMetric) -> Estimate:
        """Return any metric of all the classes. Rows are resampled only on request."""
        method = self.measures.first_among(metric.methods)
        settings = self.measures.settings
        intervals = self.model._intervals
        if method is None and metric.methods[0] == "bootstrap":
            return class_intervals.without(intervals.value(metric), "unasked", "none", settings)
        return intervals.estimate(metric, method, settings)

    @cached_property
    def per_class(self) -> dict[str, Result]:
        """Return each class against the rest."""
        curves = self.model.curves
        return {
            name: Result(
                score=name,
                ranked=curves.get(name),
                decision=Decision(confusion=self.model.confusion(name), measures=self.measures),
            )
            for name in self.model.classes
        }

    def of_class(self, name: str, metric: Metric | CurveMetric) -> Estimate:
        """Return any metric of one class against the rest."""
        result = self.per_class[name]
        estimates = result.decision.metrics if isinstance(metric, Metric) else result.metrics
        return estimates.of(metric)

    def metrics_of(self, name: str) -> dict[str, Estimate]:
        """Return the listed metrics of one class against the rest, by name."""
        return {metric.name: self.of_class(name, metric) for metric in self.of_each}

    @property
    def too_small(self) -> bool:
        """Say whether a class that occurs has too few cases to be judged."""
        return any(0 < result.n_pos < FEW_CASES for result in self.per_class.values())
