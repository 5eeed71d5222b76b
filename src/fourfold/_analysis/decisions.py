"""A confusion matrix's metrics, each with the interval that is honest for it."""

from dataclasses import replace
from typing import Literal

from fourfold._analysis.results import Decision
from fourfold._model.confusion import Confusion
from fourfold._model.curve import Curve
from fourfold._model.cutoff import Cutoff
from fourfold._model.estimate import Estimate
from fourfold._model.table_intervals import METHODS
from fourfold._model.validation import spanning
from fourfold._options import Options
from fourfold._stats.metrics import METRICS, Metric
from fourfold._stats.validation import Optimism

PREDICTIVE = ("ppv", "npv")


def table_metrics(options: Options) -> list[Metric]:
    """Return the metrics that a report gives for each table."""
    extra = [metric for metric in options.extra_metrics if isinstance(metric, Metric)]
    return [*(metric for metric in METRICS.values() if not metric.parameters), *extra]


def methods_of(metric: Metric, options: Options, restated: bool = False) -> list[str]:
    """Return the interval methods that a report lets a metric have."""
    methods = METHODS["ratio" if restated else metric.kind]
    # In a report of scores, asking for the bootstrap means the curve's figures.
    return [method for method in methods if not (options.scores and method == "bootstrap")]


def of_table(table: Confusion, options: Options) -> Decision:
    """Describe a table that no search on these rows has flattered."""
    restate = options.prevalence is not None and 0 < table.prevalence < 1
    restated = table.at_prevalence(options.prevalence) if restate and options.prevalence else table
    metrics = {}
    for metric in table_metrics(options):
        carried = restate and metric.name in PREDICTIVE
        allowed = methods_of(metric, options, carried)
        metrics[metric.name] = (restated if carried else table)._intervals.estimate(
            metric, options.method(allowed), options.settings
        )
    return Decision(confusion=table, metrics=metrics, prevalence=restated.prevalence)


def of_cutoff(
    cutoff: Cutoff, chosen_on: Literal["overall", "elsewhere", "fixed"], options: Options
) -> Decision:
    """Describe a cut-off that was not chosen on just these rows."""
    return replace(of_table(cutoff.confusion, options), cutoff=cutoff, chosen_on=chosen_on)


def of_choice(cutoff: Cutoff, curve: Curve, options: Options) -> Decision:
    """Describe a cut-off chosen on these rows, beside what it can be expected to do on others."""
    decision = of_table(cutoff.confusion, options)
    validation = cutoff.validate(
        level=options.level, resamples=(options.resamples + 1) // 2, seed=options.seed
    )
    expected = corrected(decision, validation.optimism, options)
    metrics = decision.metrics | _maximised(cutoff, curve, decision.metrics, options)
    return replace(
        decision,
        metrics=metrics,
        cutoff=cutoff,
        chosen_on="here",
        validation=validation,
        expected=expected,
    )


def corrected(decision: Decision, optimism: Optimism, options: Options) -> dict[str, Estimate]:
    """Return every metric of the one table that is left when the optimism is taken off."""
    metrics = of_table(decision.confusion._less(optimism), options).metrics
    return {name: spanning(estimate, decision.metrics[name]) for name, estimate in metrics.items()}


def _maximised(
    cutoff: Cutoff, curve: Curve, metrics: dict[str, Estimate], options: Options
) -> dict[str, Estimate]:
    """Replace the interval of the metric that the rule made largest, which would sit too high."""
    criterion, settings = cutoff._search.criterion, options.settings
    name = criterion.metric.name if criterion is not None and criterion.bound is None else ""
    if name in ("youden", "balanced_accuracy"):
        gap = curve._intervals.largest_gap(metrics["youden"].value, settings)
        balanced = metrics["balanced_accuracy"].value
        return {
            "youden": gap,
            "balanced_accuracy": replace(
                gap, value=balanced, low=(1 + gap.low) / 2, high=(1 + gap.high) / 2
            ),
        }
    return (
        {name: settings.without(metrics[name].value, "maximised", "none")}
        if name in metrics
        else {}
    )
