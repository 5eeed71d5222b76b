"""Reading a table into checked columns."""

import pandas as pd
import polars as pl

from benchmarks.tables import saved
from benchmarks.timing import race
from fourfold._dataset.loading import load
from fourfold._report.options import Options
from fourfold._report.parsing import parse

CODES, WORDS = (
    parse(Options(label="y", scores="s")),
    parse(Options(label="state", positive="ill", scores="s")),
)


def _load(path, options):
    return load(path, options.roles, options.file, options.memory, None)


def _csv(path, kind, options):
    return race(
        f"CSV, 10M, labels {kind}",
        lambda: _load(path, options),
        "a typed Polars read",
        lambda: pl.read_csv(path, columns=list(options.roles.file_columns)),
        at_most=2.5,
    )


def rows(folder):
    yield _csv(saved(folder, 10_000_000, "csv"), "0 and 1", CODES)
    yield _csv(saved(folder, 10_000_000, "csv"), "in words", WORDS)
    book = saved(folder, 100_000, "xlsx")
    yield race(
        "Workbook, 100k",
        lambda: _load(book, WORDS),
        "`pandas.read_excel`",
        lambda: pd.read_excel(book, usecols=["state", "s"]),
        at_least=3,
    )
