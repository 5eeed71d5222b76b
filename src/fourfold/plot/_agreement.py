"""Bland and Altman's plot of two measurements."""

from typing import Any

from matplotlib.axes import Axes

from fourfold._errors import InputError
from fourfold._model.points import Differences
from fourfold._text import Language
from fourfold.plot._chart import COLOURS, GUIDE, PlotArea


def agreement(measurements: Any, ax: Axes | None = None, *, lang: Language = "en") -> Axes:
    """Draw the difference between two measurements against their mean, with the limits of agreement.

    Args:
        measurements: A `Report` that was given two columns of numbers with `agree`.
        ax: The axes to draw on. By default, those of a new figure.
        lang: The language of the labels, ``"en"`` or ``"zh"``.

    Returns:
        The axes.
    """
    found = getattr(measurements, "differences", measurements)
    if not isinstance(found, Differences):
        raise InputError("plot.needs_measurements")
    chart = PlotArea(ax, lang, (5.6, 4.0))
    chart.ax.plot(
        found.means, found.gaps, "o", color=COLOURS[0], markersize=3, markeredgewidth=0, alpha=0.7
    )
    for line, name in zip(found.lines, (chart.say("mean"), "−1.96 SD", "+1.96 SD"), strict=True):
        chart.ax.axhspan(line.low, line.high, color=GUIDE, alpha=0.14, linewidth=0)
        chart.ax.axhline(
            line.value,
            color=GUIDE,
            linewidth=0.9,
            linestyle="-" if line is found.lines[0] else "--",
        )
        chart.ax.annotate(
            f"{name} {line.value:.3g}".replace("-", "−"), (1, line.value), (0, 2), ha="right", va="bottom",
            xycoords=("axes fraction", "data"), textcoords="offset points", fontsize="small",
        )  # fmt: skip
    left, right = chart.ax.get_xlim()
    chart.ax.set_xlim(left, right + 0.3 * (right - left))  # Room for the lines' names.
    a, b = (chart.name(name, 18) for name in found.names)
    return chart.finish(chart.say("mean_of", a=a, b=b), f"{a} − {b}", None)
