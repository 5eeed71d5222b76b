"""Labels as scikit-learn takes them: whole numbers or strings, or a 0/1 column for each label."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs.strings import code_strings
from fourfold._inputs.vectors import Vector, as_whole, encode
from fourfold._stats.arrays import Array
from fourfold.metrics._arguments import column_or_table, numbers

# Whole numbers from 0 up to this serve as their own codes.
_MOST_DIRECT = 1 << 13
_SMALL_SPARSE = 1 << 17


class CodedLabels(NamedTuple):
    """Each row's code, and the label of each code. Some may be unused, and they are in no order."""

    codes: Array
    levels: Sequence[Any]

    def present(self) -> list[int]:
        """Return the codes that occur, in the order of their labels."""
        if len(self.levels) == 2:
            ones = np.count_nonzero(self.codes)
            occurs = {0: ones < self.codes.size, 1: ones > 0}
            return in_order([code for code in occurs if occurs[code]], self.levels)
        found = np.bincount(self.codes.astype(np.intp, copy=False)).nonzero()[0]
        return in_order(found.tolist(), self.levels)

    def rows_of(self, present: Sequence[int], label: Any) -> Array:
        """Mark the rows that have this label, if any do."""
        code = next((code for code in present if self.levels[code] == label), None)
        return np.zeros(self.codes.size, bool) if code is None else np.asarray(self.codes == code)

    def places(self, present: Sequence[int], labels: Sequence[Any]) -> Array:
        """Return the place of each row's label among these."""
        place = {label: i for i, label in enumerate(labels)}
        table = np.zeros(len(self.levels), int)
        table[present] = [place[self.levels[code]] for code in present]
        return table.take(self.codes)

    def score_columns(self, present: Sequence[int], columns: int, labels: Any) -> Array:
        """Return the column of each row's class, in a table that has one for each sorted label."""
        found = [self.levels[code] for code in present]
        labels = found if labels is None else chosen(labels, found)
        if labels != sorted(set(labels)) or not set(labels).issuperset(found):
            raise InputError("compat.score_labels", found=found)
        if columns != len(labels):
            raise InputError("compat.score_columns", columns=columns, count=len(labels))
        return self.places(present, labels)


def in_order(codes: list[int], levels: Sequence[Any]) -> list[int]:
    """Sort codes by their labels, which must be all strings or all whole numbers."""
    if isinstance(levels, range):
        return codes
    labels = [levels[code] for code in codes]
    if not set(map(type, labels)) <= {str}:
        for label in labels:
            if isinstance(label, str) != isinstance(labels[0], str):
                raise InputError("compat.mixed", a=repr(labels[0]), b=repr(label))
            if not isinstance(label, str) and not (isinstance(label, Real) and label % 1 == 0):
                raise InputError("compat.not_label", example=label)
    return sorted(codes, key=levels.__getitem__)


def coded(column: Vector, name: str) -> CodedLabels:
    """Code a column of labels, in as few passes as its type allows."""
    values = column.values
    kind = column.values.dtype.kind
    if column.levels is not None:
        return CodedLabels(values, column.levels)
    if kind == "b":
        return CodedLabels(values.view(np.uint8), (False, True))
    if kind == "U":
        return CodedLabels(*code_strings(values))
    if kind not in "iuf":
        raise InputError("compat.not_label", example=values[0])
    if kind == "f":
        if (whole := as_whole(values)) is None:
            raise InputError("compat.fractions", name=name)
        codes, levels = coded(Vector(whole), name)
        return CodedLabels(codes, list(map(float, levels)))
    ceiling = int(np.bitwise_or.reduce(values))  # One pass bounds both ends.
    if 0 <= ceiling < _MOST_DIRECT:
        return CodedLabels(values, range(ceiling + 1))
    return CodedLabels(*encode(column))


def indicators(table: Any, name: str) -> Any:
    """Return a 0/1 table as booleans; a large sparse one stays sparse."""
    if not isinstance(table, np.ndarray):
        if table.shape[0] * table.shape[1] <= _SMALL_SPARSE:
            return indicators(table.toarray(), name)
        table = table.tocsr()
        marks = indicators(table.data, name)
        return type(table)((marks, table.indices, table.indptr), table.shape)
    values = numbers(table, name)
    if values.dtype.kind == "b":
        return values
    ones = values == 1
    if np.count_nonzero(ones) != np.count_nonzero(values):
        raise InputError("compat.indicators", name=name)
    return ones


def read(given: Any, name: str) -> Any:
    """Return a column of labels as a `Vector`, or a table of indicators."""
    found = column_or_table(given, name)
    return found if isinstance(found, Vector) else indicators(found, name)


def single(y_true: Any) -> CodedLabels:
    """Code `y_true` for a metric that takes one label for each case."""
    found = read(y_true, "y_true")
    if not isinstance(found, Vector):
        raise InputError("compat.multilabel", name="y_true")
    if not found.values.size:
        raise InputError("compat.empty", name="y_true")
    return coded(found, "y_true")


def rows_of(found: Any) -> int:
    """Return the length of what `read` gave."""
    return int(found.values.size if isinstance(found, Vector) else found.shape[0])


def chosen(labels: Any, found: Sequence[Any]) -> list[Any]:
    """Return the option `labels`, which must be of the same kind as the labels found."""
    column = column_or_table(labels, "labels")
    if not isinstance(column, Vector):
        raise InputError("inputs.nested", name="labels")
    listed: list[Any] = column.values.tolist()
    if column.levels is not None:
        listed = [column.levels[code] for code in listed]
    if listed and isinstance(listed[0], str) != isinstance(found[0], str):
        raise InputError("compat.mixed", a=repr(found[0]), b=repr(listed[0]))
    return listed
