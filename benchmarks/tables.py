"""The files that several topics read. Each is written once a run."""

import numpy as np
import polars as pl

from benchmarks.timing import sample


def frame(rows, seed=0):
    labels, scores = sample(rows, 0.3, seed)
    return pl.DataFrame({
        "id": np.arange(rows),
        "y": labels.astype(np.int8),
        "state": pl.Series(["well", "ill"]).gather(labels.astype(np.int8)),
        "s": scores,
        "age": (50 + 10 * sample(rows, 0, seed + 1)[1]).round(1),
    })  # fmt: skip


def saved(folder, rows, suffix):
    path = folder / f"table-{rows}.{suffix}"
    if not path.exists():
        getattr(frame(rows), "write_excel" if suffix == "xlsx" else f"write_{suffix}")(path)
    return path
