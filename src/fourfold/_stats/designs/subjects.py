"""Several scores of the same subjects: the covariance of their AUCs, and their joint bootstrap."""

from collections.abc import Callable, Sequence

import numpy as np

from fourfold._stats import areas, delong
from fourfold._stats.arrays import Array, in_parallel, opens_run, split
from fourfold._stats.bootstrap import ClassCells, redraw
from fourfold._stats.cells import Layout
from fourfold._stats.ranking import Ranking, Steps
from fourfold._stats.tally import by_class, ordered_tally


class Subjects:
    """Rows that each have every score. Pairs of arrays hold the positives', then the negatives'."""

    def __init__(self, truth: Array, counts: Array | None, weights: Array | None) -> None:
        self.truth = truth
        self.amounts = by_class(truth, counts, weights)
        self.cases = truth.size if counts is None else int(counts.sum())

    def rank(self, scores: Array, higher: bool) -> tuple[Ranking, list[Array]]:
        """Rank one score, and say which row of its class each entry came from."""
        classes = list(zip(split(scores, self.truth), self.amounts, strict=True))
        found = in_parallel(lambda rows: ordered_tally(rows[0], *rows[1]), classes, scores.size)
        return Ranking(found[0][0], found[1][0], higher), [order for _, order in found]

    def covariance(self, scores: Sequence[Array], higher: Sequence[bool]) -> tuple[Array, Array]:
        """Return each score's AUC and DeLong's covariance matrix of them."""
        aucs: list[float] = []
        deviations: tuple[list[Array], list[Array]] = ([], [])
        for values, direction in zip(scores, higher, strict=True):
            ranking, orders = self.rank(values, direction)
            aucs.append(areas.auc(ranking.corner_steps))
            for rows, order, placed in zip(
                deviations, orders, delong.placements(ranking), strict=True
            ):
                rows.append(np.empty(order.size))
                rows[-1][order] = placed - aucs[-1]
        products = []
        for rows, (counts, weights) in zip(deviations, self.amounts, strict=True):
            squares = counts if weights is None else weights**2 * (1 if counts is None else counts)
            products.append(delong.cross_products(rows, squares))
        return np.array(aucs), delong.covariance(products, ranking)

    def resample(
        self,
        scores: Sequence[Array],
        higher: Sequence[bool],
        statistic: Callable[[Steps], Array],
        *,
        resamples: int,
        seed: int,
        stratified: bool,
    ) -> tuple[Array, Array]:
        """Return each score's statistic, and its value in each resample of subjects, as a column."""
        ranked = [self.rank(*score) for score in zip(scores, higher, strict=True)]
        slots = zip(*(_slots(*score) for score in ranked), strict=True)
        (pos, pos_slots), (neg, neg_slots) = (
            _joint_cells(np.array(rows), *amounts)
            for rows, amounts in zip(slots, self.amounts, strict=True)
        )
        layouts = [_layout(*pair) for pair in zip(pos_slots, neg_slots, strict=True)]

        def of_draws(pos: Array, neg: Array) -> Array:
            return np.hstack([statistic(layout.steps(pos, neg)) for layout in layouts])

        observed = np.array([statistic(ranking.corner_steps) for ranking, _ in ranked])
        return observed, redraw(
            [pos, neg], of_draws, resamples=resamples, seed=seed, stratified=stratified
        )


def _slots(ranking: Ranking, orders: Sequence[Array]) -> list[Array]:
    """Number each row's place: 2k + 1 at the k-th corner, and 2k between it and the one before."""
    corners, rows = ranking.corners, []
    pos, neg = (np.arange(order.size) for order in orders)
    of_pos = 2 * corners.pos_through.searchsorted(pos, "right") + 1
    of_neg = corners.neg_before.searchsorted(neg, "right") + corners.neg_through.searchsorted(
        neg, "right"
    )
    for order, slots in zip(orders, (of_pos, of_neg), strict=True):
        rows.append(np.empty_like(slots))
        rows[-1][order] = ranking.strictest_first(slots)
    return rows


def _joint_cells(
    slots: Array, counts: Array | None, weights: Array | None
) -> tuple[ClassCells, Array]:
    """Put subjects with the same slots and weight in one cell, so row order changes no draw."""
    keys = list(slots) if weights is None else [weights, *slots]
    order = np.lexsort(keys)
    starts = np.logical_or.reduce([opens_run(key[order]) for key in keys]).nonzero()[0]
    cases = np.add.reduceat(np.ones_like(order) if counts is None else counts[order], starts)
    first = order[starts]
    return ClassCells(cases, None if weights is None else weights[first]), slots[:, first]


def _layout(pos_slots: Array, neg_slots: Array) -> Layout:
    pos_order, neg_order = pos_slots.argsort(), neg_slots.argsort()
    corners, neg_ranked = np.unique(pos_slots), neg_slots[neg_order]
    return Layout(
        pos_slots[pos_order].searchsorted(corners, "right"),
        neg_ranked.searchsorted(corners),
        neg_ranked.searchsorted(corners, "right"),
        pos_order,
        neg_order,
    )
