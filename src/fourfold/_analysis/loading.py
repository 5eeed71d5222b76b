"""Which way a table is read: into memory, in passes over a large file, or on Spark."""

import os
from functools import cache
from typing import Any

from fourfold._dataset.dataset import Dataset
from fourfold._dataset.in_memory import read
from fourfold._errors import InputError
from fourfold._inputs.vectors import library
from fourfold._io.formats import open_source
from fourfold._options import Options
from fourfold._text import Text

# About what a report holds in memory, in bytes: for each row, and for each of its scores.
_PER_ROW, _PER_SCORE = 16, 36


def load(data: Any, options: Options, sheet_option: str = "sheet") -> Dataset:
    """Read a table. A file whose scores would not fit in `options.memory` is counted in passes."""
    _refuse_after_fork()
    if library(data) == "pyspark":
        from fourfold._dataset.counted import CountedDataset
        from fourfold._dataset.spark import SparkPasses

        options.refuse([sheet_option], Text("options.why_no_sheets"))
        options.refuse(["memory"], Text("options.why_no_passes"))
        return CountedDataset(SparkPasses(data, options.columns), options)
    source = open_source(data, options)
    if source.origin.sheet is None:
        options.refuse([sheet_option], Text("options.why_no_sheets"))
    if not source.can_stream and options.choose_on is None:
        options.refuse(["memory"], Text("options.why_no_passes"))
    needed = source.expected_rows() * (_PER_ROW + _PER_SCORE * len(options.scores))
    if not options.scores or needed <= options.memory * 2**30:
        return read(source, options)
    from fourfold._dataset.counted import CountedDataset
    from fourfold._dataset.passes import FilePasses

    return CountedDataset(FilePasses(source), options)


@cache
def _first_reader() -> int:
    """Return the process that first read a table. A forked child inherits the answer."""
    return os.getpid()


def _refuse_after_fork() -> None:
    """Polars' threads do not survive a fork, and a child would wait for them for ever."""
    if _first_reader() != os.getpid():
        raise InputError("report.forked")
