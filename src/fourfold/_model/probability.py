"""Scores as probabilities: their losses, their calibration and their net benefit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs.wording import Wording
from fourfold._model.estimate import Estimate, Settings, estimates_table, named
from fourfold._stats import bands, calibration, proportions
from fourfold._stats.arrays import Array, increments, running
from fourfold._stats.designs.curves import CurveDesign, design_of
from fourfold._stats.distributions import critical, widened
from fourfold._stats.metrics import prevalence_scales
from fourfold._stats.ranking import Ranking
from fourfold._text import Locale
from fourfold._text.tables import Displayed, Table

if TYPE_CHECKING:
    import polars as pl

FIGURES = ("brier", "log_loss", "intercept", "slope")
RISKS = tuple(percent / 100 for percent in range(1, 100))  # Of a decision curve, by default.
_ROUNDING = 1e-5  # A probability this far outside 0 to 1 was put there by rounding.


@dataclass(frozen=True, kw_only=True, repr=False)
class Calibration(Displayed):
    """How close probabilities come to what happened. Perfect ones have intercept 0 and slope 1."""

    brier: Estimate
    log_loss: Estimate
    intercept: Estimate
    slope: Estimate
    #: Cases given exactly 0 or 1. They have no logit, so the intercept and slope leave them out.
    n_certain: int
    #: The columns of `table`, as lists.
    columns: dict[str, list[float]] = field(repr=False)

    def __repr__(self) -> str:
        return f"Calibration({', '.join(f'{name}={getattr(self, name):.3f}' for name in FIGURES)})"

    def table(self) -> "pl.DataFrame":
        """Return the calibration curve, lowest band first: cases, predicted, observed, low, high."""
        import polars as pl

        return pl.DataFrame(self.columns)

    def _tables(self) -> list[Table]:
        say = Locale().say
        return [
            estimates_table(
                {say(f"words.{name}"): (getattr(self, name), "fixed") for name in FIGURES}
            )
        ]


def require_probabilities(ranking: Ranking, wording: Wording, name: str = "scores") -> None:
    """Refuse scores that cannot be chances of the positive class."""
    if not ranking.higher or wording.levels:
        raise InputError("model.probability_direction", name=name)
    lowest, highest = ranking.extremes()
    slack = max(_ROUNDING, np.finfo(lowest.dtype).eps) if lowest.dtype.kind == "f" else 0
    if lowest < -slack:
        raise InputError("model.probability_range", name=name, value=wording.text(lowest))
    if float(highest) > 1 + slack:
        key = "model.probability_percent" if highest <= 100 else "model.probability_range"
        raise InputError(key, name=name, value=wording.text(highest))


def calibrate(
    ranking: Ranking, bins: int, settings: Settings, loss_sums: Array | None = None
) -> Calibration:
    """Judge a ranking of probabilities. A coarse one brings the `loss_sums` of its rows."""
    tallies, design = (ranking.pos, ranking.neg), design_of(ranking)
    brier, log_loss = calibration.loss_sums(tallies) if loss_sums is None else loss_sums
    inner = [calibration.uncertain(tally) for tally in tallies]
    intercept, slope = calibration.recalibration(*inner)
    return Calibration(
        brier=named(design.prefix, _loss(brier, calibration.squared_error, design, settings)),
        log_loss=named(design.prefix, _loss(log_loss, calibration.surprise, design, settings)),
        intercept=named(design.prefix, _coefficient(intercept, design, settings)),
        slope=named(design.prefix, _coefficient(slope, design, settings)),
        n_certain=int(
            sum(ranking.totals("cases")) - sum(tally.amounts("cases").sum() for tally in inner)
        ),
        columns=_curve(ranking, bins, settings.level),
    )


def _loss(
    sums: Array, loss: Callable[[Array, bool], Array], design: CurveDesign, settings: Settings
) -> Estimate:
    """Give a mean loss its interval on the log scale, which suits its long right tail."""
    mean, variance, _ = calibration.mean_loss(sums)
    if math.isinf(mean):
        return settings.without(mean, "certain_and_wrong", "log")
    if not design.freedom_of_a_mean:
        return settings.without(mean, "one_cluster", "log")

    def influence(scores: Array, positive: bool) -> Array:
        return np.asarray((loss(np.clip(scores.astype(float), 0, 1), positive) - mean) / sums[0])

    variance = design.variance(variance, influence)
    if not variance > 0 or not mean > 0:
        return settings.without(mean, "no_variance", "log")
    level = widened(settings.level, design.freedom_of_a_mean)
    low, high = proportions.log_interval(mean, variance / mean**2, level)
    return settings.estimate(
        mean, (low, min(high, 1) if loss is calibration.squared_error else high), "log"
    )


def _coefficient(fit: calibration.Fit, design: CurveDesign, settings: Settings) -> Estimate:
    if math.isnan(fit.value):
        return settings.without(fit.value, "no_fit", "wald")
    if not design.freedom:
        return settings.without(fit.value, "one_cluster", "wald")
    reach = critical(settings.level, design.freedom) * math.sqrt(
        design.variance(fit.variance, fit.influence)
    )
    return settings.estimate(fit.value, (fit.value - reach, fit.value + reach), "wald")


def _curve(ranking: Ranking, bins: int, level: float) -> dict[str, list[float]]:
    marks = ranking.marks(bands.equal_shares(ranking, bins))
    steps = ranking.steps(marks)
    cases = steps.pos + increments(steps.fp)
    expected = sum(
        increments(running((tally.scores * tally.amounts("weight").astype(float))[::-1])[through])
        for tally, through in ((ranking.pos, marks.pos_through), (ranking.neg, marks.neg_through))
    )
    design = design_of(ranking)
    sizes, level = design.band_trials(marks), widened(level, max(design.freedom_of_a_mean, 1))
    observed = steps.pos / cases
    low, high = np.array(
        [proportions.wilson(p, n, level) for p, n in zip(observed, sizes, strict=True)]
    ).T
    columns = {
        "cases": cases,
        "predicted": np.clip(expected / cases, 0, 1),
        "observed": observed,
        "low": low,
        "high": high,
    }
    return {name: values[::-1].tolist() for name, values in columns.items()}


def benefit_columns(
    ranking: Ranking, wording: Wording, thresholds: Any, prevalence: float | None = None
) -> dict[str, list[float]]:
    """Return the decision curve: the net benefit of the model and of treating all, by threshold."""
    risks = np.array(RISKS) if thresholds is None else np.atleast_1d(np.asarray(thresholds, float))
    if risks.ndim != 1 or not ((risks >= 0) & (risks < 1)).all():
        raise InputError("model.benefit_thresholds")
    scores = (wording.ranked(risk, ranking.pos.scores.dtype) for risk in risks)
    tp, fp, _, _ = ranking.steps(ranking.mark(*scores)).cells()
    positives, negatives = ranking.totals()
    total = positives + negatives
    pos, neg = (1, 1) if prevalence is None else prevalence_scales(positives, negatives, prevalence)
    return {
        "threshold": risks.tolist(),
        "net_benefit": calibration.net_benefit(pos * tp, neg * fp, total, risks).tolist(),
        "treat_all": calibration.net_benefit(
            pos * positives, neg * negatives, total, risks
        ).tolist(),
    }
