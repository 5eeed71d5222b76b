"""A score's counts and metrics threshold by threshold, in a table whose length is bounded."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import NamedTuple

import numpy as np

from fourfold._analysis.decisions import PREDICTIVE
from fourfold._analysis.results import Columns, Decision, Result
from fourfold._model.confusion import CELLS
from fourfold._model.curve import Curve
from fourfold._stats import bands
from fourfold._stats.arrays import Array, opens_run
from fourfold._stats.metrics import METRICS
from fourfold._stats.ranking import Ranking

ALONG = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1", "youden", "flagged")
# A thinned table has about this many rows, and a chart of it is right to a fraction of a percent.
THINNED = 1000


class Thresholds(NamedTuple):
    """Columns `threshold`, the four counts and `ALONG`, strictest first."""

    columns: Columns
    chosen: int  # The row of the cut-off.
    complete: bool  # Whether every distinct score has a row.


def threshold_table(curve: Curve, decision: Decision, most: int) -> Thresholds:
    """List every distinct score or, beyond `most` of them, some evenly spread along the curve.

    The cut-off always has a row, even if no case has that score. PPV and NPV are at the decision's
    prevalence.
    """
    ranking, wording, cutoff = curve._ranking, curve._wording, decision.cutoff
    assert cutoff is not None
    scores, complete = _scores(ranking, most)
    score = cutoff._search.score
    stricter: list[np.generic] = []
    looser: list[np.generic] = []
    for listed in scores:
        if listed.item() != score:
            (stricter if (listed.item() > score) == ranking.higher else looser).append(listed)
    before, after = (
        ranking.steps(ranking.marks(np.array(part, scores.dtype))).cells()
        for part in (stricter, looser)
    )
    tp, fp, fn, tn = cells = [
        np.hstack(parts) for parts in zip(before, decision.confusion.cells, after, strict=True)
    ]
    pos, neg = decision.class_scales
    restated = tp * pos, fp * neg, fn * pos, tn * neg
    shown = [
        wording.words(x) or wording.number(wording.for_either_precision(x, ranking.higher))
        for x in (*stricter, *looser)
    ]
    shown.insert(len(stricter), wording.words(score) or cutoff.threshold)
    columns = {
        "threshold": shown,
        **{name: counts.tolist() for name, counts in zip(CELLS, cells, strict=True)},
        **{
            name: METRICS[name](*(restated if name in PREDICTIVE else cells)).tolist()
            for name in ALONG
        },
    }
    return Thresholds(columns, len(stricter), complete)


def brief_condition(result: Result) -> str:
    """Write a cut-off of many digits as a number of four or more that calls the same cases.

    It stays as it is if it was typed in, or if the scores next to it are unknown.
    """
    curve, cutoff = result.curve, result.decision.cutoff
    if curve is None or cutoff is None:
        return "" if cutoff is None else cutoff.condition
    is_number = isinstance(cutoff.threshold, float) and not curve._wording.words(
        cutoff._search.score
    )
    if not is_number or result.decision.chosen_on == "fixed" or curve._coarse:
        return cutoff.condition
    exact = Decimal(repr(cutoff.threshold))
    loosening = ROUND_FLOOR if result.direction == "higher" else ROUND_CEILING
    digits = len(exact.normalize().as_tuple().digits)
    tries = (
        float(Context(kept, loosening).plus(exact)) for kept in range(4, digits - 1) if digits > 6
    )
    short = next(
        (x for x in tries if curve.at(x).cells == cutoff.confusion.cells), cutoff.threshold
    )
    return curve._wording.condition(short, curve._ranking.higher)


def roc_line(curve: Curve, most: int) -> tuple[list[float], list[float]]:
    """Return the false and true positive rates from (0, 0), without the points inside a flat or upright run."""
    ranking = curve._ranking
    cells = ranking.steps(ranking.marks(_scores(ranking, most)[0])).cells()
    fpr, tpr = (np.append(0.0, METRICS[name](*cells)) for name in ("fpr", "sensitivity"))
    inside = (fpr[:-2] == fpr[2:]) | (tpr[:-2] == tpr[2:])
    kept = ~np.pad(inside, 1)
    return fpr[kept].tolist(), tpr[kept].tolist()


def _scores(ranking: Ranking, most: int) -> tuple[Array, bool]:
    """Return distinct scores, strictest first, and whether they are all that there are."""
    if all(np.count_nonzero(opens_run(t.scores)) <= most for t in (ranking.pos, ranking.neg)):
        every = ranking.every_score().thresholds
        if every.size <= most:
            return every, True
    # Equal shares of all cases would pass over rare positives, so half go by shares of those.
    half, steps = min(most, THINNED) // 2, ranking.corner_steps
    reached = np.linspace(0, steps.tp[-1], half - 1).astype(steps.tp.dtype)
    of_positives = ranking.corners.thresholds[steps.tp.searchsorted(reached)]
    return ranking.strictest_first(
        np.union1d(of_positives, bands.equal_shares(ranking, half))
    ), False
