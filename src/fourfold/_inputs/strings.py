"""NumPy's fixed-width strings as codes, by hashing: far quicker than sorting or boxing them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from fourfold._stats.arrays import Array, in_parallel

_SAMPLE = 1 << 14
_BLOCK_BYTES = 1 << 19


def by_appearance(items: Sequence[Any], known: Sequence[Any] = ()) -> tuple[Array, list[Any]]:
    """Code hashable items in the order that they first appear, after those already known.

    >>> by_appearance(["b", "a", "b"])
    (array([0, 1, 0]), ['b', 'a'])
    """
    code_of = defaultdict(count(len(known)).__next__, zip(known, count()))
    return np.fromiter(map(code_of.__getitem__, items), np.intp, len(items)), list(code_of)


def code_strings(values: Array) -> tuple[Array, list[Any]]:
    """Return codes and the distinct strings that they stand for, in no set order.

    A sample's strings go into a hash table. Each row is looked up there and compared with what it
    finds, and the few rows that differ are coded one by one.
    """
    if values.size <= _SAMPLE or not values.itemsize:
        return by_appearance(values.tolist())
    known = sorted(set(values[:: values.size // _SAMPLE].tolist()))
    unit = np.uint32 if values.dtype.kind == "U" else np.uint8

    def words(strings: Array) -> Array:
        return np.ascontiguousarray(strings).view(unit).reshape(strings.size, -1)

    spelled = words(np.array(known, values.dtype))
    bits = min(2 * len(known).bit_length() + 8, 20)
    factors = np.random.default_rng(0).integers(0, 2**32, spelled.shape[1], np.uint32) | 1

    def slots(rows: Array) -> Array:
        return np.asarray(np.einsum("ij,j", rows, factors) >> (32 - bits))

    table = np.zeros(1 << bits, np.int32)
    codes = np.empty(values.size, np.int32)
    table[slots(spelled)] = np.arange(len(known))
    step = _BLOCK_BYTES // values.itemsize + 1

    def look_up(start: int) -> Array:
        rows = words(values[start : start + step])
        codes[start : start + step] = found = table.take(slots(rows))
        differs = spelled.take(found, axis=0) != rows
        return differs.any(axis=1).nonzero()[0] + start if differs.any() else np.empty(0, np.intp)

    rest = np.concatenate(in_parallel(look_up, range(0, values.size, step), values.size))
    codes[rest], levels = by_appearance(values[rest].tolist(), known)
    return codes, levels
