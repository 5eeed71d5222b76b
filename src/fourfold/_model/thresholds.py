"""A score's counts threshold by threshold, in a list whose length is bounded."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from fourfold._model import names, rules
from fourfold._model.curve import Curve
from fourfold._model.cutoff import Cutoff
from fourfold._stats import histogram, thinning
from fourfold._stats.arrays import Array
from fourfold._stats.ranking import Ranking


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """Some or all of one score's thresholds, lowest first, with exact counts at each."""

    #: As numbers that print shortest; a rating's are its ranks.
    scores: list[float]
    #: Where each parts the two classes' distributions, along the score's axis.
    lines: Array
    #: A row each for tp, fp, fn and tn.
    cells: Array
    #: The place of the report's own cut-off.
    start: int
    #: The place of the threshold that each rule chooses among them all, unless it is out of reach.
    jumps: dict[str, int]
    #: Whether every distinct score is listed.
    complete: bool

    def values(self, metric: str, scales: Sequence[float] = (1, 1)) -> Array:
        """Return a metric at each threshold, with the positives and the negatives scaled so."""
        scaled = self.cells * np.tile(scales, 2)[:, None]
        return np.asarray(names.find(metric, names.OF_TABLES)(*scaled))


def thresholds_of(
    curve: Curve, cutoff: Cutoff, *, most: int, thinned_to: int, jump_rules: Sequence[str] = ()
) -> Thresholds:
    """List every distinct score or, beyond `most` of them, about `thinned_to` along the curve.

    The cut-off is always listed, even if no case has that score, and so is what each rule chooses.
    """
    ranking, wording, own = curve._ranking, curve.wording, cutoff.rank
    scale = histogram.scale_of(ranking, bool(wording.levels))
    every = spread = thinning.distinct(ranking, most)
    if spread is None:
        spread = thinning.landmarks(ranking, thinned_to, scale.grid(thinned_to // 10)).thresholds
    corners = {rule: _corner(ranking, rule) for rule in jump_rules}
    chosen = {
        rule: ranking.corners.thresholds[at] for rule, at in corners.items() if at is not None
    }
    stored = np.union1d(spread, np.array(list(chosen.values()), spread.dtype))
    found = ranking.steps(ranking.marks(ranking.strictest_first(stored))).cells()
    cells = np.array([ranking.strictest_first(counts) for counts in found], float)
    scores = [wording.number(wording.for_either_precision(x, ranking.higher)) for x in stored]
    jumps = {rule: int(stored.searchsorted(score)) for rule, score in chosen.items()}
    lines, start = stored.astype(float), sum(score < own for score in stored.tolist())
    if own not in stored[start : start + 1].tolist():
        scores.insert(start, own if wording.levels else cutoff.threshold)
        cells = np.insert(cells, start, cutoff.confusion.cells, axis=1)
        lines = np.insert(lines, start, own)
        jumps = {rule: at + 1 if at >= start else at for rule, at in jumps.items()}
    return Thresholds(
        scores=scores,
        lines=scale.cut(lines, ranking.higher),
        cells=cells,
        start=start,
        jumps=jumps,
        complete=every is not None,
    )


def _corner(ranking: Ranking, rule: str) -> int | None:
    criterion, steps = rules.parse(rule).criterion, ranking.corner_steps
    assert criterion is not None
    if criterion.bound is None:
        return int(criterion.optima(steps, whole=not ranking.weighted)[0])
    return thinning.meeting(criterion, steps)


def brief_condition(cutoff: Cutoff) -> str:
    """Write a cut-off of many digits as a number of four or more that calls the same cases."""
    ranking, wording = cutoff._search.ranking, cutoff._search.wording
    if not isinstance(cutoff.threshold, float) or wording.words(cutoff.rank):
        return cutoff.condition
    exact = Decimal(repr(cutoff.threshold))
    digits = len(exact.normalize().as_tuple().digits)
    if digits <= 6:
        return cutoff.condition
    loosening = ROUND_FLOOR if ranking.higher else ROUND_CEILING
    curve = Curve(ranking, wording)
    for kept in range(4, digits - 1):
        short = float(Context(kept, loosening).plus(exact))
        if curve.at(short).cells == cutoff.confusion.cells:
            return wording.condition(short, ranking.higher)
    return cutoff.condition
