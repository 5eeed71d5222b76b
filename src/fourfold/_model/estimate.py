"""A value with its interval, and the settings that an interval is made with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._stats.metrics import About
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Row, Table, number

MOST_RESAMPLES = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """A value with its confidence interval. Rounding happens only in `str`.

    Where there is no value or no interval it is NaN, and `reason` says why. The interval of an AUC
    carries `p`, the P value against chance by the same method, so the two always agree.
    """

    value: float
    low: float = math.nan
    high: float = math.nan
    level: float
    method: str
    p: float | None = None
    reason: Text | None = None

    def __str__(self) -> str:
        value, low, high = map(numbers.fixed, (self.value, self.low, self.high))
        return (
            f"{value} ({self.reason})"
            if self.reason
            else f"{value} ({low} to {high}, {self.method})"
        )


def estimates_table(rows: Mapping[str, tuple[Estimate, str]], title: str = "") -> Table:
    """List estimates by name, each with its style."""
    say, (first, _) = Locale().say, next(iter(rows.values()))
    header = [
        "",
        say("words.value"),
        say("words.interval_from", level=numbers.level(first.level)),
        say("words.to"),
    ]
    cells: list[Row] = [
        [name, *(number(x, style) for x in (e.value, e.low, e.high))]
        for name, (e, style) in rows.items()
    ]
    return Table(header, cells, title)


class Settings(NamedTuple):
    """How intervals are to be made."""

    level: float = 0.95
    resamples: int = 2000
    seed: int = 0

    @classmethod
    def checked(cls, level: object, resamples: object, seed: object) -> "Settings":
        """Check what a user gave."""
        return cls(
            checks.between("level", level),
            checks.whole("resamples", resamples, 1, MOST_RESAMPLES),
            checks.whole("seed", seed, 0, 2**64),
        )

    def estimate(
        self, value: float, bounds: tuple[float, float], method: str, p: float | None = None
    ) -> Estimate:
        """Put a value with its interval. Resamples that did not vary, or too few, give none."""
        low, high = map(float, bounds)
        if not low < high:
            return self.without(
                value, "no_variance" if low == high else "few_resamples", method, p is not None
            )
        return Estimate(
            value=float(value), low=low, high=high, level=self.level, method=method, p=p
        )

    def without(self, value: float, reason: str, method: str, tested: bool = False) -> Estimate:
        """Give a value that has no interval, with the key of the reason."""
        return Estimate(
            value=float(value), level=self.level, method=method,
            p=math.nan if tested else None, reason=Text(f"reasons.{reason}"),
        )  # fmt: skip


def method_for(metric: About, method: str | None, methods: tuple[str, ...]) -> str:
    """Return the interval method asked for, or the default, which stands first."""
    if method is not None and method not in methods:
        raise InputError("model.method", metric=metric.name, given=method, allowed=list(methods))
    return method or methods[0]
