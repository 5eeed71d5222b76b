"""One column from any container as a NumPy array, without importing the container's library."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs.strings import by_appearance, code_strings
from fourfold._stats.arrays import Array, by_counting

_FEW_VALUES = 5  # So many are told apart sooner by comparing than by hashing or counting.


class Vector(NamedTuple):
    """A column's values, or its codes into `levels`. Where one is missing, the array holds a filler."""

    values: Array
    missing: Array | None = None
    levels: Sequence[Any] | None = None
    declared: bool = False  # The container gave the levels their order.
    ordered: bool = False  # That order is a ranking.

    def keep(self, rows: Array) -> "Vector":
        """Return the rows marked, none of which is missing."""
        return self._replace(values=self.values.compress(rows), missing=None)


def library(given: object) -> str:
    """Name the top-level package that a container comes from."""
    return type(given).__module__.partition(".")[0]


def vector(given: Any, name: str) -> Vector:
    """Read one column. NaN, None, null and masked values are missing."""
    read = _from_numpy if type(given) is np.ndarray else _READERS.get(library(given), _from_any)
    found = read(given, name)
    if found.values.dtype.kind == "f":
        nan = np.isnan(found.values)
        if np.count_nonzero(nan):
            return found._replace(missing=nan if found.missing is None else nan | found.missing)
    return found


def unreadable(name: str, error: Exception) -> InputError:
    """Return the error for a container that NumPy could not read."""
    key = "inputs.bfloat16" if "bfloat16" in str(error).lower() else "inputs.unreadable"
    return InputError(key, name=name, reason=str(error))


def _if_any(missing: Array) -> Array | None:
    return missing if missing.any() else None


def _from_numpy(values: Array, name: str) -> Vector:
    if values.ndim != 1:
        if values.ndim != 2 or values.shape[1] != 1:
            is_labels = name in ("labels", "predicted")
            raise InputError(
                "inputs.one_hot" if is_labels else "inputs.shape",
                name=name,
                shape=str(values.shape),
            )
        values = values[:, 0]
    if values.dtype.kind == "V" and values.dtype.name == "bfloat16":
        values = values.astype(np.float32)  # As JAX gives it. Every such number is a float32 too.
    if values.dtype.kind in "OT":
        return _from_objects(values.tolist(), name)
    if values.dtype.kind in "mM":
        return Vector(values, _if_any(np.isnat(values)))
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    return Vector(values)


def _is_missing(value: Any) -> bool:
    return (
        value is None
        or type(value).__name__ in ("NAType", "MaskedConstant")
        or bool(value != value)
    )


def _from_objects(items: Sequence[Any], name: str) -> Vector:
    try:
        codes, distinct = by_appearance(items)
    except TypeError:
        raise InputError("inputs.nested", name=name) from None
    if set(map(type, distinct)) <= {str}:
        return Vector(codes, None, distinct)
    levels = [level.item() if isinstance(level, np.generic) else level for level in distinct]
    absent = np.fromiter(map(_is_missing, levels), bool, len(levels))
    return Vector(codes, absent[codes] if absent.any() else None, levels)


def _packed(items: Sequence[Any]) -> Array | None:
    """Read floats, or labels from 0 to 255, in one pass, where NumPy takes two. None for any others."""
    kind = type(items[0])
    with suppress(TypeError, ValueError, OverflowError):
        if kind is float:
            return np.frombuffer(array("d", items))
        if kind in (bool, int):
            small = np.frombuffer(bytearray(items), np.uint8)
            return small.view(bool) if kind is bool and small.max() <= 1 else small.astype(np.int64)
    return None


def _from_any(given: Any, name: str) -> Vector:
    if isinstance(given, np.ma.MaskedArray):
        found = _from_numpy(np.asarray(given.data), name)
        masked = np.ma.getmaskarray(given).ravel()
        return found._replace(
            missing=_if_any(masked if found.missing is None else masked | found.missing)
        )
    if isinstance(given, Mapping | set | frozenset | str | bytes) or given is None:
        raise InputError("inputs.container", name=name, kind=type(given).__name__)
    if isinstance(given, Iterator) or (
        isinstance(given, Iterable) and library(given) == "builtins"
    ):
        given = given if isinstance(given, list | tuple) else list(given)
        if given and isinstance(given[0], str):
            return _from_objects(given, name)
        if given and (packed := _packed(given)) is not None:
            return Vector(packed)
    try:
        values = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise unreadable(name, error) from None
    if values.dtype.kind == "U" and isinstance(given, list | tuple) and values.ndim == 1:
        return _from_objects(given, name)  # NumPy would have turned NaN into the word "nan".
    return _from_numpy(values, name)


def _from_pandas(given: Any, name: str) -> Vector:
    if given.ndim != 1:
        if given.shape[1] == 1:
            return _from_pandas(given.iloc[:, 0], name)
        return _from_any(given, name)
    dtype = given.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return _from_numpy(given.to_numpy(), name)
    if dtype.name == "category":
        column = getattr(given, "array", given)
        levels = column.categories.tolist()
        return Vector(column.codes, _if_any(column.codes < 0), levels, True, bool(column.ordered))
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        values = given.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return Vector(values, _if_any(np.asarray(given.isna())))
    try:
        codes, distinct = given.factorize()
    except TypeError:
        raise InputError("inputs.nested", name=name) from None
    return Vector(codes, _if_any(codes < 0), distinct.tolist())


