"""Timing two ways to do a job in the same run, and writing the result as a row."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

COMMAND = str(Path(sys.executable).with_name("fourfold"))
Job = Callable[[], object]


class Row(NamedTuple):
    """One measurement. `at_least` and `at_most` are targets for the peer's time over ours, and ours over its."""

    job: str
    ours: float
    peer_name: str
    peer: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "s"

    def __str__(self) -> str:
        slower = self.at_most is not None
        ratio = self.ours / self.peer if slower else self.peer / self.ours
        target = ""
        if slower or self.at_least is not None:
            met = ratio <= self.at_most if slower else ratio >= self.at_least
            target = f"{'≤' if slower else '≥'} {self.at_most or self.at_least:g}{'' if met else ' **missed**'}"
        figure = f"{ratio:.3g}" if ratio < 1000 else f"{ratio:,.0f}"
        cells = [self.job, self._write(self.ours), self.peer_name, self._write(self.peer)]
        return "| " + " | ".join([*cells, figure + (" of it" if slower else "x"), target]) + " |"

    def _write(self, value: float) -> str:
        if self.unit != "s":
            return f"{value:.3g} {self.unit}"
        return f"{value:.3g} s" if value >= 1 else f"{value * 1e3:.3g} ms"


HEADER = "| Job | fourfold | Beside | It | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |"


def best(*jobs: Job, seconds: float = 1.0) -> list[float]:
    """Return each job's shortest time. They take turns, so that a slow spell of the machine hits all."""
    times = [[] for _ in jobs]

    def wanted(spent: list[float]) -> bool:
        return not spent or sum(spent) < seconds or (len(spent) < 3 and sum(spent) < 4 * seconds)

    while any(map(wanted, times)):
        for job, spent in zip(jobs, times, strict=True):
            turn = time.perf_counter()
            while wanted(spent):
                start = time.perf_counter()
                job()
                spent.append(time.perf_counter() - start)
                if time.perf_counter() - turn > seconds / 10:
                    break
    return [min(spent) for spent in times]


def race(job: str, ours: Job, peer_name: str, peer: Job, **target: float) -> Row:
    """Time our way and a peer's."""
    mine, theirs = best(ours, peer)
    return Row(job, mine, peer_name, theirs, **target)


def process(*command: object) -> Job:
    """Return a job that runs a whole program, start-up included."""
    return lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)


def python(code: str) -> Job:
    """Return a job that runs a Python script."""
    return process(sys.executable, "-c", code)


# A child's peak counts its parent's memory at the fork, so a small process does the measuring.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def time_and_memory(*command: object) -> tuple[float, float]:
    """Run a program, and return its seconds and its peak gigabytes."""
    start = time.perf_counter()
    done = process(sys.executable, "-c", _MEASURE, *command)()
    return time.perf_counter() - start, int(done.stdout.split()[-1]) * 1024 / 1e9


def sample(rows: int, share: float = 0.5, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return labels with this share of positives, and distinct float64 scores with an AUC of 0.76."""
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < share
    return labels, rng.standard_normal(rows) + labels


def size(rows: int) -> str:
    """Write 1000 as 1k and ten million as 10M."""
    return f"{rows / 1e6:g}M" if rows >= 1e6 else f"{rows / 1e3:g}k" if rows >= 1e3 else str(rows)
