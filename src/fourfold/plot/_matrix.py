"""The confusion matrix as a heat map, of two classes or of many."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from fourfold._errors import InputError
from fourfold._model.confusion import Confusion
from fourfold._model.cutoff import Cutoff
from fourfold._model.multiclass import Multiclass
from fourfold._stats.arrays import Array, divide
from fourfold._text import Language, numbers
from fourfold.plot._chart import INK, PlotArea, check_names
from fourfold.plot._lettering import LINE, Lettering
from fourfold.plot._selection import notable_classes

_SHADES = LinearSegmentedColormap.from_list("fourfold", ["#f4f7fa", "#7fb0d3", "#0b4a78"])
_MOST_COUNTED = 14  # Classes whose cells have room for a count.
_PITCH = 1.1  # The least distance between two names, as a multiple of their size.
_LEAST_SHARE, _MOST_SHARE = 0.24, 0.36  # Of a side, for the classes' names.


def confusion(
    table: Confusion | Cutoff | Multiclass,
    ax: Axes | None = None,
    *,
    classes: Sequence[object] | None = None,
    lang: Language = "en",
) -> Axes:
    """Draw a confusion matrix with its margins: actual classes in rows, shaded by share of the row.

    Args:
        table: A `Confusion`, a `Cutoff` or a `Multiclass`.
        ax: The axes to draw on. By default, those of a new figure.
        classes: The names of the classes. Of two, the positive comes first.
        lang: The language of the labels, ``"en"`` or ``"zh"``.

    Returns:
        The axes.
    """
    table = table.confusion if isinstance(table, Cutoff) else table
    if not isinstance(table, Confusion | Multiclass):
        raise InputError("plot.needs_table", given=type(table).__name__)
    two = isinstance(table, Confusion)
    counts = np.reshape(table.cells, (2, 2)).T if isinstance(table, Confusion) else table.matrix
    size = len(counts)
    check_names(classes, size)
    chart = PlotArea(ax, lang, (4.8, 4.6) if size <= 6 else (7.2, 7))
    named = chart.class_names(
        table.classes if classes is None and isinstance(table, Multiclass) else classes
    )
    ax = chart.ax
    shares = divide(counts, counts.sum(axis=1, keepdims=True))
    ax.xaxis.set(ticks_position="top", label_position="top")
    shading: dict[str, Any] = {"cmap": _SHADES, "vmin": 0, "vmax": 1}
    notable = notable_classes(table) if isinstance(table, Multiclass) else []
    places: list[float] = [*_named_places(named, notable, min(chart.size))]
    labels = [named[int(place)] for place in places]
    ends = (size - 0.5, size - 0.5)
    if size <= _MOST_COUNTED:
        edges = np.arange(size + 1) - 0.5
        ax.pcolormesh(
            edges, edges, np.nan_to_num(shares), edgecolor="white", linewidth=1, **shading
        )
        # The margins need no more room for there being few classes.
        margins = min(size / 3.2, 1.2), min(size / 6, 1)
        ends = (size - 0.5 + margins[0], size - 0.5 + margins[1])
        totals = (size - 0.5 + margins[0] / 2, size - 0.5 + margins[1] / 2)
        labels.append(chart.locale.say("words.total"))
        cell = _write_names(
            chart, labels, [*places, totals[0]], [*places, totals[1]], ends[0] + 0.5
        )
        tags = [["TP", "FN"], ["FP", "TN"]] if two else None
        _write_counts(chart, counts, shares, totals, tags, cell)
    else:
        image = ax.imshow(np.nan_to_num(shares), interpolation="none", **shading)
        bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.03, 1)), format="{x:.0%}")
        bar.set_label(chart.say("row_share"))
        _write_names(chart, labels, places, places, size)
    ax.xaxis.label.set_x(size / 2 / (ends[0] + 0.5))  # Over the classes, not their margin.
    ax.yaxis.label.set_y(1 - size / 2 / (ends[1] + 0.5))
    ax.xaxis.labelpad = 7
    ax.set(xlim=(-0.5, ends[0]), ylim=(ends[1], -0.5), aspect="equal")
    ax.spines[:].set_visible(False)
    return chart.finish(chart.say("predicted"), chart.say("actual"), None)


def _named_places(names: Sequence[str], notable: Sequence[int], side: float) -> list[int]:
    """Choose the classes that a side of so many points has room to name: the notable ones first."""
    if len(names) <= _MOST_COUNTED:
        return list(range(len(names)))
    small = Lettering("small")
    length = 0.9 * side - min(max(map(small.width, names)), _LEAST_SHARE * side)
    step = math.ceil(len(names) * _PITCH * small.size / length)
    kept: list[int] = []
    for place in (*notable, *range(len(names))):
        if all(abs(place - other) >= step for other in kept):
            kept.append(place)
    return sorted(kept)


def _write_names(
    chart: PlotArea, names: Sequence[str], x: Sequence[float], y: Sequence[float], span: float
) -> float:
    """Name the rows and the columns of a matrix that is `span` cells wide. Return a cell's width in points."""
    ax = chart.ax
    side = min(chart.size)
    few = len(names) <= 7
    size = "medium" if few and Lettering("medium").wraps_whole(names, 0.3 * side, 2) else "small"
    type_ = Lettering(size)
    lines = min(max(int(0.7 * side / len(names) / (LINE * type_.size)), 1), 3)
    # Wider names leave the rows less height, which must hold a line each.
    widest = min(0.9 * side - span * _PITCH * type_.size, _MOST_SHARE * side)
    rooms = np.linspace(_LEAST_SHARE * side, max(widest, _LEAST_SHARE * side), 3).tolist()
    room = next((room for room in rooms if type_.wraps_whole(names, room, lines)), rooms[-1])
    rows = type_.fitted(names, room, lines)
    # The axes start with a margin at the left, which holds short names.
    cell = (side - max(max(map(type_.width, rows)) - 0.1 * side, 0)) / span
    ax.tick_params(length=0, labelsize=size)
    ax.set_yticks(y, rows)
    if type_.wraps_whole(names, 0.92 * cell, 4 if few else 1):
        ax.set_xticks(x, type_.fitted(names, 0.92 * cell, 4))
    else:
        slant = 45 if not any("\n" in row for row in rows) and span <= 12 else 90
        ax.set_xticks(x, rows, rotation=slant, ha="left", va="center", rotation_mode="anchor")
    return cell


def _write_counts(
    chart: PlotArea,
    counts: Array,
    shares: Array,
    totals: tuple[float, float],
    tags: Sequence[Sequence[str]] | None,
    cell: float,
) -> None:
    size = len(counts)
    ax = chart.ax
    margins = np.pad(counts, (0, 1))
    margins[:-1, -1] = counts.sum(1)
    margins[-1, :-1] = counts.sum(0)
    margins[-1, -1] = counts.sum()
    type_ = Lettering("medium")
    widest = max(type_.width(numbers.count(float(count))) for count in margins[-1])
    points = type_.size * min(0.85 * cell / widest, 1)
    for (row, column), count in np.ndenumerate(margins):
        inside = max(row, column) < size
        text = numbers.count(count)
        style: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": points}
        if inside:
            style["color"] = "white" if shares[row, column] > 0.7 else INK
            if size <= 4 and cell > 3.2 * points:
                text += "\n" + numbers.percent(float(shares[row, column]))
            if tags:
                text = f"{tags[row][column]}\n{text}"
        if count or size <= 6:
            ax.text(
                totals[0] if column == size else column,
                totals[1] if row == size else row,
                text,
                linespacing=1.4,
                **style,
            )
