"""The one bootstrap engine. It redraws how many cases fall in each cell, so nothing is sorted again.

Resamples are drawn in batches that each have their own seed, so threads change no result.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fourfold._stats.arrays import THREAD_WORTHY, Array, in_parallel, increments, running

_BATCH_VALUES = 1 << 19
# Picking one case is about this many times cheaper than drawing one cell's count.
_CASES_PER_CELL = 8


class Urn(NamedTuple):
    """One class's cases, in cells whose members the statistic cannot tell apart."""

    cases: Array
    unit: Array | None = None  # The weight of one case in each cell.
    extra: Array | None = None  # Imagined cases that smooth the draw.

    @classmethod
    def of(cls, weight: Array, squares: Array | None, spare_unit: float = 1.0) -> "Urn":
        """Fill cells from their totals. Unequal weights in a cell become its effective cases."""
        if squares is None:
            return cls(weight.astype(np.int64))
        filled = (weight > 0) & (squares > 0)
        cases = np.where(
            filled, np.maximum(np.rint(weight**2 / np.where(filled, squares, 1)), 1), 0
        )
        return cls(
            cases.astype(np.int64), np.where(filled, weight / np.maximum(cases, 1), spare_unit)
        )

    def weigh(self, picked: Array) -> Array:
        """Turn numbers of cases into weights."""
        return picked if self.unit is None else picked * self.unit


class Draw(NamedTuple):
    """A batch of resamples of one urn: a row for each resample, a column for each cell."""

    picked: Array
    left_out: Array  # The weight of the cases never picked. Empty unless asked for.


