"""How a chosen cut-off does on cases that had no part in choosing it."""

from typing import NamedTuple

import numpy as np

from fourfold._stats.arrays import Array
from fourfold._stats.bootstrap import Draw, redraw
from fourfold._stats.cells import cells_of, thinned
from fourfold._stats.cutoffs import Criterion
from fourfold._stats.ranking import Marks, Ranking

# Beyond this many candidates, the search in each resample keeps only some of them.
MOST_CANDIDATES = 1000


class OutOfBag(NamedTuple):
    """For each resample: its threshold, whether that met the target, and tp, fp, fn, tn out of bag."""

    thresholds: Array
    met: Array
    cells: tuple[Array, Array, Array, Array]
    merged: bool


def out_of_bag(
    ranking: Ranking,
    marks: Marks,
    criterion: Criterion | None,
    chosen: int,
    *,
    resamples: int,
    seed: int,
) -> OutOfBag:
    """Repeat the choice among `marks` in each resample, and judge it on the cases left out.

    `chosen` is the mark that the whole sample chose. Without a criterion it is the only one.
    """
    merged = marks.thresholds.size > MOST_CANDIDATES
    if merged:
        marks = thinned(marks, ranking.steps(marks), near=chosen)
    many_weights = ranking.weighted and ranking.neg.scores.size > 5 * MOST_CANDIDATES
    cells = cells_of(ranking, marks, merged or many_weights)
    layout = cells.layout

    def judge(pos: Draw, neg: Draw) -> Array:
        rows = np.arange(len(pos.picked))
        index, met = np.zeros_like(rows), np.ones_like(rows)
        if criterion is not None:
            # A score that a resample lacks never wins, except the first, which stands for its strictest.
            index, met = criterion.choose(layout.steps(pos.picked, neg.picked))
        outside = layout.steps(pos.left_out, neg.left_out)
        tp, fp = outside.tp[rows, index], outside.fp[rows, index]
        return np.column_stack(
            [index, met, tp, fp, outside.positives[:, 0] - tp, outside.negatives[:, 0] - fp]
        )

    stratified = criterion is None or not criterion.metric.by_prevalence
    index, met, tp, fp, fn, tn = redraw(
        [cells.pos, cells.neg],
        judge,
        resamples=resamples,
        seed=seed,
        stratified=stratified,
        out_of_bag=True,
    ).T
    return OutOfBag(marks.thresholds[index.astype(int)], met > 0, (tp, fp, fn, tn), merged)
