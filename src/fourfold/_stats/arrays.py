"""Small array tools that the other modules share."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar, copy_context
from functools import reduce
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# One number, or an array with one for each threshold or resample: the formulas serve both.
Numbers: TypeAlias = Any

# Below this many values, starting a thread costs more than it saves.
THREAD_WORTHY = 60_000
# A variance under this is what rounding leaves of none.
LEAST_VARIANCE = 1e-28

# Set in work that already shares the cores, which then starts no threads of its own.
_sharing = ContextVar("sharing", default=False)

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """Return how many threads to use: the cores that this process may run on, up to eight."""
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, 8)


def in_parallel(job: Callable[[Item], Result], items: Sequence[Item], size: float) -> list[Result]:
    """Do a job for each item, on threads if the work touches enough values (`size`) to gain."""
    if size < THREAD_WORTHY or _sharing.get() or (threads := min(cores(), len(items))) < 2:
        return [job(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads, initializer=_sharing.set, initargs=(True,)) as pool:
        if len(items) > threads:
            return list(pool.map(job, items))
        # The caller's thread is running already, so it takes the first item.
        others = pool.map(job, items[1:])
        own = copy_context()
        own.run(_sharing.set, True)
        return [own.run(job, items[0]), *others]


def streamed(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Do a job for each item on threads, in order, taking only a few items ahead of their use."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = min(cores(), 4)
    with ThreadPoolExecutor(threads) as pool:
        pending: list[Future[Result]] = []
        for item in items:
            pending.append(pool.submit(job, item))
            if len(pending) > threads:
                yield pending.pop(0).result()
        while pending:
            yield pending.pop(0).result()


def block_size(size: int) -> int:
    """Return how many values to work on at a time.

    Blocks stay in the cache. Small ones also reuse their memory, where fresh pages would cost more
    than the work; large ones let threads run for longer without the interpreter's lock.
    """
    return 1 << 13 if size < 400_000 else 1 << 15


def split(values: Array, chosen: Array) -> tuple[Array, Array]:
    """Return copies of the chosen values and of the rest."""
    step = 4 * block_size(values.size)
    if values.size <= step:
        return values.compress(chosen), values.compress(~chosen)

    def gather(side: bool) -> Array:
        # In blocks, because `compress` makes an index of eight bytes for each value it keeps.
        kept = np.empty(count if side else values.size - count, values.dtype)
        filled = 0
        for start in range(0, values.size, step):
            block = slice(start, start + step)
            part = values[block].compress(chosen[block] == side)
            kept[filled : filled + part.size] = part
            filled += part.size
        return kept

    count = np.count_nonzero(chosen)
    yes, no = in_parallel(gather, (True, False), values.size / 8)
    return yes, no


def looked_up(table: Array, codes: Array) -> Array:
    """Return ``table[codes]``. It goes in blocks, because `take` first widens each code to eight bytes."""
    found = np.empty(codes.size, table.dtype)
    step = 4 * block_size(codes.size)
    for start in range(0, codes.size, step):
        block = slice(start, start + step)
        table.take(codes[block], out=found[block], mode="clip")
    return found


def dot(a: Array, b: Array) -> Numbers:
    """Sum the products along the last axis; rows of resamples give a column.

    Long arrays avoid BLAS, whose rounding then depends on its number of threads.
    """
    if a.ndim == b.ndim == 1:
        return (a @ b if a.size < 4096 else np.einsum("i,i", a, b)).item()
    return np.einsum("...i,...i", a, b)[..., None]


def running(values: Array) -> Array:
    """Return the totals of the first 0, 1, 2, ... values along the last axis.

    >>> running(np.array([2, 3, 1]))
    array([0, 2, 5, 6])
    """
    totals = np.empty((*values.shape[:-1], values.shape[-1] + 1), np.result_type(values, np.int64))
    totals[..., 0] = 0
    np.cumsum(values, axis=-1, out=totals[..., 1:])
    return totals


def increments(totals: Array) -> Array:
    """Undo a running total along the last axis.

    >>> increments(np.array([2, 5, 6]))
    array([2, 3, 1])
    """
    parts = np.empty_like(totals)
    parts[..., :1] = totals[..., :1]
    np.subtract(totals[..., 1:], totals[..., :-1], out=parts[..., 1:])
    return parts


def lagged(totals: Array) -> Array:
    """Return each running total as it stood one step earlier.

    >>> lagged(np.array([2, 5, 6]))
    array([0, 2, 5])
    """
    before = np.zeros_like(totals)
    before[..., 1:] = totals[..., :-1]
    return before


def opens_run(ordered: Array) -> Array:
    """Mark each value that differs from the one before it.

    >>> opens_run(np.array([1, 1, 2]))
    array([ True, False,  True])
    """
    opens = np.empty(ordered.size, bool)
    opens[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=opens[1:])
    return opens


def by_counting(values: Array) -> tuple[Array, Array]:
    """Return each small whole number's rank among the distinct ones, and those, without a sort.

    >>> by_counting(np.array([7, 2, 7]))
    (array([1, 0, 1]), array([2, 7]))
    """
    occurs = np.bincount(values) > 0
    ranks = values if occurs.all() else (occurs.cumsum() - 1).take(values)
    return ranks, occurs.nonzero()[0]


def divide(top: Numbers, bottom: Numbers) -> Numbers:
    """Divide quietly: 0 / 0 is NaN, and anything else over 0 is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.true_divide(top, bottom)


def chosen_rows(values: Array | None, chosen: Array) -> Array | None:
    """Return the chosen rows of a column that may be absent."""
    return None if values is None else values.compress(chosen)


def either(*marks: Array | None) -> Array | None:
    """Mark the rows that any of these marks. None stands for a mark of no rows.

    >>> either(np.array([True, False]), None), either(None, None)
    (array([ True, False]), None)
    """
    given = [marked for marked in marks if marked is not None]
    return reduce(np.logical_or, given) if given else None


def total_weights(counts: Array | None, weights: Array | None) -> Array | None:
    """Return what each row weighs with all its cases; None where that is 1 throughout."""
    if counts is None:
        return weights
    if weights is None:
        return counts
    return np.asarray(counts * weights)
