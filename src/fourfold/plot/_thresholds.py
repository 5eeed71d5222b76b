"""Figures along the score: the classes' distributions, metrics by threshold, and KS."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from fourfold._inputs.labels import listed
from fourfold._model import names
from fourfold._model.confusion import CELLS
from fourfold._stats import histogram, thinning
from fourfold._stats.arrays import Array
from fourfold._stats.histogram import Scale
from fourfold._stats.metrics import METRICS
from fourfold._stats.ranking import Marks
from fourfold._text import Language, numbers
from fourfold._text.tables import width, wrap
from fourfold.plot._chart import NEGATIVE, POSITIVE, Chart, check_names, line_style
from fourfold.plot._series import Series, one

_WIDE = (5.6, 4.0)
_DETAIL = round(1 / thinning.TOLERANCE)


def distributions(
    curve: Any,
    ax: Axes | None = None,
    *,
    cutoff: Any = None,
    classes: Sequence[object] | None = None,
    lang: Language = "en",
) -> Axes:
    """Draw the positives' scores above the axis and the negatives' below, as shares of each class.

    The cut-off, Youden's unless another is given, parts them into the four cells; the side called
    positive is solid. `classes` names the positive and the negative class.
    """
    check_names(classes, 2)
    series = one(curve, cutoff)
    if cutoff is None and series.cutoff is None:
        series = one(curve, "youden")
    chart, ranking = Chart(ax, lang, _WIDE), series.curve._ranking
    ax, scale = chart.ax, _scale(series)
    above, below = histogram.shares(ranking, scale)
    for heights, colour in ((above, POSITIVE), (-below, NEGATIVE)):
        x, y = _bars(scale, heights)
        ax.fill(x, y, color=colour, linewidth=0)
    room = 0.2 * (above.max() + below.max())
    ax.set_ylim(-below.max() - room, above.max() + room)
    ax.axhline(0, color=ax.get_facecolor(), linewidth=0.8)
    if series.cutoff is not None:
        at = float(scale.cut(series.cutoff._search.score, ranking.higher))
        spared = scale.edges[0 if ranking.higher else -1]
        ax.axvspan(spared, at, color=ax.get_facecolor(), alpha=0.62, linewidth=0, gid="ff-veil")
        ax.axvline(at, color=ax.xaxis.label.get_color(), linewidth=1.1, clip_on=False, gid="ff-cut")
        for name, count in zip(CELLS, series.cutoff.confusion.cells, strict=True):
            top, right = name in ("tp", "fn"), (name in ("tp", "fp")) == ranking.higher
            ax.text(
                0.98 if right else 0.02, 0.955 if top else 0.045, f"{name.upper()} {numbers.count(count)}",
                transform=ax.transAxes, ha="right" if right else "left", va="center", fontweight="bold",
                color=POSITIVE if top else NEGATIVE, gid=f"ff-{name}",
            )  # fmt: skip
    chart.few_ticks(ax.yaxis)
    ax.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{abs(share) * 100:.3g}%"))
    yes, no = chart.class_names(classes)
    return chart.finish(
        _score_axis(chart, series, scale), chart.say("shares", yes=yes, no=no), None
    )


def thresholds(
    curve: Any,
    ax: Axes | None = None,
    *,
    metrics: Sequence[str] = ("sensitivity", "specificity", "ppv", "f1"),
    cutoff: Any = None,
    lang: Language = "en",
) -> Axes:
    """Draw metrics of the confusion matrix against the threshold."""
    series, wanted = one(curve, cutoff), [names.find(m, names.OF_TABLES) for m in listed(metrics)]
    chart, scale = Chart(ax, lang, _WIDE), _scale(series)
    marks, cells = _along(series, scale)
    headroom = 1.05 + 0.075 * -(
        -(len(wanted) + 1) // 3
    )  # For the legend: the lines leave it no corner.
    for index, metric in enumerate(wanted):
        _trace(chart, scale, marks, metric(*cells), chart.locale.word(metric), line_style(index))
    if series.cutoff is not None:
        at = float(scale.place(series.cutoff._search.score))
        chart.guide(
            [at, at],
            [0, 1 / headroom],
            chart.locale.say("report.cutoff"),
            transform=chart.ax.get_xaxis_transform(),
        )
    if all(metric.range == (0, 1) for metric in wanted):
        chart.unit("y")
    low, high = chart.ax.get_ylim()
    chart.ax.set_ylim(low, low + (high - low) * headroom)
    chart.ax.spines["left"].set_bounds(low, high)
    chart.legend("upper center", columns=3)
    return chart.finish(_score_axis(chart, series, scale, "threshold_of"), chart.say("value"))


def ks(curve: Any, ax: Axes | None = None, *, lang: Language = "en") -> Axes:
    """Draw the share of each class that each threshold calls positive, and their widest gap."""
    series = one(curve)
    chart, scale, ranking = Chart(ax, lang, _WIDE), _scale(series), series.curve._ranking
    marks, cells = _along(series, scale)
    tpr, fpr = METRICS["sensitivity"](*cells), METRICS["fpr"](*cells)
    for index, (name, values, colour) in enumerate(
        (("tpr", tpr, POSITIVE), ("fpr", fpr, NEGATIVE))
    ):
        _trace(
            chart,
            scale,
            marks,
            values,
            chart.say(f"ks_{name}"),
            line_style(index) | {"color": colour},
        )
    widest = np.abs(tpr - fpr).argmax()
    chart.ax.plot(
        scale.place(marks.thresholds[[widest, widest]]), [fpr[widest], tpr[widest]], marker="_",
        color=chart.ax.xaxis.label.get_color(), linewidth=1.1, label=f"KS {numbers.fixed(series.curve.ks)}",
    )  # fmt: skip
    chart.unit("y")
    chart.legend("upper right" if ranking.higher else "upper left")
    return chart.finish(_score_axis(chart, series, scale, "threshold_of"), chart.say("ks_share"))


def _scale(series: Series) -> Scale:
    return histogram.scale_of(series.curve._ranking, bool(series.curve._wording.levels))


def _along(series: Series, scale: Scale) -> tuple[Marks, tuple[Array, ...]]:
    ranking = series.curve._ranking
    marks = thinning.landmarks(ranking, _DETAIL, scale.grid(_DETAIL))
    return marks, ranking.steps(marks).cells()


def _trace(
    chart: Chart, scale: Scale, marks: Marks, values: Array, label: str, style: dict[str, Any]
) -> None:
    """Draw a value that holds from each threshold to the next; few thresholds are points."""
    shape: dict[str, Any] = {"drawstyle": "steps-post"} if scale.levels is None else {"marker": "."}
    chart.ax.plot(scale.place(marks.thresholds), values, label=label, **style | shape)


def _bars(scale: Scale, heights: Array) -> tuple[Array, Array]:
    """Outline all the bars as one polygon, with a slit between neighbours."""
    edges = np.log(scale.edges) if scale.log else scale.edges
    slit = np.diff(edges) * (0.04 if scale.levels is None else 0.1)
    x = np.column_stack([edges[:-1] + slit, edges[1:] - slit]).repeat(2)
    return np.exp(x) if scale.log else x, np.outer(heights, [0, 1, 1, 0]).ravel()


def _score_axis(chart: Chart, series: Series, scale: Scale, key: str = "score_of") -> str:
    """Set the x axis out for a scale, and return its label."""
    ax = chart.ax
    if scale.levels is not None:
        wording = series.curve._wording
        shown = range(0, scale.levels.size, -(-scale.levels.size // histogram.MOST_LEVELS))
        words = [wording.words(scale.levels[i]) or f"{scale.levels[i]:.6g}" for i in shown]
        labels, room = [chart.name(word, 22) for word in words], 56 // len(words)
        lines = [wrap(name, room, "") for name in labels]
        if all(width(line) <= room for name in lines for line in name):
            ax.set_xticks(shown, ["\n".join(name) for name in lines])
        else:
            ax.set_xticks(shown, labels, rotation=40, ha="right", rotation_mode="anchor")
        if max(map(width, labels)) * len(labels) > 36:
            ax.tick_params(axis="x", labelsize="small")
    elif scale.log:
        ax.set_xscale("log")
        ax.xaxis.set(
            major_locator=LogLocator(
                subs=(1, 2, 5) if scale.edges[-1] / 200 < scale.edges[0] else (1,), numticks=7
            ),
            minor_locator=NullLocator(),
            major_formatter="{x:g}",
        )
    else:
        chart.few_ticks(ax.xaxis)
    ax.set_xlim(scale.edges[0], scale.edges[-1])
    label = chart.say(key, name=chart.name(series.name, 30)) if series.name else chart.say(key[:-3])
    remarks = [chart.say("log")] * scale.log + [chart.say("clipped")] * bool(scale.clipped)
    return chart.say("remarked", label=label, remarks=remarks) if remarks else label
