"""Options, numbers and weights as scikit-learn takes them, and its kind of warning."""

import inspect
import math
import sys
import warnings
from collections.abc import Sequence
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._inputs.rows import numeric
from fourfold._inputs.vectors import Vector, library, vector
from fourfold._stats.arrays import Array, dot
from fourfold._text import Text


class UndefinedMetricWarning(UserWarning):
    """A metric has no value on these rows, so a stand-in was returned."""

    __module__ = "fourfold.metrics"


@cache
def _with_base(theirs: type[Warning]) -> type[Warning]:
    """Return a class of warning that a filter on ours catches, and so does one on scikit-learn's."""
    return type("UndefinedMetricWarning", (UndefinedMetricWarning, theirs), {})


def warn(key: str, category: type[Warning] = UndefinedMetricWarning, /, **values: object) -> None:
    """Warn at the line that called into this package."""
    if category is UndefinedMetricWarning and "sklearn.exceptions" in sys.modules:
        category = _with_base(sys.modules["sklearn.exceptions"].UndefinedMetricWarning)
    frame = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(str(Text(f"compat.{key}", **values)), category, stacklevel=level)


def choice(name: str, given: Any, allowed: Sequence[str | None]) -> None:
    """Refuse an option that is none of these words, or None where that is allowed."""
    if not (given is None or isinstance(given, str)) or given not in allowed:
        raise InputError("inputs.choice", name=checks.option(name), given=given, allowed=allowed)


def flag(name: str, given: Any) -> None:
    """Refuse an option that is not True or False."""
    if not isinstance(given, bool | np.bool_):
        raise InputError("compat.flag", name=checks.option(name), given=given)


def within(name: str, given: Any, low: float, high: float) -> None:
    """Refuse an option that is not a number from `low` to `high`."""
    if not isinstance(given, Real) or not low <= float(given) <= high:
        raise InputError("compat.within", name=checks.option(name), given=given, low=low, high=high)


def column_or_table(given: Any, name: str) -> Any:
    """Read an argument: one column as a `Vector`, several as an array or a sparse matrix."""
    if type(given) is not np.ndarray:
        if isinstance(given, list | tuple) and not (given and isinstance(given[0], str)):
            try:
                given = np.asarray(given)
            except ValueError:
                raise InputError("inputs.nested", name=name) from None
        elif len(getattr(given, "shape", ())) == 2 and given.shape[1] != 1:
            return given if library(given) == "scipy" else np.asarray(given)
    if type(given) is np.ndarray:
        if given.ndim == 2 and given.shape[1] != 1:
            return given
        if given.ndim == 1 and given.dtype.kind in "biufU" and given.dtype.isnative:
            return Vector(given)  # Whoever reads its numbers refuses NaN.
    found = vector(given, name)
    if found.missing is not None:
        raise InputError("compat.missing", name=name, first=found.missing.argmax())
    return found


def numbers(found: Any, name: str) -> Array:
    """Return the numbers of a column or a table, in their own type."""
    if isinstance(found, Vector):
        plain = found.levels is None and found.values.dtype.kind in "biuf"
        return found.values if plain else numeric(found, name)
    if not isinstance(found, np.ndarray):
        raise InputError("compat.sparse", name=name)
    if found.dtype.kind in "biuf":
        return found
    return numbers(column_or_table(found.ravel(), name), name).reshape(found.shape)


def one_column(values: Array, name: str) -> Array:
    """Refuse a table where a column is needed."""
    if values.ndim != 1:
        raise InputError("inputs.shape", name=name, shape=str(values.shape))
    return values


def same_rows(a: str, m: int, b: str, n: int) -> None:
    """Refuse arguments of different lengths, or of none."""
    if m != n:
        raise InputError("inputs.lengths", a=a, m=m, b=b, n=n)
    if not m:
        raise InputError("compat.empty", name=a)


def scores(given: Any, rows: int, name: str = "y_score") -> Array:
    """Return a column or a table of finite numbers."""
    values = numbers(column_or_table(given, name), name)
    same_rows("y_true", rows, name, len(values))
    if values.dtype.kind == "f" and np.count_nonzero(np.isfinite(values)) < values.size:
        raise InputError("compat.not_finite", name=name)
    return values


def sample_weights(given: Any, rows: int) -> Array | None:
    """Return `sample_weight` in its own type: finite, and not all zero."""
    if given is None:
        return None
    name = "sample_weight"
    values = one_column(numbers(column_or_table(given, name), name), name)
    same_rows("y_true", rows, name, values.size)
    with np.errstate(invalid="ignore"):
        total = values.sum(dtype=float)
    if not math.isfinite(total):
        raise InputError("compat.not_finite", name=name)
    if not total:
        raise InputError("compat.no_weight")
    return values


def total(terms: Array, weights: Array | None, normalize: bool) -> float:
    """Return the weighted sum of a number or a mark for each row; with `normalize`, their mean."""
    are_marks = terms.dtype == bool
    if weights is None:
        summed = np.count_nonzero(terms) if are_marks else terms.sum()
        return float(summed / terms.size if normalize else summed)
    whole = weights.sum(dtype=float)
    # Added up in another order, all the rows' weights might not make exactly the whole.
    summed = whole if are_marks and terms.all() else dot(weights.astype(float, copy=False), terms)
    return float(summed / whole if normalize else summed)
