"""The threshold explorer: its charts, and every text and position that its script can look up."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from fourfold import plot
from fourfold._analysis import explorer
from fourfold._analysis.decisions import PREDICTIVE
from fourfold._analysis.explorer import Stops
from fourfold._analysis.results import Result
from fourfold._model.confusion import CELLS
from fourfold._output.content import Content, about
from fourfold._output.page.charts import Canvas, Drawing
from fourfold._text import numbers
from fourfold._text.numbers import typeset
from fourfold._text.tables import Table
from fourfold.plot._chart import COLOURS, DASHES

# With more cases than this in each class, a band is about as thin as the line.
_BANDED = 50_000


class Reading(NamedTuple):
    """A metric's line in the explorer."""

    key: str
    name: str
    #: Text and the names of cells, by turns.
    formula: list[str]
    is_share: bool


class Pane(NamedTuple):
    """One score's part of the explorer."""

    name: str
    colour: str
    dashes: Sequence[float]
    chart: Drawing
    matrix: Table
    readings: list[Reading]
    remarks: list[str]
    words: list[str]  # Of a rating.
    data: dict[str, Any]

    def now(self, key: str) -> str:
        """Return what an element shows at the report's own cut-off."""
        return str(self.data["shown"][key][self.data["start"]])


class Explorer(NamedTuple):
    """The curves of all the scores, and a pane for each."""

    roc: Drawing
    pr: Drawing
    panes: list[Pane]
    optima: Sequence[str]
    #: For each metric, its rules with the goals that they set.
    targets: dict[str, dict[str, str]]


def build(content: Content, canvas: Canvas, results: Sequence[Result]) -> Explorer:
    """Draw the explorer for these results, and work out all that it can show."""
    lang, first = content.locale.lang, results[0]
    band = len(results) == 1 and min(first.n_pos, first.n_neg) <= _BANDED
    asked = {"band": band, "intervals": False, **content.options.settings._asdict()}
    roc = canvas.draw("roc", lambda ax: _followed(plot.roc(results, ax, lang=lang, **asked)))
    pr = canvas.draw("pr", lambda ax: _followed(plot.pr(results, ax, lang=lang)))
    panes = [_pane(content, canvas, result, i, roc, pr) for i, result in enumerate(results)]
    targets = {
        metric: {explorer.target_rule(metric, goal): numbers.level(goal) for goal in explorer.GOALS}
        for metric in explorer.TARGETS
    }
    return Explorer(roc, pr, panes, explorer.OPTIMA, targets)


def _followed(ax: Axes) -> Axes:
    """Name the legend's entry for a lone cut-off, so that the script can keep it true."""
    labels = {line.get_label() for line in ax.lines if line.get_gid() == "ff-point-0"}
    for text in getattr(ax.get_legend(), "texts", ()):
        if text.get_text() in labels:
            text.set_gid("ff-cutoff")
    return ax


def _pane(
    content: Content, canvas: Canvas, result: Result, index: int, roc: Drawing, pr: Drawing
) -> Pane:
    curve, cutoff, word = result.curve, result.decision.cutoff, content.locale.word
    assert curve is not None
    assert cutoff is not None
    stops, wording, higher = explorer.stops_of(curve, cutoff), curve._wording, curve._ranking.higher
    chart = canvas.draw(
        "distributions",
        partial(
            plot.distributions, result, classes=content.class_names(), lang=content.locale.lang
        ),
    )
    readings, shown = _readings(content, result, stops)
    tp, fp, fn, tn = stops.cells
    for key, counts in zip(
        (*CELLS, "called", "spared"), (*stops.cells, tp + fp, fn + tn), strict=True
    ):
        shown[key] = list(map(numbers.count, counts.tolist()))
    shown["threshold"] = [word(wording.text(score)) for score in stops.scores]
    shown["condition"] = [word(typeset(wording.condition(x, higher))) for x in stops.scores]
    fpr, tpr = stops.values("fpr"), stops.values("sensitivity")
    edges, (bottom, top) = chart.pixels(chart.ax.get_xlim(), chart.ax.get_ylim())
    data = {
        "start": stops.start,
        "higher": higher,
        "jumps": stops.jumps | {"start": stops.start},
        "shown": shown,
        # What a typed number is compared with, where the thresholds' texts are not all numbers.
        "numbers": list(map(str, stops.scores)) if wording.censored else None,
        "rating": bool(wording.levels),
        "frame": {"spared": edges[not higher], "top": top, "bottom": bottom},
        "distributions": chart.pixels(stops.lines, 0)[:1],
        "roc": [*roc.pixels(fpr, tpr), roc.pixels(fpr, fpr)[1]],
        "pr": pr.pixels(tpr, stops.values("ppv")),
    }
    remarks = [content.say("page.thinned", count=len(stops.scores))] * (not stops.complete)
    remarks += [content.say("page.weighted")] * curve._ranking.weighted
    return Pane(
        content.name(result), COLOURS[index], DASHES[index], chart, content.matrix(result), readings, remarks,
        shown["threshold"] if wording.levels else [], data,
    )  # fmt: skip


def _readings(
    content: Content, result: Result, stops: Stops
) -> tuple[list[Reading], dict[str, list[str]]]:
    """Return the metrics' lines, and each one's text at every stop."""
    decision, readings, shown = result.decision, [], {}

    def add(key: str, metric: str, name: str, scales: tuple[float, float] = (1, 1)) -> None:
        written, style = about(metric).written, about(metric).style
        for cells, scale in zip(("TP|FN", "FP|TN"), scales, strict=True):
            written = written if scale == 1 else re.sub(cells, rf"{scale:.4g} × \g<0>", written)
        parts = re.split("(TP|FP|FN|TN)", written.replace(" - ", " − "))
        readings.append(Reading(key, name, parts, style == "percent"))
        shown[key] = list(map(numbers.STYLES[style], stops.values(metric, scales).tolist()))

    for metric in dict.fromkeys((*content.table_metrics(), "fpr", "flagged")):
        add(metric, metric, content.metric_name(metric))
    for metric in PREDICTIVE if content.is_restated(decision) else ():
        scales = decision.class_scales
        add(f"restated_{metric}", metric, content.metric_name(metric, decision), scales)
    readings.sort(key=lambda reading: not reading.is_share)
    return readings, shown
