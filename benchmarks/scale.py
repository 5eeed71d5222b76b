"""Batches, large files and Spark."""

import os
import shutil
import sys
from importlib.util import find_spec

import polars as pl

import fourfold as ff
from benchmarks.timing import COMMAND, Row, best, race, sample, time_and_memory

PART = 10_000_000


def _parts(folder, count):
    (folder := folder / f"parts-{count}").mkdir()
    for seed in range(count):
        labels, scores = sample(PART, 0.3, seed)
        pl.DataFrame({"y": labels, "s": scores}).write_parquet(folder / f"part-{seed}.parquet")
    return folder


def _report(path, *options):
    """Return the seconds and the peak gigabytes of a whole report."""
    return time_and_memory(COMMAND, "report", path, "--label", "y", "--score", "s", *options)


def _batches():
    labels, scores = sample(PART)
    batches = list(zip(labels.reshape(-1, 1000), scores.reshape(-1, 1000), strict=True))

    def accumulate():
        total = ff.Accumulator()
        for batch in batches:
            total.update(*batch)
        return total.curve().auc

    return race(
        "`Accumulator`, 10,000 batches of 1k",
        accumulate,
        "`ff.roc` on the whole",
        lambda: ff.roc(labels, scores).auc,
        at_most=3,
    )


def _spark(folder):
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    from pyspark.ml.evaluation import BinaryClassificationEvaluator
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.memory": "8g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    frame = (
        spark.read.parquet(str(_parts(folder, 1)))
        .selectExpr("double(y) as y", "s")
        .repartition(4)
        .cache()
    )
    frame.count()
    evaluator = BinaryClassificationEvaluator(rawPredictionCol="s", labelCol="y")
    jobs = (lambda: ff.evaluate(frame, label="y", scores="s")), (lambda: evaluator.evaluate(frame))
    for job, target in (("a session's first report", None), ("the same again", 8)):
        ours, theirs = best(*jobs, seconds=0)
        yield Row(
            f"Spark, 10M: {job}", ours, "MLlib's evaluator, AUC only", theirs, at_least=target
        )
    spark.stop()


def rows(folder):
    yield _batches()
    small, large = _parts(folder, 2), _parts(folder, 20)
    (exact, _), (in_passes, _), (seconds, peak) = (
        _report(small),
        _report(small, "--memory", "0.1"),
        _report(large),
    )
    yield Row("Parquet, 20M, in passes", in_passes, "the same in memory", exact)
    yield Row(
        "Parquet, 200M, in passes", seconds, "ten times 20M in passes", 10 * in_passes, at_most=1.2
    )
    yield Row("Its peak memory", peak, "the limit", 1.5, at_most=1, unit="GB")
    if find_spec("pyspark") and shutil.which("java"):
        yield from _spark(folder)
