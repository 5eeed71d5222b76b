"""How the four cells of a table would vary from one sample to the next."""

from typing import Any, cast

import numpy as np

from fourfold._stats import bootstrap
from fourfold._stats.arrays import Array
from fourfold._stats.metrics import METRICS, Metric
from fourfold._stats.validation import Optimism

Four = tuple[float, float, float, float]  # In the order tp, fp, fn, tn.
CLASSES = ([0, 2], [1, 3])  # The cells of the positives, and of the negatives.


def four(values: Any) -> Four:
    """Return four values as plain numbers."""
    return cast(Four, tuple(np.ravel(values).tolist()))


class TableDesign:
    """Independent cases that all weigh the same."""

    #: Whether the cells count trials, as an exact interval needs.
    is_binomial = True

    def __init__(self, cells: Four) -> None:
        self.cells = self.cases = self.squares = cells

    def trials(self, metric: Metric) -> float:
        """Return the number of independent trials that would give a proportion its precision."""
        return float(metric.formula(*self.cells)[1])

    def ratio_trials(self, metric: Metric) -> tuple[float, float]:
        """Return the trials behind the true and the false positive rate, for a ratio of the two."""
        return self.trials(METRICS["sensitivity"]), self.trials(METRICS["fpr"])

    def resample(self, *, smoothed: bool, stratified: bool, resamples: int, seed: int) -> Array:
        """Return resampled tp, fp, fn and tn, a row each. Smoothed, each cell has half an imagined case."""
        classes = [self._class_cells(members) for members in CLASSES]
        if smoothed:
            classes = [side._replace(extra=np.full(2, 0.5)) for side in classes]
        drawn = bootstrap.redraw(
            classes, lambda pos, neg: np.hstack([pos, neg]),
            resamples=resamples, seed=seed, stratified=stratified,
        )  # fmt: skip
        return drawn.T[[0, 2, 1, 3]]

    def _class_cells(self, members: list[int]) -> Any:
        return bootstrap.ClassCells.of(np.take(self.cells, members), None)

    def scaled(self, scale: Array) -> "TableDesign":
        """Return the design in which each cell's cases weigh so many times more."""
        return WeightedTable(four(scale * self.cells), self.cases, four(scale**2 * self.squares))

    def less(self, optimism: Optimism) -> "TableDesign":
        """Return the design of the table corrected for optimism."""
        return TableDesign(optimism.removed_from(*self.cells))


class WeightedTable(TableDesign):
    """Independent cases with sampling weights. Each cell has their total, number and summed squares."""

    is_binomial = False

    def __init__(self, cells: Four, cases: Four, squares: Four) -> None:
        self.cells, self.cases, self.squares = cells, cases, squares
        self.units = _units(cells, cases, squares)

    def trials(self, metric: Metric) -> float:
        """Return W / (u (1 - p) + v p), where a success weighs u, a failure v and all trials W."""
        hits, trials = metric.formula(*self.cells)
        is_hit, is_trial = metric.formula(*np.eye(4))

        def unit(members: Array) -> float:
            weight = members * self.cells
            return float(np.average(self.units, weights=weight if weight.any() else members))

        p = hits / trials
        return float(trials / (unit(is_hit) * (1 - p) + unit(is_trial - is_hit) * p))

    def _class_cells(self, members: list[int]) -> Any:
        cells, units = np.take(self.cells, members), self.units[members]
        return bootstrap.ClassCells.of(cells, cells * units, units.max())

    def less(self, optimism: Optimism) -> TableDesign:
        """Return the design of the corrected table, in which a case weighs what it did in each cell."""
        cells = optimism.removed_from(*self.cells)
        return WeightedTable(cells, optimism.removed_from(*self.cases), four(self.units * cells))


def cell_of_each(truth: Array, called: Array) -> Array:
    """Return the cell of each row, from 0 for a true positive to 3 for a true negative."""
    return (~truth + np.uint8(2) * ~called).astype(np.intp)


def design_of_calls(
    truth: Array, called: Array, counts: Array | None, weights: Array | None
) -> TableDesign:
    """Count independent rows into a table."""
    if counts is None and weights is None:
        tp, positives, flagged = map(np.count_nonzero, (truth & called, truth, called))
        return TableDesign(
            four([tp, flagged - tp, positives - tp, truth.size - positives - flagged + tp])
        )
    cell = cell_of_each(truth, called)
    cases = four(np.bincount(cell, counts, 4))
    if weights is None:
        return TableDesign(cases)
    total = weights if counts is None else weights * counts
    return WeightedTable(
        four(np.bincount(cell, total, 4)), cases, four(np.bincount(cell, total * weights, 4))
    )


def _units(cells: Four, cases: Four, squares: Four) -> Array:
    """Return what a case weighs in each cell; in an empty cell, what one of its class weighs."""
    # Beside far heavier cases, a cell's squares can round to nothing; equal weights are their floor.
    floored = [max(s, w * w / max(n, 1)) for w, n, s in zip(cells, cases, squares, strict=True)]
    units = np.ones(4)
    for cell in range(4):
        for members in ([cell], CLASSES[cell % 2], range(4)):
            if total := sum(cells[i] for i in members):
                units[cell] = sum(floored[i] for i in members) / total
                break
    return units
