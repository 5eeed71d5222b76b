"""Deliberately naive second implementations, in exact fractions, and the inputs to try them on."""

from fractions import Fraction
from statistics import variance

import numpy as np
from hypothesis import strategies as st

HALF = Fraction(1, 2)


@st.composite
def samples(draw, least=1, most=12, scores=1):
    """Draw labels with both classes, then columns of small whole scores, so that ties abound."""
    labels = [1] * draw(st.integers(least, most)) + [0] * draw(st.integers(least, most))
    labels = draw(st.permutations(labels))
    value = st.integers(0, draw(st.sampled_from([1, 4, 30])))
    return labels, *(
        draw(st.lists(value, min_size=len(labels), max_size=len(labels))) for _ in range(scores)
    )


def normal_sample(rows, share=0.4, shift=1.0, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < share
    return labels, rng.standard_normal(rows) + shift * labels


def classes(labels, values):
    return [[v for y, v in zip(labels, values, strict=True) if y == side] for side in (1, 0)]


def win(a, b):
    return Fraction(a > b) if a != b else HALF


def auc(labels, scores, weights=None):
    pos, neg = classes(labels, list(zip(scores, weights or [1] * len(labels), strict=True)))
    pairs = [(win(a, b), u * v) for a, u in pos for b, v in neg]
    return sum(won * weight for won, weight in pairs) / sum(weight for _, weight in pairs)


def table(labels, scores, threshold, weights=None):
    """Return tp, fp, fn and tn."""
    rows = list(zip(labels, scores, weights or [1] * len(labels), strict=True))
    cells = [(1, True), (0, True), (1, False), (0, False)]
    return tuple(sum(w for y, s, w in rows if (y, s >= threshold) == cell) for cell in cells)


def tables(labels, scores, weights=None):
    """Return the table at each distinct score, strictest first."""
    return {t: table(labels, scores, t, weights) for t in sorted(set(scores), reverse=True)}


def average_precision(labels, scores, weights=None):
    total, found = 0, 0
    for tp, fp, fn, _ in tables(labels, scores, weights).values():
        total, found = total + Fraction(tp - found, tp + fn) * Fraction(tp, tp + fp), tp
    return total


def roc_points(labels, scores, weights=None):
    found = tables(labels, scores, weights).values()
    return [(0, 0), *((Fraction(fp, fp + tn), Fraction(tp, tp + fn)) for tp, fp, fn, tn in found)]


def ks(labels, scores, weights=None):
    return max(abs(tpr - fpr) for fpr, tpr in roc_points(labels, scores, weights))


def break_even(labels, scores):
    """Flag as many cases as are positive; a tie at the edge is flagged in proportion."""
    room, found = sum(labels), Fraction(0)
    for score in sorted(set(scores), reverse=True):
        tied = [y for y, s in zip(labels, scores, strict=True) if s == score]
        taken = min(room, len(tied))
        room, found = room - taken, found + Fraction(taken * sum(tied), len(tied))
    return found / sum(labels)


def area_between(points, low, high):
    """Return the area under straight lines through (x, y) points, from x = low to high."""
    total = 0
    for i in range(len(points) - 1):
        (x0, y0), (x1, y1) = points[i], points[i + 1]
        left, right = max(x0, low), min(x1, high)
        if left < right:
            total += (right - left) * (y0 + (y1 - y0) * ((left + right) / 2 - x0) / (x1 - x0))
    return total


def placements(labels, scores):
    pos, neg = classes(labels, scores)
    return (
        [sum(win(a, b) for b in neg) / len(neg) for a in pos],
        [sum(win(a, b) for a in pos) / len(pos) for b in neg],
    )


def delong_variance(labels, scores, minus=None):
    """Return the variance of an AUC, or of its difference from that of other scores."""
    sides = placements(labels, scores)
    if minus is not None:
        others = placements(labels, minus)
        sides = [
            [a - b for a, b in zip(*pair, strict=True)] for pair in zip(sides, others, strict=True)
        ]
    return sum(variance(side) / len(side) for side in sides)


def _kappa(tp, fp, fn, tn):
    n = tp + fp + fn + tn
    chance = ((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)) / n**2
    return ((tp + tn) / n - chance) / (1 - chance)


def _mcc_squared(tp, fp, fn, tn):
    lead = tp * tn - fp * fn
    return lead * abs(lead) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


# What each rule makes largest, in the textbooks' own forms.
MERITS = {
    "youden": lambda tp, fp, fn, tn: tp / (tp + fn) + tn / (tn + fp) - 1,
    "balanced_accuracy": lambda tp, fp, fn, tn: (tp / (tp + fn) + tn / (tn + fp)) / 2,
    "accuracy": lambda tp, fp, fn, tn: -(fp + fn),
    "closest": lambda tp, fp, fn, tn: -((fn / (tp + fn)) ** 2) - (fp / (fp + tn)) ** 2,
    "f1": lambda tp, fp, fn, tn: tp and 2 / ((tp + fp) / tp + (tp + fn) / tp),
    "fbeta:beta=0.3": lambda tp, fp, fn, tn: (
        tp and 109 / (100 * (tp + fp) / tp + 9 * (tp + fn) / tp)
    ),
    "kappa": _kappa,
    "mcc": _mcc_squared,
    "cost:fn=0.3,fp=0.1": lambda tp, fp, fn, tn: -(3 * fn + fp),
}


def optima(found, merit):
    """Return the thresholds of the best tables, in the order given."""
    values = {}
    for threshold, cells in found.items():
        try:
            values[threshold] = merit(*map(Fraction, cells))
        except ZeroDivisionError:
            continue
    best = max(values.values(), default=None)
    return [threshold for threshold, value in values.items() if value == best]
