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

    edges: int
    higher: bool
    cells: Array | slice
    amounts: list[Array]
    #: The gaps between edges that hold cases, and the loosest score in each.
    gaps: Array | slice
    loosest: Array

    @classmethod
    def of(cls, tally: Tally, edges: Array, higher: bool) -> "Counts":
        """Count one batch, in just the cells that it touches."""
        cells = cells_of(tally.scores, edges)
        starts = opens_run(cells).nonzero()[0]
        ends, cells = np.append(starts[1:], cells.size)[: starts.size], cells.take(starts)
        measures: tuple[Measure, ...] = (
            ("cases",) if tally.weight is None else ("cases", "weight", "squares")
        )
        each = map(tally.measure, measures)
        amounts = [
            ends - starts if x is None else np.add.reduceat(x, starts) if x.size else x
            for x in each
        ]
        between = (cells & 1 == 0).nonzero()[0]
        loosest = tally.scores.take(starts.take(between) if higher else ends.take(between) - 1)
        return cls(edges.size, higher, cells, amounts, cells.take(between) >> 1, loosest)

    def add(self, other: "Counts") -> "Counts":
        """Take in the counts of other rows."""
        self.spread()
        self.loosest[other.gaps] = self.looser(self.loosest[other.gaps], other.loosest)
        for total, part in zip(self.amounts, other.amounts, strict=True):
            total[other.cells] += part
        return self

    def looser(self, a: Array, b: Array) -> Array:
        """Return the looser of each two scores."""
        return np.asarray((np.minimum if self.higher else np.maximum)(a, b))

    def spread(self) -> None:
        """Give every cell its place. An empty gap gets the strictest score that there can be."""
        if not isinstance(self.gaps, slice):
            dtype = self.loosest.dtype
            ends = (
                (-np.inf, np.inf)
                if dtype.kind == "f"
                else (np.iinfo(dtype).min, np.iinfo(dtype).max)
            )
            loosest = np.full(self.edges + 1, ends[self.higher], dtype)
            loosest[self.gaps] = self.loosest
            self.gaps, self.loosest = slice(None), loosest
        if not isinstance(self.cells, slice):
            amounts = [np.zeros(2 * self.edges + 1, part.dtype) for part in self.amounts]
            for total, part in zip(amounts, self.amounts, strict=True):
                total[self.cells] = part
            self.cells, self.amounts = slice(None), amounts

    def __getstate__(self) -> dict[str, object]:
        """Travel light: most cells hold a handful of cases, which fit in a byte."""
        cases, *rest = self.amounts
        return self.__dict__ | {
            "amounts": [cases.astype(np.min_scalar_type(cases.max(initial=0))), *rest]
        }

    def __setstate__(self, state: dict[str, object]) -> None:
        self.__dict__.update(state)
        self.amounts[0] = self.amounts[0].astype(np.int64)


def ranking_of(
    pos: Counts, neg: Counts, edges: Array, loss_sums: Array | None
) -> tuple[Ranking, Coarse, list[Array]]:
    """Return the counts as a ranking, the bounds on its areas' errors, and each class's filled cells."""
    pos.spread()
    neg.spread()
    filled = [counts.amounts[0].nonzero()[0] for counts in (pos, neg)]
    scores = np.empty(2 * edges.size + 1, edges.dtype)
    scores[::2], scores[1::2] = pos.looser(pos.loosest, neg.loosest), edges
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