def redraw(
    urns: Sequence[Urn],
    statistic: Callable[..., Array],
    *,
    resamples: int,
    seed: int,
    stratified: bool,
    out_of_bag: bool = False,
) -> Array:
    """Return the statistic of each resample. It is given one `Draw`, in weights, for each urn.

    Stratified, each urn keeps its number of cases. Otherwise they are drawn as one, so that their
    totals vary as they do between samples.
    """
    strata = [[urn] for urn in urns] if stratified else [list(urns)]
    pools = [_Pool(stratum) for stratum in strata]
    cost = sum(pool.cost for pool in pools)
    batches = 8 if resamples * cost >= THREAD_WORTHY else 1  # At least, so that threads can share.
    size = max(min(_BATCH_VALUES // cost, -(-resamples // batches)), 1)

    def batch(start: int) -> Array:
        rng = np.random.default_rng([seed, start])
        rows = min(size, resamples - start)
        draws = [draw for pool in pools for draw in pool.draw(rng, rows, out_of_bag)]
        with np.errstate(divide="ignore", invalid="ignore"):  # A resample can lack a class.
            return statistic(*draws)

    return np.concatenate(in_parallel(batch, range(0, resamples, size), resamples * cost))


class _Pool:
    """Urns that are drawn from as one."""

    def __init__(self, urns: Sequence[Urn]) -> None:
        self.urns = urns
        self.cases = np.concatenate([urn.cases for urn in urns])
        self.size = int(self.cases.sum())
        self.shares = np.concatenate(
            [u.cases if u.extra is None else u.cases + u.extra for u in urns]
        )
        self.filled = self.shares.nonzero()[0]
        smoothed = any(urn.extra is not None for urn in urns)
        self.by_case = not smoothed and self.size <= _CASES_PER_CELL * self.filled.size
        self.cost = max(self.size, self.cases.size) if self.by_case else self.cases.size
        if self.by_case:
            self.cell_of = np.arange(self.cases.size).repeat(self.cases)

    def draw(self, rng: "np.random.Generator", rows: int, out_of_bag: bool) -> list[Draw]:
        picked, left_out = (self._pick_cases if self.by_case else self._draw_cells)(
            rng, rows, out_of_bag
        )
        draws, start = [], 0
        for urn in self.urns:
            cells = slice(start, start := start + urn.cases.size)
            spared = urn.weigh(left_out[:, cells]) if out_of_bag else left_out
            draws.append(Draw(urn.weigh(picked[:, cells]), spared))
        return draws

    def _pick_cases(
        self, rng: "np.random.Generator", rows: int, out_of_bag: bool
    ) -> tuple[Array, Array]:
        chosen = _uniform_indexes(rng, rows, self.size)
        picked = _count_rows(self.cell_of.take(chosen), self.cases.size)
        if not out_of_bag:
            return picked, np.empty(0)
        never = running(_count_rows(chosen, self.size) == 0)
        return picked, increments(never.take(self.cases.cumsum(), axis=1))

    def _draw_cells(
        self, rng: "np.random.Generator", rows: int, out_of_bag: bool
    ) -> tuple[Array, Array]:
        shares = self.shares[self.filled]
        picked = np.zeros((rows, self.cases.size), np.int64)
        picked[:, self.filled] = drawn = rng.multinomial(self.size, shares / shares.sum(), rows)
        left_out = np.zeros_like(picked) if out_of_bag else np.empty(0)
        if out_of_bag:
            left_out[:, self.filled] = never_picked(shares, drawn, rng)
        return picked.astype(float) if self.size >= 2**30 else picked, left_out


def _uniform_indexes(rng: "np.random.Generator", rows: int, size: int) -> Array:
    """Draw rows of `size` indexes below `size`."""
    if size > 1 << 20:
        return rng.integers(0, size, (rows, size))
    # Scaling 32 random bits is quicker, and at these sizes favours no case by more than 1 in 4,000.
    bits = rng.bit_generator.random_raw(rows * size // 2 + 1).view(np.uint32)[: rows * size]
    chosen = np.multiply(bits, size, dtype=np.int64)
    chosen >>= 32
    return chosen.reshape(rows, size)


def _count_rows(index: Array, width: int) -> Array:
    """Count how often each index occurs in each row. The indexes are overwritten."""
    rows = len(index)
    if rows > 1:
        index += np.arange(0, rows * width, width)[:, None]
    return np.bincount(index.ravel(), minlength=rows * width).reshape(rows, width)


def never_picked(cases: Array, picks: Array, rng: "np.random.Generator") -> Array:
    """Draw how many of a cell's c cases are missed by its d picks.

    The draw is normal, with the mean c (1 - 1/c)^d and the variance of the true distribution, and
    is rounded at random to keep that mean.
    """
    c = np.maximum(cases, 2.0)
    mean = c * np.exp(picks * np.log1p(-1 / c))
    # E[X (X - 1)] / mean^2, less 1, in a form that keeps its digits in large cells.
    pairs = np.expm1(np.log1p(-1 / c) + picks * np.log1p(-np.minimum((c - 1) ** -2, 1 - 1e-16)))
    noise = np.sqrt(np.maximum(mean + mean**2 * pairs, 0)) * rng.standard_normal(picks.shape)
    drawn = np.floor(mean + noise + rng.random(picks.shape))
    return np.asarray(np.clip(drawn, np.maximum(cases - picks, 0), cases - (picks > 0)))


def percentiles(values: Array, level: float) -> tuple[float, float]:
    """Return the percentile interval of the defined values.

    The ends are the order statistics that make it leave out a value exactly when `p_value` of
    that value is under 1 - level.
    """
    ordered = np.sort(values[values == values], axis=None)
    rank = math.ceil(round((1 - level) / 2 * (ordered.size + 1), 9)) - 2
    return (ordered[rank].item(), ordered[-1 - rank].item()) if rank >= 0 else (math.nan, math.nan)


def p_value(values: Array, null: float) -> float:
    """Return twice the share of resamples on the rarer side of `null`, counting one more."""
    rarer = min(np.count_nonzero(values <= null), np.count_nonzero(values >= null))
    return min(2 * (int(rarer) + 1) / (int(np.count_nonzero(values == values)) + 1), 1.0)
