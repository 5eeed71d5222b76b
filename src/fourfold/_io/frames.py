"""Data frames: pandas, Polars, Arrow, or a mapping from names to columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from fourfold._errors import InputError
from fourfold._inputs.rows import align
from fourfold._inputs.vectors import Vector, library, vector
from fourfold._io.reader import CellBatch, Origin, TableReader, find_header
from fourfold._text import Text

IN_MEMORY = Origin(name=Text("tables.frame"), place="tables.at_index")


class Frame(TableReader):
    """Only the named columns are touched."""

    def __init__(self, data: Any, names: Sequence[str]) -> None:
        self.origin = IN_MEMORY
        if isinstance(data, pl.LazyFrame):
            header = data.collect_schema().names()
        elif isinstance(data, Mapping) or hasattr(data, "columns"):
            header = list(
                data if isinstance(data, Mapping) else getattr(data, "column_names", data.columns)
            )
        else:
            raise InputError("tables.not_a_table", kind=type(data).__name__)
        _, places = find_header([header], names, self.origin)
        if isinstance(data, pl.LazyFrame | pl.DataFrame):
            self.cells = (
                data.lazy()
                .select(pl.nth(i).alias(n) for n, i in zip(names, places, strict=True))
                .collect()
            )
            return
        columns = {name: data[header[place]] for name, place in zip(names, places, strict=True)}
        if isinstance(data, Mapping):
            align(columns, "drop")  # Checks the lengths and indexes.
        self.cells = pl.DataFrame(
            {name: series_of(column, name) for name, column in columns.items()}
        )

    def batches(self) -> Iterator[CellBatch]:
        """Hand the frame over in one piece."""
        yield CellBatch(self.cells, 0)


def series_of(column: Any, name: str) -> pl.Series:
    """Turn any column into a Polars one, without needing PyArrow."""
    if library(column) == "polars":
        return pl.Series(column)
    found = vector(column, name)
    series = pl.Series(_plain(found.values)) if found.levels is None else _decoded(found)
    return (
        series
        if found.missing is None
        else pl.select(pl.when(~pl.Series(found.missing)).then(series)).to_series()
    )


def _plain(values: Any) -> Any:
    return values.astype(str) if values.dtype.kind in "MmSc" else values


def _decoded(found: Vector) -> pl.Series:
    """Write levels as text. An ordered column stays ordered; any other is coded, which is quicker to read."""
    words = [str(level) for level in found.levels or [""]]
    kind = (
        pl.Enum(list(dict.fromkeys(words)))
        if found.ordered
        else pl.Categorical
        if len(words) < 10_000
        else pl.String
    )
    return pl.Series(words, dtype=kind).gather(np.maximum(found.values, 0))
