"""Validated cut-offs, and the AUC within groups."""

import numpy as np
import polars as pl

import fourfold as ff
from benchmarks.in_r import seconds_in_r
from benchmarks.timing import Row, best, race, sample, size

CUTPOINTR = 'cutpointr(d, s, y, pos_class = 1, direction = ">=", metric = youden, boot_runs = 1000, silent = TRUE)'


def rank_query(frame):
    positives, rows = pl.col("y").sum().cast(pl.Float64), pl.len()
    won = pl.col("s").rank().filter("y").sum() - positives * (positives + 1) / 2
    groups = (
        frame.group_by("g").agg(auc=won / (positives * (rows - positives)), rows=rows).drop_nans()
    )
    return (groups["auc"] * groups["rows"]).sum() / groups["rows"].sum()


def _grouped(count, groups):
    labels, scores = sample(count, 0.2)
    users = np.random.default_rng(1).integers(0, groups, count)
    frame = pl.DataFrame({"y": labels, "s": scores, "g": users})
    assert abs(ff.grouped_auc(labels, scores, users).value - rank_query(frame)) < 1e-9
    job = f"`grouped_auc`, {size(count)} in {size(groups)} groups"
    return race(
        job,
        lambda: ff.grouped_auc(labels, scores, users),
        "a Polars rank query",
        lambda: rank_query(frame),
        at_most=2,
    )


def rows(folder):
    labels, scores = sample(1000)
    (ours,) = best(lambda: ff.roc(labels, scores).cutoff().validate())
    if seconds := seconds_in_r("cutpointr", CUTPOINTR, folder, y=labels.astype(int), s=scores):
        yield Row("Validation with 1,000 resamples, 1k", ours, "cutpointr", seconds, at_least=20)
    labels, scores = sample(10_000_000)
    cutoff, frame = ff.roc(labels, scores).cutoff(), pl.DataFrame({"y": labels, "s": scores})
    validation, whole = best(cutoff.validate, lambda: ff.evaluate(frame, label="y", scores="s"))
    yield Row(
        "Validation, 10M", validation, "the rest of `evaluate`", whole - validation, at_most=0.25
    )
    yield _grouped(2_000_000, 25_000)
    yield _grouped(20_000_000, 250_000)
