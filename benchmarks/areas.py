"""AUC and average precision from arrays, input checks included."""

import tracemalloc

import numpy as np
import scors
from sklearn import metrics

import fourfold as ff
from benchmarks.timing import Row, best, race, sample, size

TARGETS = {1000: 0.5, 100_000: 2, 10_000_000: 6}


def kinds(rows):
    labels, scores = sample(rows)
    rare, of_rare = sample(rows, 0.01)
    return {
        "balanced float64": (labels, scores),
        "1% positives, float32": (rare, of_rare.astype(np.float32)),
        "heavily tied": (labels, scores.round(1)),
    }


def _against_scors(name, labels, scores, target):
    auc, scors_auc, ap, scors_ap, sort = best(
        lambda: ff.roc(labels, scores).auc,
        lambda: scors.roc_auc(labels, scores),
        lambda: ff.roc(labels, scores).average_precision,
        lambda: scors.average_precision(labels, scores),
        lambda: np.sort(scores),
    )
    yield Row(f"AUC, {name}", auc, "scors", scors_auc, at_least=target)
    yield Row(f"AP, {name}", ap, "scors", scors_ap, at_least=target)
    if labels.size == max(TARGETS):
        yield Row(f"AUC, {name}", auc, "one `np.sort`", sort)


def rows(folder):
    for count, target in TARGETS.items():
        for kind, given in kinds(count).items():
            floor = 1.5 if (count, kind) == (100_000, "balanced float64") else target
            yield from _against_scors(f"{size(count)}, {kind}", *given, floor)
    labels, scores = sample(10_000_000)
    weights = np.random.default_rng(1).uniform(0.5, 2, labels.size)
    yield race(
        "AUC, 10M, balanced float64",
        lambda: ff.roc(labels, scores).auc,
        "scikit-learn",
        lambda: metrics.roc_auc_score(labels, scores),
    )
    yield race(
        "AUC, 10M, weighted",
        lambda: ff.roc(labels, scores, weights=weights).auc,
        "scors",
        lambda: scors.roc_auc(labels, scores, weights=weights),
        at_least=2,
    )
    tracemalloc.start()
    curve = ff.roc(labels, scores)
    assert curve.auc > curve.average_precision > 0.5
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(
        "Extra memory a row, 10M", peak / labels.size, "the limit", 24, at_most=1, unit="bytes"
    )
