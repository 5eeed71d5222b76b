"""ROC and precision-recall curves."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fourfold._model import points
from fourfold._model.curve import Curve
from fourfold._model.estimate import Settings
from fourfold._model.thresholds import brief_condition
from fourfold._stats import areas
from fourfold._stats.metrics import METRICS
from fourfold._text import Language, numbers
from fourfold._text.numbers import typeset
from fourfold._text.tables import interval_cell
from fourfold.plot._chart import FAINT, GUIDE, PlotArea, line_style
from fourfold.plot._lettering import escaped
from fourfold.plot._selection import chosen
from fourfold.plot._series import Series, several

_MOST_ANNOTATED = 6  # With more curves than this, intervals and cut-offs would bury them.


def roc(
    curves: Any,
    ax: Axes | None = None,
    *,
    cutoff: Any = None,
    band: bool | points.Band | None = None,
    intervals: bool = True,
    method: str | None = None,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    lang: Language = "en",
) -> Axes:
    """Draw ROC curves over the line of chance, with each AUC and its interval.

    Args:
        curves: A `Curve`, curves by name, a `Multiclass` or a `Report`.
            Beyond ten, the best and the worst are among those named, and the rest are grey.
        ax: The axes to draw on.
        cutoff: A rule or a `Cutoff`, or these by name. Its point is marked.
            A report brings its own; False hides them.
        band: Whether to shade the pointwise confidence band. By default, only a lone curve has it.
        intervals: Whether the legend gives each AUC's interval.
        method: The method of that interval. A report brings its own intervals.
        level: The confidence level of the band and of the intervals.
        resamples: How many bootstrap resamples make the band.
        seed: The seed of those resamples.
        lang: The language of the labels, ``"en"`` or ``"zh"``.

    Returns:
        The axes.
    """
    found = several(curves, cutoff)
    settings = Settings.checked(level, resamples, seed)
    chart = PlotArea(ax, lang)
    few = len(found) <= _MOST_ANNOTATED
    named, others = chosen(curves, found)
    aucs = {id(series): series.auc(method, settings) for series in named}

    def figure_of(series: Series) -> str:
        auc = aucs[id(series)]
        if intervals and few:
            return interval_cell(auc.value, auc.low, auc.high).text
        return numbers.fixed(auc.value)

    for index, series in draw_lines(chart, named, others, points.roc, figure_of):
        colour = line_style(index)["color"]
        if isinstance(band, points.Band):
            _shade(chart, band, colour, labelled=True)
        elif band or (band is None and len(found) == 1):
            _shade(chart, points.roc_band(series.curve, settings), colour, len(found) == 1)
        if series.cutoff is not None and few:
            x, y = series.cutoff.confusion.fpr, series.cutoff.confusion.sensitivity
            label = cutoff_label(chart, series) if len(found) == 1 else None
            chart.point(x, y, index, gid=f"ff-point-{index}", label=label)
    _explain_points(chart, found)
    chart.guide([0, 1], [0, 1])
    chart.unit("xy")
    shown = numbers.level(next(iter(aucs.values())).level)
    chart.legend(
        "lower right",
        chart.locale.say("report.with_interval", name="AUC", level=shown)
        if intervals and few
        else "AUC",
    )
    return chart.finish(chart.say("fpr"), chart.locale.word(METRICS["sensitivity"]))


def pr(
    curves: Any,
    ax: Axes | None = None,
    *,
    cutoff: Any = None,
    break_even: bool = True,
    lang: Language = "en",
) -> Axes:
    """Draw precision against recall in steps, with the prevalence and each break-even point.

    Args:
        curves: A `Curve`, curves by name, a `Multiclass` or a `Report`.
        ax: The axes to draw on. By default, those of a new figure.
        cutoff: A rule or a `Cutoff` to mark. A report brings its own; False hides it.
        break_even: Whether to mark the point where precision equals recall.
        lang: The language of the labels, ``"en"`` or ``"zh"``.

    Returns:
        The axes.
    """
    found = several(curves, cutoff)
    chart = PlotArea(ax, lang)
    few = len(found) <= _MOST_ANNOTATED
    ring: dict[str, Any] = {"marker": "o", "markerfacecolor": "white", "markersize": 4, "zorder": 3}
    drawn = draw_lines(
        chart,
        *chosen(curves, found),
        points.precision_recall,
        lambda series: numbers.fixed(series.curve.average_precision),
    )
    for index, series in drawn if few else ():
        if break_even:
            even = series.curve.break_even
            colour = line_style(index)["color"]
            chart.point(even, even, index, markeredgecolor=colour, gid=f"ff-even-{index}", **ring)
        if series.cutoff is not None:
            table = series.cutoff.confusion
            label = cutoff_label(chart, series) if len(found) == 1 else None
            chart.point(table.sensitivity, table.ppv, index, gid=f"ff-point-{index}", label=label)
    _explain_points(chart, found)
    if few and break_even:
        chart.point([], [], 0, markeredgecolor=GUIDE, label=chart.say("break_even"), **ring)
    shares = sorted({series.curve.prevalence for _, series in drawn})
    written = "–".join(dict.fromkeys(map(numbers.percent, (shares[0], shares[-1]))))
    for share in shares:
        label = chart.say("prevalence", share=written) if share == shares[0] else None
        chart.guide([0, 1], [share, share], label)
    chart.unit("xy")
    chart.legend("lower left", chart.locale.word(areas.CURVE_METRICS["average_precision"]))
    return chart.finish(chart.say("recall"), chart.say("precision"))


def draw_lines(
    chart: PlotArea,
    named: Sequence[Series],
    others: Sequence[Series],
    line_of: Callable[[Curve], points.Line],
    figure_of: Callable[[Series], str] = lambda series: "",
) -> list[tuple[int, Series]]:
    """Draw the named curves over the others, which are grey. Return the named, with their styles' numbers."""
    start = sum(str(line.get_gid()).startswith("ff-line") for line in chart.ax.lines)
    for index, series in enumerate(named, start):
        label = chart.entry(figure_of(series), series.name)
        chart.ax.plot(
            *line_of(series.curve), label=label, gid=f"ff-line-{index}", **line_style(index)
        )
    if others:
        gap = np.full((2, 1), np.nan)
        x, y = np.hstack([part for series in others for part in (line_of(series.curve), gap)])
        label = chart.say("others", count=len(others))
        chart.ax.plot(x, y, color=FAINT, linewidth=0.5, zorder=1, label=label)
    return list(enumerate(named, start))


def cutoff_label(chart: PlotArea, series: Series) -> str:
    """Name a cut-off by its condition, in as few digits as call the same cases."""
    if series.result and series.cutoff is series.result.decision.cutoff:
        condition = series.result.decision.condition
    else:
        condition = brief_condition(series.cutoff) if series.cutoff else ""
    return escaped(chart.say("cutoff", condition=typeset(condition)))


def _explain_points(chart: PlotArea, found: Sequence[Series]) -> None:
    """Give the cut-offs of several curves one entry in the legend."""
    if 1 < len(found) <= _MOST_ANNOTATED and any(series.cutoff for series in found):
        chart.point([], [], 0, color=GUIDE, label=chart.locale.say("report.cutoff"))


def _shade(chart: PlotArea, band: points.Band, colour: str, labelled: bool) -> None:
    label = chart.say("band", level=numbers.level(band.level)) if labelled else None
    chart.ax.fill_between(
        band.fpr, band.low, band.high, color=colour, alpha=0.16, linewidth=0, label=label
    )
