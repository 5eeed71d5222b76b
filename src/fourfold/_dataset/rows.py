"""Rows that count, and the tally of those that do not."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from fourfold._inputs.vectors import Vector
from fourfold._stats.arrays import Array

# Why a row is left out for every score. The first four are missing values, which fail a gate.
REASONS = (
    "no_label",
    "no_prediction",
    "no_amount",
    "no_class_score",
    "other_label",
    "total_row",
    "no_weight",
)
MISSING_REASONS = REASONS[:4]


class CheckedRows(NamedTuple):
    """Rows that count. A score may still be missing from some."""

    actual: Array  # True for a positive; with more than two classes, the class's index.
    predicted: Array | None
    scores: dict[str, Vector]
    counts: Array | None
    weights: Array | None
    groups: Array | None

    def take(self, rows: Array) -> "CheckedRows":
        """Return the rows at these indexes."""

        def pick(column: Array | None) -> Any:
            return None if column is None else column.take(rows)

        scores = {
            name: Vector(pick(score.values), pick(score.missing))
            for name, score in self.scores.items()
        }
        return CheckedRows(pick(self.actual), pick(self.predicted), scores, *map(pick, self[3:]))

    def total_weights(self) -> Array | None:
        """Return what each row weighs with all its cases; None where that is 1 throughout."""
        if self.counts is None or self.weights is None:
            return self.weights if self.counts is None else self.counts
        return np.asarray(self.counts * self.weights)

    def as_scored(self, predicted: str | None) -> "CheckedRows":
        """Return the rows with two-class predictions, if any, as a score of 0 or 1 by that name."""
        if predicted is None or self.predicted is None:
            return self
        return self._replace(scores={predicted: Vector(self.predicted.view(np.uint8))})

    def having(self, names: Iterable[str]) -> "CheckedRows":
        """Return the rows that have all of these scores, and only those scores."""
        part = self._replace(scores={name: self.scores[name] for name in names})
        missing = [score.missing for score in part.scores.values() if score.missing is not None]
        return part.take(np.flatnonzero(~np.logical_or.reduce(missing))) if missing else part


# Rows left out, by reason or by the score that they lack, and by group (None for the whole table).
Losses = Counter[tuple[str, str | None, int | None]]


def count_losses(
    unusable: list[tuple[str, Array | None]], scores: Mapping[str, Vector], groups: Array | None
) -> tuple[Array | None, Losses]:
    """Mark the rows lost to every score, and count each lost row under its first reason."""
    losses: Losses = Counter()

    def count(reason: str, score: str | None, marked: Array) -> None:
        if total := int(np.count_nonzero(marked)):
            losses[reason, score, None] += total
            for group, times in (
                zip(*np.unique(groups[marked], return_counts=True), strict=True)
                if groups is not None
                else ()
            ):
                losses[reason, score, int(group)] += int(times)

    lost = None
    for reason, marked in unusable:
        if marked is not None and marked.any():
            count(reason, None, marked if lost is None else marked & ~lost)
            lost = marked if lost is None else lost | marked
    for name, score in scores.items():
        if score.missing is not None:
            count("no_score", name, score.missing if lost is None else score.missing & ~lost)
    return lost, losses


def unfolded(part: CheckedRows, events: Array, total: Array, lost: Array | None) -> CheckedRows:
    """Turn each grouped row into a row of its positives and a row of its negatives."""
    counts = np.concatenate([events, total - events])
    kept = np.flatnonzero(counts if lost is None else counts * ~np.tile(lost, 2))
    rows = part._replace(actual=events > 0).take(kept % max(events.size, 1))
    return rows._replace(actual=kept < events.size, counts=counts[kept])
