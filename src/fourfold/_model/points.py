"""The finished numbers that figures are drawn from: few enough to draw, and right to a pixel."""

from typing import NamedTuple

import numpy as np

from fourfold._model import probability
from fourfold._model.curve import Curve
from fourfold._model.estimate import Settings
from fourfold._stats import areas, histogram, thinning
from fourfold._stats.arrays import Array
from fourfold._stats.histogram import Scale
from fourfold._stats.metrics import METRICS

Line = tuple[Array, Array]

_DETAIL = round(1 / thinning.TOLERANCE)


class Band(NamedTuple):
    """The pointwise confidence band of a ROC curve."""

    fpr: Array
    low: Array
    high: Array
    level: float


def roc(curve: Curve) -> Line:
    """Return the false and the true positive rates, from (0, 0)."""
    return areas.roc_points(thinning.for_roc(curve._ranking.corner_steps))


def roc_band(curve: Curve, settings: Settings) -> Band:
    """Resample the curve, at rates that lie closer together where a good curve is steep."""
    fpr = np.linspace(0, 1, 101) ** 2
    _, low, high = curve._intervals.band(fpr, "smoothed-bootstrap", settings)
    return Band(fpr, low, high, settings.level)


def precision_recall(curve: Curve) -> Line:
    """Return steps: each precision holds back to the recall before it, as average precision has it."""
    cells = thinning.for_precision(curve._ranking.corner_steps).cells()
    recall, precision = METRICS["sensitivity"](*cells), METRICS["ppv"](*cells)
    return np.append(0, recall.repeat(2)[:-1]), precision.repeat(2)


def gains(curve: Curve) -> Line:
    """Return the share of all cases flagged, and the share of positives found."""
    return thinning.gains_points(curve._ranking.corner_steps)


def lift(curve: Curve) -> Line:
    """Return the share of all cases flagged, and the cumulative lift."""
    return thinning.lift_points(curve._ranking.corner_steps)


def scale_of(curve: Curve) -> Scale:
    """Return the axis along which the scores are set out."""
    return histogram.scale_of(curve._ranking, bool(curve.wording.levels))


def class_shares(curve: Curve, scale: Scale) -> Line:
    """Return the share of the positives, and of the negatives, in each bar of a scale."""
    return histogram.shares(curve._ranking, scale)


def along(curve: Curve, scale: Scale) -> tuple[Array, tuple[Array, ...]]:
    """Return the places of thresholds on a scale, and the four counts at each."""
    ranking = curve._ranking
    marks = thinning.landmarks(ranking, _DETAIL, scale.grid(_DETAIL))
    return np.asarray(scale.place(marks.thresholds)), ranking.steps(marks).cells()


def net_benefit(curve: Curve, risks: object, prevalence: float | None) -> dict[str, list[float]]:
    """Return the columns of the decision curve."""
    probability.require_probabilities(curve._ranking, curve.wording)
    return probability.benefit_columns(curve._ranking, curve.wording, risks, prevalence)
