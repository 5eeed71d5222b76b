"""Intervals and comparisons."""

import MLstatkit
import numpy as np
import rapidstats

import fourfold as ff
from benchmarks.in_r import seconds_in_r
from benchmarks.timing import Row, race, sample


def _bootstrap(share):
    labels, scores = sample(100_000, share)
    return race(
        f"1,000 resamples of the AUC, 100k, {share:.0%} positives",
        lambda: ff.roc(labels, scores).interval("auc", "bootstrap", resamples=1000),
        "rapidstats",
        lambda: rapidstats.Bootstrap(iterations=1000, seed=0).roc_auc(labels, scores),
        at_least=20,
    )


def _clusters():
    labels, scores = sample(2_000_000, 0.3)
    who = np.random.default_rng(2).integers(0, 100_000, labels.size)
    table = {"y": labels, "s": scores, "id": who}
    yield race(
        "AUC with its interval, 2M rows in 100k clusters",
        lambda: ff.roc(labels, scores, cluster=who).interval("auc"),
        "the same without clusters",
        lambda: ff.roc(labels, scores).interval("auc"),
        at_most=6,
    )
    yield race(
        "The printed report of those",
        lambda: str(ff.evaluate(table, label="y", scores="s", cluster="id")),
        "the same without clusters",
        lambda: str(ff.evaluate(table, label="y", scores="s")),
        at_most=10,
    )


def rows(folder):
    yield from _clusters()
    yield from map(_bootstrap, (0.5, 0.05))
    labels, a = sample(1_000_000, 0.3)
    b, y = a + sample(1_000_000, 0, seed=1)[1], labels.astype(int)
    paired = race(
        "Paired DeLong, 1M",
        lambda: ff.compare(y, a, b),
        "MLstatkit",
        lambda: MLstatkit.Delong_test(y, a, b),
        at_least=15,
    )
    yield paired
    curves = (f'roc(d$y, d${name}, levels = 0:1, direction = "<")' for name in "ab")
    if seconds := seconds_in_r("pROC", f"roc.test({', '.join(curves)})", folder, y=y, a=a, b=b):
        yield Row(paired.job, paired.ours, "pROC", seconds)
