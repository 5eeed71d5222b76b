"""Counting a class at and between edges, and the ordinary ranking that the counts make.

With edges e[0] < e[1] < ..., cell 2i + 1 holds the scores equal to e[i], and cell 2i those between
e[i - 1] and e[i]. A cell between edges stands at its loosest score, where the counts are exact.
"""

from dataclasses import dataclass

import numpy as np

from fourfold._model.curve import Coarse
from fourfold._stats.arrays import Array, divide, dot, opens_run, running
from fourfold._stats.ranking import Ranking
from fourfold._stats.sorting import locate
from fourfold._stats.tally import Measure, Tally


def cells_of(scores: Array, edges: Array) -> Array:
    """Return the cell of each of these ascending scores.

    >>> cells_of(np.array([1, 2, 3, 9]), np.array([2, 5]))
    array([0, 1, 2, 4])
    """
    below, through = locate(scores, edges)
    return np.asarray(below + through)


@dataclass
class Counts:
    """One class's cases (and weights, and their squares) in some cells or in all."""

    size: int
    higher: bool
    cells: Array | slice
    amounts: list[Array]
    loosest: Array

    @classmethod
    def of(cls, tally: Tally, edges: Array, higher: bool) -> "Counts":
        """Count one batch, in just the cells that it touches."""
        cells = cells_of(tally.scores, edges)
        starts = opens_run(cells).nonzero()[0]
        ends = np.append(starts[1:], cells.size)[: starts.size]
        measures: tuple[Measure, ...] = (
            ("cases",) if tally.weight is None else ("cases", "weight", "squares")
        )
        each = map(tally.measure, measures)
        amounts = [
            ends - starts if x is None else np.add.reduceat(x, starts) if x.size else x
            for x in each
        ]
        return cls(
            2 * edges.size + 1,
            higher,
            cells[starts],
            amounts,
            tally.scores[starts if higher else ends - 1],
        )

    def add(self, other: "Counts") -> "Counts":
        """Take in the counts of other rows."""
        self._spread()
        at, looser = other.cells, np.minimum if self.higher else np.maximum
        joined = np.where(
            self.amounts[0][at] > 0, looser(self.loosest[at], other.loosest), other.loosest
        )
        self.loosest[at] = (
            np.where(other.amounts[0] > 0, joined, self.loosest[at])
            if isinstance(at, slice)
            else joined
        )
        for total, part in zip(self.amounts, other.amounts, strict=True):
            total[at] += part
        return self

    def _spread(self) -> None:
        """Give every cell its place."""
        if not isinstance(self.cells, slice):
            spread = [np.zeros(self.size, part.dtype) for part in (self.loosest, *self.amounts)]
            for total, part in zip(spread, (self.loosest, *self.amounts), strict=True):
                total[self.cells] = part
            self.cells, self.loosest, self.amounts = slice(None), spread[0], spread[1:]


def ranking_of(
    pos: Counts, neg: Counts, loss_sums: Array | None
) -> tuple[Ranking, Coarse, list[Array]]:
    """Return the counts as a ranking, the bounds on its areas' errors, and each class's filled cells."""
    pos._spread()
    neg._spread()
    filled = [counts.amounts[0].nonzero()[0] for counts in (pos, neg)]
    looser = np.minimum if pos.higher else np.maximum
    scores = np.where(
        pos.amounts[0] > 0,
        np.where(neg.amounts[0] > 0, looser(pos.loosest, neg.loosest), pos.loosest),
        neg.loosest,
    )
    tallies = [
        Tally(scores[cells], *(part[cells] for part in counts.amounts))
        for counts, cells in zip((pos, neg), filled, strict=True)
    ]
    p, n = (
        counts.amounts[len(counts.amounts) > 1][:: -1 if pos.higher else 1] for counts in (pos, neg)
    )
    return Ranking(tallies[0], tallies[1], pos.higher), Coarse(*_errors(p, n), loss_sums), filled


def _errors(p: Array, n: Array) -> tuple[float, float]:
    """Bound the errors of the AUC and of average precision, from cells' weights, strictest first.

    Only order inside a cell between edges is lost. Its p n pairs count half, and are truly worth
    between nothing and all. Its positives' precision is truly between tp / (tp + fp + n) and
    (tp + p) / (tp + p + fp), where tp and fp stand before the cell.
    """
    between = 2 * p[::2].nonzero()[0]
    if not between.size or not n.any():
        return 0.0, 0.0
    tp, fp, total_p, total_n = (
        running(p)[between],
        running(n)[between],
        float(p.sum()),
        float(n.sum()),
    )
    p, n = p[between].astype(float), n[between].astype(float)
    doubt = (tp + p) / (tp + p + fp) - np.nan_to_num(divide(tp, tp + fp + n), nan=1.0)
    return dot(p, n) / (2 * total_p * total_n), dot(p, doubt) / total_p
