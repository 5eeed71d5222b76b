"""How the matrix of many classes would vary from one sample to the next."""

from functools import cached_property

import numpy as np

from fourfold._stats import bootstrap, class_tables
from fourfold._stats.arrays import Array, dot
from fourfold._stats.class_tables import Pooled, WeightedKappa, against_rest, count_pairs
from fourfold._stats.designs.tables import TableDesign, WeightedTable, four


class MatrixDesign:
    """Independent cases, with or without sampling weights. Without them, the three matrices are one."""

    def __init__(
        self,
        actual: Array,
        predicted: Array,
        classes: int,
        counts: Array | None,
        weights: Array | None,
    ) -> None:
        cases = count_pairs(actual, predicted, classes, counts).astype(np.int64, copy=False)
        self.weight = self.cases = self.squares = cases
        self.weighted = weights is not None
        if weights is not None:
            total = weights if counts is None else weights * counts
            self.weight = count_pairs(actual, predicted, classes, total)
            self.squares = count_pairs(actual, predicted, classes, total * weights)

    @cached_property
    def _against_rest(self) -> Array:
        return np.array([against_rest(x) for x in (self.weight, self.cases, self.squares)])

    def of_class(self, index: int) -> TableDesign:
        """Return the design of one class's table against the rest."""
        return self._table(*self._against_rest[..., index])

    def hits(self) -> TableDesign:
        """Return the right and the wrong calls, as the positives of a fourfold table."""
        matrices = self.weight, self.cases, self.squares
        return self._table(
            *([x.trace(), 0, (x.sum(axis=1) - x.diagonal()).sum(), 0] for x in matrices)
        )

    def partial_hits(
        self, hit: Array, amounts: Array, counts: Array | None, squares: Array
    ) -> TableDesign:
        """Do as `hits` does for rows that are each a hit to this extent, and weigh these amounts."""
        cases = np.ones(hit.size) if counts is None else counts
        return self._table(
            *([dot(x, hit), 0, dot(x, 1 - hit), 0] for x in (amounts, cases, squares))
        )

    def _table(self, weight: object, cases: object, squares: object) -> TableDesign:
        if not self.weighted:
            return TableDesign(four(weight))
        return WeightedTable(four(weight), four(cases), four(squares))

    def linearised(self, summary: Pooled | WeightedKappa) -> tuple[float, float]:
        """Return a summary of the smoothed matrix, and its variance."""
        return class_tables.linearised(summary, self.weight, self.squares)

    def resample(self, summary: Pooled | WeightedKappa, *, resamples: int, seed: int) -> Array:
        """Return a summary of each resampled matrix."""
        filled = np.flatnonzero(self.weight)

        def of_draws(draw: Array) -> Array:
            matrix, values = np.zeros(self.weight.shape), []
            for picked in draw:
                matrix.flat[filled] = picked
                values.append(summary(matrix))
            return np.array(values)

        return bootstrap.redraw(
            [self._cells(filled)], of_draws, resamples=resamples, seed=seed, stratified=False
        )

    def _cells(self, filled: Array) -> bootstrap.Drawable:
        squares = self.squares.take(filled) if self.weighted else None
        return bootstrap.ClassCells.of(self.weight.take(filled), squares)
