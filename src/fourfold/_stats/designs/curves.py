"""How a curve would vary from one sample to the next."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from fourfold._stats import area_intervals, areas, clusters, delong
from fourfold._stats.arrays import Array, divide, dot, increments, total_weights
from fourfold._stats.bootstrap import ClusterCells
from fourfold._stats.cells import Cells, cells_of, cuts_of
from fourfold._stats.designs.tables import ClusteredTable, TableDesign, WeightedTable, four
from fourfold._stats.ranking import Clusters, Marks, Ranking


class CurveDesign:
    """Independent cases, with or without sampling weights."""

    #: What stands before the name of each method.
    prefix = ""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking

    @property
    def freedom(self) -> float:
        """Return the degrees of freedom of a variance that needs both classes."""
        return math.inf

    @property
    def freedom_of_a_mean(self) -> float:
        """Return those of the variance of a mean over all the cases."""
        return math.inf

    @property
    def welch_freedom(self) -> float:
        """Return those that the AUC's variance brings to Welch's test."""
        return sum(self.sizes) - 1

    def variance(self, if_independent: float, influence: Callable[[Array, bool], Array]) -> float:
        """Return an estimate's variance. `influence` gives that of a case from its score and its class."""
        return if_independent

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


class ClusteredCurve(CurveDesign):
    """Clusters of cases, which may hold both classes."""

    prefix = clusters.CLUSTERED

    def __init__(self, ranking: Ranking, found: Clusters) -> None:
        self.ranking, self.codes, self.ids = ranking, (found.pos, found.neg), found.ids

    def _summed(self, values: Sequence[Array | None]) -> list[Array]:
        """Add up each class's entries, times their weights, within the clusters."""
        sums = []
        for tally, codes, value in zip(
            (self.ranking.pos, self.ranking.neg), self.codes, values, strict=True
        ):
            sums.append(
                np.bincount(codes, total_weights(tally.measure("weight"), value), self.ids.size)
            )
        return sums

    @cached_property
    def weights(self) -> list[Array]:
        """Return each cluster's weight of positives, and of negatives."""
        return [sums.astype(float) for sums in self._summed([None, None])]

    @cached_property
    def auc_influences(self) -> list[Array]:
        """Return each cluster's influence on the AUC through its positives, and through its negatives."""
        area = areas.auc(self.ranking.corner_steps)
        classes = zip(
            self._summed(delong.placements(self.ranking)),
            self.weights,
            self.ranking.totals(),
            strict=True,
        )
        return [(placed - area * weights) / total for placed, weights, total in classes]

    @cached_property
    def freedom(self) -> float:
        """Go by the class that has fewer clusters."""
        return min(map(clusters.freedom_of, self.weights))

    @property
    def freedom_of_a_mean(self) -> float:
        """Go by all the clusters."""
        return clusters.freedom_of(self.weights[0] + self.weights[1])

    @property
    def welch_freedom(self) -> float:
        """Go by the class that has fewer clusters."""
        return self.freedom

    @cached_property
    def auc_variance(self) -> float:
        """Return Obuchowski's variance."""
        pos, neg = self.auc_influences
        variance = float(clusters.covariance(pos[None], neg[None], *self.weights)[0, 0])
        return 0.0 if variance < 1e-28 else variance

    @cached_property
    def auc_terms(self) -> tuple[float, float]:
        """Share the variance between the classes, as their own spreads do."""
        pos, neg = (float(dot(x, x)) for x in self.auc_influences)
        scale = self.auc_variance / (pos + neg) if pos + neg else 0.0
        return scale * pos, scale * neg

    @cached_property
    def units(self) -> tuple[float, float]:
        """Return each class's effective number of clusters."""
        pos, neg = map(clusters.effective_number, self.weights)
        return pos, neg

    @cached_property
    def sizes(self) -> tuple[float, float]:
        """Divide the cases by the AUC's design effect, to no fewer than the clusters."""
        if not self.auc_variance > 0:
            return self.units
        share = min(sum(delong.class_variances(self.ranking)) / self.auc_variance, 1)
        (m, n), (least_m, least_n) = self.ranking.effective_sizes(), self.units
        return max(share * m, least_m), max(share * n, least_n)

    def variance(self, if_independent: float, influence: Callable[[Array, bool], Array]) -> float:
        """Return the variance between clusters."""
        return self._between(
            [influence(self.ranking.pos.scores, True), influence(self.ranking.neg.scores, False)]
        )

    def _between(self, influences: Sequence[Array]) -> float:
        pos, neg = self._summed(influences)
        return clusters.unbiasing(self.weights[0] + self.weights[1]) * float(
            dot(pos + neg, pos + neg)
        )

    @property
    def precision_size(self) -> float:
        """Divide by the design effect of average precision."""
        influences, tallies = (
            delong.on_average_precision(self.ranking),
            (self.ranking.pos, self.ranking.neg),
        )
        apart = sum(
            dot(t.amounts("squares"), x**2) for t, x in zip(tallies, influences, strict=True)
        )
        between = self._between(influences)
        return (
            super().precision_size * min(apart / between, 1) if between > 1e-28 else self.units[0]
        )

    def _entries(self, side: int) -> tuple[Array, Array]:
        """Return the clusters and the weights of one class's entries, strictest first."""
        tally, turn = (self.ranking.pos, self.ranking.neg)[side], self.ranking.strictest_first
        return turn(self.codes[side]), turn(tally.amounts("weight"))

    def band_trials(self, marks: Marks) -> Array:
        """Return the effective size of the share of positives in each band."""
        sides = []
        for side, ends in enumerate((marks.pos_through, marks.neg_through)):
            codes, weights = self._entries(side)
            sides.append(
                [
                    np.bincount(codes[a:b], weights[a:b], self.ids.size)
                    for a, b in pairwise([0, *ends])
                ]
            )
        bands = zip(*sides, super().band_trials(marks), strict=True)
        return np.array([clusters.trials_of(pos, pos + neg, rows) for pos, neg, rows in bands])

    def cells(self, marks: Marks, merged: bool = False) -> Cells:
        """Return cells that know their clusters, by their places in the whole table."""
        pos_cuts, neg_cuts, layout = cuts_of(self.ranking, marks, merged)
        cuts = pos_cuts, neg_cuts
        sides = []
        for side, (own, total, size) in enumerate(
            zip(cuts, self.ranking.totals(), self.sizes, strict=True)
        ):
            (codes, weights), lengths = self._entries(side), np.diff(own)
            cell = np.arange(lengths.size).repeat(lengths)
            sides.append(
                ClusterCells(self.ids.take(codes), cell, weights, lengths.size, total / size)
            )
        return Cells(sides[0], sides[1], layout)

    def table(self, mark: Marks) -> TableDesign:
        """Count each cluster's four cells."""
        called = []
        for side, through in enumerate((mark.pos_through[0], mark.neg_through[0])):
            codes, weights = self._entries(side)
            called += [
                np.bincount(codes[x], weights[x], self.ids.size)
                for x in (slice(through), slice(through, None))
            ]
        tp, fn, fp, tn = called
        return ClusteredTable(np.array([tp, fp, fn, tn], float).T, super().table(mark))


def design_of(ranking: Ranking) -> CurveDesign:
    """Return the design of a ranking's cases."""
    return (
        CurveDesign(ranking)
        if ranking.clusters is None
        else ClusteredCurve(ranking, ranking.clusters)
    )


def correlation_between(designs: Sequence[CurveDesign]) -> Array:
    """Return the correlation of the AUCs of some slices of one table, through the clusters that they share."""
    clustered = [design for design in designs if isinstance(design, ClusteredCurve)]
    influences = np.zeros((len(clustered), max(design.ids[-1] for design in clustered) + 1))
    for row, design in zip(influences, clustered, strict=True):
        row[design.ids] = sum(design.auc_influences)
    products = np.einsum("ik,jk->ij", influences, influences)
    spreads = np.sqrt(np.maximum(products.diagonal(), 1e-28))
    correlation = products / np.outer(spreads, spreads)
    np.fill_diagonal(correlation, 1)
    return np.asarray(correlation)


def shares_clusters(designs: Sequence[CurveDesign]) -> bool:
    """Say whether some cluster has rows in two of these slices of one table."""
    ids = [design.ids for design in designs if isinstance(design, ClusteredCurve)]
    return bool(ids) and np.bincount(np.concatenate(ids)).max() > 1
