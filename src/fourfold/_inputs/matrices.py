"""Many columns of scores from any container, as blocks that each have one type of number."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import rows
from fourfold._inputs.vectors import Vector, library, unreadable, vector
from fourfold._stats.arrays import Array


class Block(NamedTuple):
    """Some columns, one in each row of `values`, and their places in the table. NaN is missing."""

    places: Sequence[int]
    values: Array


class Matrix(NamedTuple):
    """The names of a table's columns, and those of them that are numbers or ordered categories."""

    names: Sequence[Any]
    blocks: list[Block]

    @property
    def others(self) -> list[Any]:
        """Return the names of the columns that are in no block."""
        is_other = np.ones(len(self.names), bool)
        for block in self.blocks:
            is_other[np.asarray(block.places)] = False
        return [self.names[place] for place in np.flatnonzero(is_other).tolist()]

    def first_lacking(self) -> tuple[Any, Array] | None:
        """Return the name of a column that has missing values, and mark its rows that do."""
        for places, values in self.blocks:
            if values.dtype.kind == "f" and np.isnan(values.min()):
                missing = np.isnan(values)
                column = int(missing.any(axis=1).argmax())
                return self.names[places[column]], missing[column]
        return None


def read_matrix(given: Any) -> Matrix:
    """Read a frame, columns by name, or an array with a row for each case."""
    if library(given) == "pandas" and given.ndim == 2:
        return _of_pandas(given)
    if library(given) == "polars" and hasattr(given, "columns"):
        return _of_polars(given.lazy().collect())
    if library(given) == "pyarrow" and hasattr(given, "column_names"):
        return Matrix(given.column_names, _one_by_one(enumerate(given.columns), given.column_names))
    if isinstance(given, Mapping):
        rows.align({str(name): column for name, column in given.items()}, "drop")
        return Matrix(list(given), _one_by_one(enumerate(given.values()), list(given)))
    try:
        table = np.asanyarray(given.toarray() if library(given) == "scipy" else given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise unreadable("scores", error) from None
    if table.ndim != 2:
        raise InputError("screening.shape", shape=str(table.shape))
    places = range(table.shape[1])
    if table.dtype.kind in "biuf" and not np.ma.is_masked(table):
        return Matrix(places, [Block(places, np.asarray(table).T)])
    return Matrix(places, _one_by_one(enumerate(np.ma.asarray(table).T), places))


def row_numbers(given: Any, count: int) -> Any:
    """Number a table's rows, under its pandas index if it has one, so that labels are held against that."""
    for part in given.values() if isinstance(given, Mapping) else [given]:
        if library(part) == "pandas" and hasattr(part, "iloc"):
            return import_module("pandas").Series(np.arange(count), part.index)
    return np.arange(count)


def _by_type(types: Iterable[Any]) -> dict[Any, list[int]]:
    places = defaultdict(list)
    for place, kind in enumerate(types):
        places[kind].append(place)
    return places


def _of_pandas(frame: Any) -> Matrix:
    names = frame.columns.tolist()
    blocks = []
    for kind, places in _by_type(frame.dtypes.tolist()).items():
        if isinstance(kind, np.dtype) and kind.kind in "biuf":
            alike = frame if len(places) == len(names) else frame.iloc[:, places]
            blocks.append(Block(places, alike.to_numpy().T))
        else:
            blocks += _one_by_one(((place, frame.iloc[:, place]) for place in places), names)
    return Matrix(names, blocks)


def _of_polars(frame: Any) -> Matrix:
    names = frame.columns
    columns = frame.get_columns()
    blocks = []
    kinds = ((column.dtype, column.has_nulls()) for column in columns)
    for (kind, has_nulls), places in _by_type(kinds).items():
        if kind.is_float() or (kind.is_integer() and not has_nulls):
            alike = type(frame)([columns[place] for place in places])
            blocks.append(Block(places, alike.to_numpy().T))
        else:
            blocks += _one_by_one(((place, columns[place]) for place in places), names)
    return Matrix(names, blocks)


def _one_by_one(columns: Iterable[tuple[int, Any]], names: Sequence[Any]) -> list[Block]:
    """Read each column by itself, and leave out those that are not numbers."""
    places, read = [], []
    for place, column in columns:
        try:
            read.append(with_nan(vector(column, str(names[place]))))
        except InputError as error:
            if error.text.key != "inputs.not_numbers":
                raise
        else:
            places.append(place)
    return [
        Block([places[i] for i in alike], np.array([read[i] for i in alike]))
        for alike in _by_type(values.dtype for values in read).values()
    ]


def with_nan(column: Vector) -> Array:
    """Return numbers that rank as a column's do, with NaN where it has none."""
    if column.missing is None:
        return rows.scores_of(column, "scores")[0]
    present, _ = rows.scores_of(column.keep(~column.missing), "scores")
    if present.dtype.kind != "f":  # A float might round a whole number, but never its rank.
        present = np.sort(present).searchsorted(present)
    values = np.full(column.values.size, np.nan)
    values[~column.missing] = present
    return values