def _from_polars(given: Any, name: str) -> Vector:
    import polars as pl

    if isinstance(given, pl.DataFrame) and given.width == 1:
        given = given.to_series()
    if not isinstance(given, pl.Series):
        return _from_any(given, name)
    missing = given.is_null().to_numpy() if given.null_count() else None
    ordered = given.dtype == pl.Enum
    if given.dtype == pl.String and missing is None and (few := _few_words(given)) is not None:
        return few
    if given.dtype in (pl.String, pl.Categorical):
        text = given.cast(pl.String)
        given = text.cast(pl.Enum(text.unique().drop_nulls().sort()))
    if isinstance(given.dtype, pl.Enum):
        codes = given.to_physical().fill_null(0).to_numpy()
        return Vector(codes, missing, given.dtype.categories.to_list(), ordered, ordered)
    if given.dtype.is_integer() or given.dtype.is_float() or given.dtype == pl.Boolean:
        filled = given if missing is None else given.fill_null(strategy="zero")
        return Vector(filled.to_numpy(), missing)
    return _from_objects(given.to_list(), name)


def _few_words(text: Any) -> Vector | None:
    """Code a Polars column of a few words by comparing, which is far quicker than hashing. None for any other."""
    glance = text.gather_every(len(text) // 256 + 1).unique().sort().to_list()
    if not 0 < len(glance) <= _FEW_VALUES:
        return None
    matches = [text == word for word in glance]
    if sum(match.sum() for match in matches) < len(text):
        return None
    codes = np.zeros(len(text), np.uint8)
    for code, match in enumerate(matches[1:], 1):
        codes += match.to_numpy().view(np.uint8) * np.uint8(code)
    return Vector(codes, None, glance)


def _from_arrow(given: Any, name: str) -> Vector:
    import pyarrow as pa

    if not isinstance(given, pa.Array | pa.ChunkedArray) or pa.types.is_nested(given.type):
        return _from_any(given, name)
    missing = np.asarray(given.is_null()) if given.null_count else None
    kind = given.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        filled = given if missing is None else given.fill_null(pa.scalar(0).cast(kind))
        return Vector(np.asarray(filled), missing)
    declared = pa.types.is_dictionary(kind)
    coded = given if declared else given.dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    codes = np.asarray(coded.indices.fill_null(0))
    return Vector(codes, missing, coded.dictionary.to_pylist(), declared, declared and kind.ordered)


_READERS = {"pandas": _from_pandas, "polars": _from_polars, "pyarrow": _from_arrow}


def encode(column: Vector) -> tuple[Array, list[Any]]:
    """Return codes from 0 up and the distinct values that they stand for. Nothing may be missing.

    The values come in their container's order if it has one, and sorted if they can be.

    >>> encode(vector(["b", "a", "b"], "labels"))
    (array([1, 0, 1], dtype=uint8), ['a', 'b'])
    """
    values, levels = column.values, column.levels
    if not values.size:
        return np.empty(0, np.uint8), []
    codes, distinct = _number(values)
    if levels is None:
        return codes, distinct
    distinct = [levels[code] for code in distinct]
    order = list(range(len(distinct)))
    if not column.declared:
        with suppress(TypeError):
            order = sorted(order, key=distinct.__getitem__)
    if order == sorted(order):
        return codes, distinct
    return np.argsort(order).astype(codes.dtype).take(codes), [distinct[i] for i in order]


def as_whole(values: Array) -> Array | None:
    """Return floats as integers, or None unless every one is whole."""
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return whole if np.count_nonzero(whole == values) == values.size else None


def _number(values: Array) -> tuple[Array, list[Any]]:
    """Code an array by the rank of each value among the distinct ones."""
    if values.dtype.kind in "US":
        codes, strings = code_strings(values)
        return encode(Vector(codes, None, strings))
    glance = values[:: values.size // 64 + 1]
    if len(set(glance.tolist())) <= 2:  # Labels: two comparisons settle it.
        other = values != values[0]
        second = values[other.argmax()]
        if not other.any():
            return other.view(np.uint8), values[:1].tolist()
        if np.count_nonzero(values == second) == np.count_nonzero(other):
            codes = other if second > values[0] else ~other
            return codes.view(np.uint8), np.sort(np.array([values[0], second])).tolist()
    if values.dtype.kind in "iu":
        low, high = int(values.min()), int(values.max())
        if low == 0 and high < _FEW_VALUES and all((values == x).any() for x in range(1, high)):
            return values.astype(np.uint8), list(range(high + 1))
        if high - low < 2 * values.size + 1000 and high < 2**63:
            whole = values.astype(np.intp, copy=False)
            codes, offsets = by_counting(whole - low if low else whole)
            return codes, (offsets + low).tolist()
    if values.dtype.kind == "f" and (integers := as_whole(values)) is not None:
        codes, numbers = _number(integers)
        return codes, list(map(float, numbers))
    distinct, codes = np.unique(values, return_inverse=True)
    return codes, distinct.tolist()
