"""What was seen in some rows of a table. Surveys are small, and add up in any order."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

MOST_WORDS = 20  # Of the texts in a number column that are not numbers.


class FirstOccurrence(NamedTuple):
    """Cells of one kind: the first one's row and text, and how many there are."""

    row: int
    text: str
    times: int = 1

    def __add__(self, other: Any) -> "FirstOccurrence":
        return min(self, other)._replace(times=self.times + other.times)


def add_up(total: dict[Any, Any], part: dict[Any, Any]) -> None:
    """Add each of one mapping's values to the other's."""
    for key, value in part.items():
        total[key] = total[key] + value if key in total else value


@dataclass
class NumberProfile:
    """What a number column holds."""

    #: How its numbers are written, and what is wrong with any: see `numbers.py` for the kinds.
    kinds: dict[str, FirstOccurrence] = field(default_factory=dict)
    words: dict[str, FirstOccurrence] = field(default_factory=dict)
    #: Censored values by sign and limit.
    limits: dict[tuple[str, float], FirstOccurrence] = field(default_factory=dict)
    #: The lowest and highest measured values, with their rows.
    extremes: list[tuple[float, int]] = field(default_factory=list)
    levels: tuple[Any, ...] = ()
    dtype: np.dtype[Any] | None = None
    has_text: bool = False

    def add(self, other: "NumberProfile") -> None:
        """Take in another part's survey."""
        for name in ("kinds", "words", "limits"):
            add_up(getattr(self, name), getattr(other, name))
        self.words = dict(sorted(self.words.items(), key=lambda item: item[1])[:MOST_WORDS])
        both = sorted(self.extremes + other.extremes)
        self.extremes = both[:1] + both[-1:]
        self.levels = self.levels or other.levels
        self.has_text |= other.has_text
        if other.dtype is not None:
            self.dtype = (
                other.dtype if self.dtype is None else np.result_type(self.dtype, other.dtype)
            )


@dataclass
class TableProfile:
    """What a table holds."""

    rows: int = 0
    #: Each label as it is written, in rows that have something to judge it by.
    labels: dict[Any, FirstOccurrence] = field(default_factory=dict)
    #: The blank cells of each label or group column.
    blanks: dict[str, FirstOccurrence] = field(default_factory=dict)
    groups: dict[tuple[Any, ...], FirstOccurrence] = field(default_factory=dict)
    numbers: dict[str, NumberProfile] = field(default_factory=dict)
    #: The categories of each label or group column that has ordered ones.
    orders: dict[str, list[str]] = field(default_factory=dict)

    def add(self, other: "TableProfile") -> "TableProfile":
        """Take in another part's survey."""
        self.rows += other.rows
        self.orders |= other.orders
        for name in ("labels", "blanks", "groups"):
            add_up(getattr(self, name), getattr(other, name))
        for name, column in other.numbers.items():
            self.numbers.setdefault(name, NumberProfile()).add(column)
        return self
