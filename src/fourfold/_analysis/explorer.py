"""The thresholds that a reader of the page can try, each with its counts and metrics worked out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fourfold._model import names, rules
from fourfold._model.curve import Curve
from fourfold._model.cutoff import Cutoff
from fourfold._stats import histogram, thinning
from fourfold._stats.arrays import Array
from fourfold._stats.ranking import Ranking

MOST_STOPS = 600  # A curve with more distinct scores keeps about this many.
OPTIMA = ("youden", "closest", "f1")
TARGETS = ("recall", "precision")
GOALS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1.0)


@dataclass(frozen=True, kw_only=True)
class Stops:
    """One score's stored thresholds, lowest first."""

    #: As numbers that print shortest; a rating's are its ranks.
    scores: list[float]
    #: Where each parts the two classes' distributions, along the score's axis.
    lines: Array
    #: A row each for tp, fp, fn and tn.
    cells: Array
    #: The stop of the report's own cut-off.
    start: int
    #: The stop that each rule chooses among all the thresholds, unless it is out of reach.
    jumps: dict[str, int]
    #: Whether every distinct score is a stop.
    complete: bool

    def values(self, metric: str, scales: Sequence[float] = (1, 1)) -> Array:
        """Return a metric at each stop, with the positives and the negatives scaled so."""
        return np.asarray(
            names.find(metric, names.OF_TABLES)(*self.cells * np.tile(scales, 2)[:, None])
        )


def target_rule(metric: str, goal: float) -> str:
    """Write a target as a cut-off rule.

    >>> target_rule("recall", 0.95)
    'recall>=0.95'
    """
    return f"{metric}>={goal:g}"


def stops_of(curve: Curve, cutoff: Cutoff) -> Stops:
    """Store a curve's thresholds: all of them if they are few, and always those that rules choose."""
    ranking = curve._ranking
    scale = histogram.scale_of(ranking, bool(curve._wording.levels))
    asked = (*OPTIMA, *(target_rule(metric, goal) for metric in TARGETS for goal in GOALS))
    corners = {rule: _corner(ranking, rule) for rule in asked}
    chosen = {
        rule: ranking.corners.thresholds[at] for rule, at in corners.items() if at is not None
    }
    spread = thinning.landmarks(ranking, MOST_STOPS, scale.grid(MOST_STOPS // 10)).thresholds
    stored = np.union1d(spread, list(chosen.values()))
    found = ranking.steps(ranking.marks(ranking.strictest_first(stored))).cells()
    cells = np.array([ranking.strictest_first(counts) for counts in found], float)
    wording, own = curve._wording, cutoff._search.score
    scores = [wording.number(wording.for_either_precision(x, ranking.higher)) for x in stored]
    start = sum(score < own for score in stored.tolist())
    extra = own not in stored[start : start + 1].tolist()
    if extra:  # It was fixed in advance, or chosen by a rule of its own.
        scores.insert(start, own if curve._wording.levels else cutoff.threshold)
        cells = np.insert(cells, start, cutoff.confusion.cells, axis=1)
    places = {rule: int(stored.searchsorted(score)) for rule, score in chosen.items()}
    return Stops(
        scores=scores,
        lines=scale.cut(np.insert(stored.astype(float), [start] * extra, own), ranking.higher),
        cells=cells,
        start=start,
        jumps={rule: at + (extra and at >= start) for rule, at in places.items()},
        complete=thinning.distinct(ranking, MOST_STOPS) is not None,
    )


def _corner(ranking: Ranking, rule: str) -> int | None:
    criterion, steps = rules.parse(rule).criterion, ranking.corner_steps
    assert criterion is not None
    if criterion.bound is None:
        return int(criterion.optima(steps, whole=not ranking.weighted)[0])
    return thinning.meeting(criterion, steps)
