"""Intervals for the metrics of one confusion matrix."""

import math
from typing import NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._model.estimate import Estimate, Settings, method_for
from fourfold._stats import bootstrap, proportions
from fourfold._stats.arrays import Array
from fourfold._stats.metrics import METRICS, Metric

Four = tuple[float, float, float, float]  # In the order tp, fp, fn, tn.

_RESAMPLED = ("smoothed-bootstrap", "bootstrap")
METHODS = {
    "proportion": ("wilson", "exact", *_RESAMPLED),
    "ratio": ("score", "log", *_RESAMPLED),
    "other": _RESAMPLED,
}


class Sampling(NamedTuple):
    """What a weighted table keeps of each cell besides its weight."""

    cases: Four
    squares: Four  # The cases' squared weights, summed.
    # For a table restated at another prevalence: the original, whose class totals were set aside.
    original: "TableIntervals | None" = None


class TableIntervals:
    """Makes a table's intervals, and keeps its resamples so that all metrics share them."""

    def __init__(self, cells: Four, sampling: Sampling | None) -> None:
        self.cells, self.sampling = cells, sampling
        self.original = None if sampling is None else sampling.original
        self.units = (1.0,) * 4 if sampling is None else _units(cells, sampling)
        self._draws: dict[tuple[object, ...], Array] = {}

    def estimate(self, metric: Metric, method: str | None, settings: Settings) -> Estimate:
        """Return a metric with its interval."""
        if self.original is not None and not metric.by_prevalence:
            return self.original.estimate(metric, method, settings)
        value = float(metric(*self.cells))
        if self.original is not None and metric.name in ("ppv", "npv"):
            return self._predictive(self.original, metric, value, method, settings)
        method = method_for(
            metric, method, METHODS[metric.kind] if self.original is None else _RESAMPLED
        )
        if method == "exact" and self.sampling is not None:
            raise InputError("model.exact_weighted")
        if math.isnan(value):
            return settings.without(value, self._why_undefined(), method)
        if self.original is not None and metric.name == "prevalence":
            return settings.without(value, "given", method)
        if method in _RESAMPLED:
            low, high = bootstrap.percentiles(
                metric(*self._resampled(metric, method, settings)), settings.level
            )
            return settings.estimate(value, (min(low, value), max(high, value)), method)
        if metric.kind == "proportion":
            interval = proportions.wilson if method == "wilson" else proportions.clopper_pearson
            return settings.estimate(
                value, interval(*self._proportion(metric), settings.level), method
            )
        return self._ratio(metric, value, method, settings)

    def _proportion(self, metric: Metric) -> tuple[float, float]:
        """Return a proportion, and the number of unweighted trials that would be as precise.

        That is W / (u (1 - p) + v p), where a success weighs u, a failure v and all trials W.
        """
        hits, trials = metric.formula(*self.cells)
        p = hits / trials
        if self.sampling is None:
            return p, trials
        is_hit, is_trial = metric.formula(*np.eye(4))

        def unit(members: Array) -> float:
            weight = members * self.cells
            return float(np.average(self.units, weights=weight if weight.any() else members))

        return p, trials / (unit(is_hit) * (1 - p) + unit(is_trial - is_hit) * p)

    def _ratio(self, metric: Metric, value: float, method: str, settings: Settings) -> Estimate:
        (p, m), (q, n) = (self._proportion(METRICS[name]) for name in ("sensitivity", "fpr"))
        if metric.name == "lr_negative":
            p, q = 1 - p, 1 - q
        odds = metric.name == "odds_ratio"
        if method == "score":
            score = proportions.odds_ratio_score if odds else proportions.risk_ratio_score
            return settings.estimate(value, score(p, m, q, n, settings.level), method)
        if not 0 < value < math.inf:
            return settings.without(value, "zero_cell", method)
        variance = sum(
            1 / (k * x * (1 - x)) if odds else (1 - x) / (k * x) for x, k in ((p, m), (q, n))
        )
        return settings.estimate(
            value, proportions.log_interval(value, variance, settings.level), method
        )

    def _predictive(
        self,
        original: "TableIntervals",
        metric: Metric,
        value: float,
        method: str | None,
        settings: Settings,
    ) -> Estimate:
        """Carry a likelihood ratio's interval over by Bayes' rule: odds after = odds before × ratio."""
        ratio = original.estimate(
            METRICS["lr_positive" if metric.name == "ppv" else "lr_negative"], method, settings
        )
        if ratio.reason is not None:
            return Estimate(
                value=value, level=ratio.level, method=ratio.method, reason=ratio.reason
            )
        tp, fp, fn, tn = self.cells
        healthy = [1 / (1 + end * (tp + fn) / (fp + tn)) for end in (ratio.high, ratio.low)]
        bounds = (
            (1 - healthy[1], 1 - healthy[0]) if metric.name == "ppv" else (healthy[0], healthy[1])
        )
        return settings.estimate(value, bounds, ratio.method)

    def _resampled(self, metric: Metric, method: str, settings: Settings) -> Array:
        """Return resampled tp, fp, fn and tn, a row each."""
        stratified = self.original is not None or not metric.by_prevalence
        key = method, stratified, settings.resamples, settings.seed
        if key not in self._draws:
            cells, units, classes = np.array(self.cells), np.array(self.units), []
            for members in ([0, 2], [1, 3]):
                squares = None if self.sampling is None else cells[members] * units[members]
                side = bootstrap.ClassCells.of(cells[members], squares, units[members].max())
                classes.append(
                    side._replace(extra=np.full(2, 0.5)) if method == "smoothed-bootstrap" else side
                )
            drawn = bootstrap.redraw(
                classes, lambda pos, neg: np.hstack([pos, neg]),
                resamples=settings.resamples, seed=settings.seed, stratified=stratified,
            )  # fmt: skip
            self._draws[key] = drawn.T[[0, 2, 1, 3]]
        return self._draws[key]

    def _why_undefined(self) -> str:
        tp, fp, fn, tn = self.cells
        margins = {
            "no_positives": tp + fn,
            "no_negatives": fp + tn,
            "none_called": tp + fp,
            "all_called": fn + tn,
        }
        return min(margins, key=margins.__getitem__)


def _units(cells: Four, sampling: Sampling) -> tuple[float, ...]:
    """Return what a case weighs in each cell; in an empty cell, what one of its class weighs."""
    # Beside far heavier cases, a cell's squares can round to nothing; equal weights are their floor.
    floors = (w * w / max(n, 1) for w, n in zip(cells, sampling.cases, strict=True))
    squares, units = list(map(max, sampling.squares, floors)), []
    for cell in range(4):
        members = next(
            (m for m in ([cell], [cell ^ 2], range(4)) if any(cells[i] for i in m)), None
        )
        units.append(
            1.0
            if members is None
            else sum(squares[i] for i in members) / sum(cells[i] for i in members)
        )
    return tuple(units)
