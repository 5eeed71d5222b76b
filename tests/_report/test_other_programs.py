"""Results travel between processes, and a worker never hangs."""

import os
import pickle
import subprocess
import sys

import pytest
from report_kinds import KINDS, patients, report

import fourfold as ff


@pytest.mark.parametrize("kind", KINDS)
def test_every_report_can_be_pickled(kind):
    copy = pickle.loads(pickle.dumps(report(kind)))
    assert (copy.to_dict(), str(copy)) == (report(kind).to_dict(), str(report(kind)))


@pytest.mark.parametrize("rule", ["closest", "cost:fn=3,fp=1", "fbeta:beta=2", "recall>=0.8"])
def test_a_pickled_cutoff_keeps_its_rule(rule):
    cutoff = ff.roc(*patients()["ill", "a"]).cutoff(rule)
    validation = pickle.loads(pickle.dumps(cutoff)).validate()
    assert pickle.loads(pickle.dumps(validation)).youden == cutoff.validate().youden


FORKED = """
import multiprocessing, fourfold as ff
def job():
    return ff.evaluate({"y": [1, 0, 1], "s": [3, 2, 1]}, label="y", scores="s").curves["s"].auc
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply_async(job).get(60))
    job()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_worker_answers_until_its_parent_has_and_then_names_spawn():
    done = subprocess.run([sys.executable, "-c", FORKED], capture_output=True, text=True)
    assert (done.stdout, "with spawn" in done.stderr) == ("0.5\n", True)
