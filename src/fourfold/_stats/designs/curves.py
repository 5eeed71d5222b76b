"""How a curve would vary from one sample to the next."""

from functools import cached_property

import numpy as np

from fourfold._stats import area_intervals, areas, delong
from fourfold._stats.arrays import Array, divide, increments
from fourfold._stats.cells import Cells, cells_of
from fourfold._stats.designs.tables import TableDesign, WeightedTable, four
from fourfold._stats.ranking import Marks, Ranking


class CurveDesign:
    """Independent cases, with or without sampling weights."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking

    @property
    def sizes(self) -> tuple[float, float]:
        """Return the effective number of positives and of negatives."""
        return self.ranking.effective_sizes()

    @cached_property
    def auc_terms(self) -> tuple[float, float]:
        """Return the positives' and the negatives' terms of the AUC's variance."""
        return delong.class_variances(self.ranking)

    @property
    def auc_variance(self) -> float:
        """Return the variance of the AUC."""
        return sum(self.auc_terms)

    @cached_property
    def variance_holds(self) -> bool:
        """Say whether the rule of five lets that variance stand."""
        area, enough = areas.auc(self.ranking.corner_steps), area_intervals.ENOUGH_CASES
        return area_intervals.delong_holds(area, *self.sizes) and self.ranking.varies_in(
            enough, self.sizes
        )

    @property
    def units(self) -> tuple[float, float]:
        """Return how many independent units each class has, which a pooled variance rests on."""
        return self.sizes

    @property
    def precision_size(self) -> float:
        """Return the number of independent positives that would make average precision as precise."""
        positives = self.ranking.effective_sizes()[0]
        return (
            positives / delong.precision_design_effect(self.ranking)
            if self.ranking.weighted
            else positives
        )

    def band_trials(self, marks: Marks) -> Array:
        """Return the effective number of cases between each mark and the one before."""
        weight, cases, squares = (
            increments(steps.tp + steps.fp)
            for steps in (
                self.ranking.steps(marks, what) for what in ("weight", "cases", "squares")
            )
        )
        return np.asarray(np.clip(divide(weight.astype(float) ** 2, squares), 1, cases))

    def cells(self, marks: Marks, merged: bool = False) -> Cells:
        """Return the cells for the bootstrap to redraw."""
        return cells_of(self.ranking, marks, merged)

    def table(self, mark: Marks) -> TableDesign:
        """Return the design of the fourfold table at one mark."""
        cells = four(self.ranking.steps(mark).cells())
        if not self.ranking.weighted:
            return TableDesign(cells)
        cases, squares = (four(self.ranking.steps(mark, x).cells()) for x in ("cases", "squares"))
        return WeightedTable(cells, cases, squares)


def design_of(ranking: Ranking) -> CurveDesign:
    """Return the design of a ranking's cases."""
    return CurveDesign(ranking)
