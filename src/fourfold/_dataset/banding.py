"""Counting rows in bands of score whose edges are given, cell by cell. Counts of batches add up."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from fourfold._dataset.roles import Score
from fourfold._dataset.rows import CheckedRows
from fourfold._model.gains import BandCounts
from fourfold._stats import bands
from fourfold._stats.arrays import Array, block_size, in_parallel

_UNLABELLED = 2  # The class of these rows, after the positives (0) and the negatives (1).


class CellCounts(NamedTuple):
    """By cell, class and band: total weights, and cases. The first cell is for rows that have none."""

    weights: Array
    cases: Array

    def add(self, other: Self) -> "CellCounts":
        """Take in the counts of other rows."""
        return CellCounts(self.weights + other.weights, self.cases + other.cases)

    def of_slices(self, has_groups: bool) -> list[BandCounts]:
        """Return the counts of all the cells together, and then of each if they are groups."""
        weights, cases = [self.weights.sum(axis=0)], [self.cases.sum()]
        if has_groups:
            weights += list(self.weights[1:])
            cases += self.cases[1:].sum(axis=(1, 2)).tolist()
        return [
            BandCounts(pos, neg, rest, float(n))
            for (pos, neg, rest), n in zip(weights, cases, strict=True)
        ]


def count(
    rows: CheckedRows,
    unlabelled: CheckedRows | None,
    score: Score,
    edges: Sequence[float],
    cells: range,
) -> CellCounts:
    """Count one sample's rows. The last band is for those that lack the score."""
    found = _count(rows, (~rows.actual).view(np.uint8), score, edges, cells)
    if unlabelled is None:
        return found
    classes = np.full(unlabelled.actual.size, _UNLABELLED, np.uint8)
    return found.add(_count(unlabelled, classes, score, edges, cells))


def _count(
    rows: CheckedRows, classes: Array, score: Score, edges: Sequence[float], cells: range
) -> CellCounts:
    values, missing, *_ = rows.scores[score.name]
    weights = rows.total_weights()
    shape = len(cells) + 1, _UNLABELLED + 1, len(edges) + 2
    size = int(np.prod(shape))
    step = max(4 * block_size(values.size), size)

    def of_block(start: int) -> Array:
        block = slice(start, start + step)
        band = bands.band_of_each(values[block], edges, score.higher)
        if missing is not None:
            band[missing[block]] = len(edges) + 1
        place = np.multiply(classes[block], shape[2], dtype=np.int32) + band
        if rows.groups is not None:
            place += np.maximum(rows.groups[block] + (1 - cells.start), 0) * (shape[1] * shape[2])
        cases = np.bincount(place, None if rows.counts is None else rows.counts[block], size)
        if rows.weights is None or weights is None:
            return np.array([cases, cases])
        return np.array([np.bincount(place, weights[block], size), cases])

    blocks = in_parallel(of_block, range(0, values.size or 1, step), values.size / 4)
    return CellCounts(*np.sum(blocks, axis=0).reshape(2, *shape))
