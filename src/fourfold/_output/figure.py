"""A report's figures as files, at the widths of a journal's columns."""

import io
import math
import re
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from fourfold import plot
from fourfold._analysis.results import Findings, Result
from fourfold._errors import InputError
from fourfold._output.content import Content
from fourfold._stats.areas import CURVE_METRICS
from fourfold._text import Locale
from fourfold.plot import _fonts, _forest, _series
from fourfold.plot._chart import INK, Chart, FontWarning

COLUMN, PAGE, TALLEST = 3.5, 7.2, 9.5  # Inches: 89, 183 and 241 mm.
DPI = 600
MOST_PANELS = 6
_FLAT = ("distributions", "thresholds", "ks")
_STYLE = {
    "font.size": 8, "axes.titlesize": 8, "axes.linewidth": 0.6, "text.color": INK,
    "axes.labelcolor": INK, "axes.edgecolor": INK, "xtick.color": INK, "ytick.color": INK,
    "xtick.major.width": 0.6, "ytick.major.width": 0.6, "xtick.major.size": 2.5, "ytick.major.size": 2.5,
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "svg.fonttype": "none", "svg.hashsalt": "fourfold",
}  # fmt: skip
# Each format's entry for the date, left out so that the same findings give the same bytes.
_VECTOR = {"svg": "Date", "pdf": "CreationDate"}
_ONE_AT_A_TIME = threading.RLock()

Panel = Callable[[Axes], Axes]


@contextmanager
def house_style() -> Iterator[None]:
    """Draw a report the same whatever the caller's Matplotlib settings, and put those back after."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with _ONE_AT_A_TIME, matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # Whether a missing font matters depends on the format, so `_saved` decides.
        warnings.simplefilter("ignore", FontWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def leading(results: Sequence[Result], most: int = MOST_PANELS) -> list[Result]:
    """Return the results with the highest AUCs, in their own order."""
    return [s.result for s in _series.leaders(_series.several(results), most)[0] if s.result]


def panels(content: Content) -> dict[str, list[Panel]]:
    """Return the figures that a report has, by name, each as its panels. The main one is first."""
    findings, options, lang = content.findings, content.options, content.locale.lang

    intervals = {
        "method": options.method(CURVE_METRICS["auc"].methods),
        **options.settings._asdict(),
    }

    def panel(draw: Callable[..., Axes], subject: object, **keywords: Any) -> Panel:
        return partial(draw, subject, lang=lang, **keywords)

    if findings.multiclass is not None:
        found = {"confusion": [panel(plot.confusion, findings.multiclass.model)]}
        if curves := findings.multiclass.model.curves:
            found["roc"] = [panel(plot.roc, curves, **intervals)]
            found["forest"] = [panel(plot.forest, curves, **intervals)]
            found |= {d.__name__: [panel(d, curves)] for d in (plot.pr, plot.gains, plot.lift)}
        return found
    results, classes = findings.overall, content.class_names()

    def matrix(result: Result) -> Panel:
        def draw(ax: Axes) -> Axes:
            if result.decision.cutoff is not None:
                name = Chart(ax, lang).name
                ax.set_title(f"{name(result.score)}\n{name(content.brief_condition(result))}")
            return plot.confusion(result.decision.confusion, ax, classes=classes, lang=lang)

        return draw

    if results[0].curve is None:
        return {"confusion": [matrix(results[0])]}
    best = leading(results)
    found = {
        "roc": [panel(plot.roc, results, **intervals)],
        **{draw.__name__: [panel(draw, results)] for draw in (plot.pr, plot.gains, plot.lift)},
        "confusion": list(map(matrix, best)),
        "distributions": [panel(plot.distributions, r, classes=classes) for r in best],
        **{draw.__name__: [panel(draw, r) for r in best] for draw in (plot.thresholds, plot.ks)},
        "forest": [panel(plot.forest, findings.results)],
    }
    if options.probability:
        found |= {d.__name__: [panel(d, results)] for d in (plot.calibration, plot.decision)}
    return found


def main_figure(findings: Findings, locale: Locale) -> Figure:
    """Return the journal figure: the ROC curves, the matrix of predictions, or for classes both."""
    with house_style():
        return _figure(Content(findings, locale), None)


def png(findings: Findings, locale: Locale) -> bytes:
    """Return the journal figure as a PNG of 600 dots an inch."""
    return render(findings, locale, Path("main.png"))


def render(findings: Findings, locale: Locale, path: Path) -> bytes:
    """Return a figure file. If the last word of its name is a figure's, it holds that figure."""
    word = re.split("[^a-z]+", re.sub("[^a-z]+$", "", path.stem.lower()))[-1]
    with house_style():
        figure = _figure(Content(findings, locale), word if word in plot.__all__ else None)
        return _saved(figure, path.suffix.lower()[1:])


def fit_forest(figure: Figure) -> None:
    """Make a figure that holds a forest plot as tall as its rows need."""
    figure.set_size_inches(PAGE, _forest.height(len(figure.axes[0].get_yticks())))


def has_many_classes(findings: Findings) -> bool:
    """Say whether a report's confusion matrix needs more room than other charts."""
    return findings.multiclass is not None and len(findings.multiclass.model.classes) > 6


def _figure(content: Content, name: str | None) -> Figure:
    available, findings = panels(content), content.findings
    if name is not None and name not in available:
        key = "no_probability" if name in ("calibration", "decision") else "no_such"
        raise InputError(f"files.{key}_figure", name=name, allowed=list(available))
    chosen = [name] if name else list(available)[: 1 if findings.multiclass is None else 2]
    drawn = [panel for each in chosen for panel in available[each]]
    columns = min(len(drawn), 2)
    rows, ratios = math.ceil(len(drawn) / columns), [1.0] * columns
    width, height = (COLUMN, PAGE)[columns - 1], 2.8 if name in _FLAT else 3.4
    if "confusion" in chosen and has_many_classes(findings):
        width, height, ratios[0] = (5.5, PAGE)[columns - 1], (5.3, 4.1)[columns - 1], 1.4
    figure = Figure(figsize=(width, min(rows * height, TALLEST)), layout="constrained")
    parts = figure.subfigures(rows, columns, squeeze=False, width_ratios=ratios).flat
    for letter, panel, part in zip("ABCDEF", drawn, parts, strict=False):
        panel(part.add_subplot())
        if len(drawn) > 1:
            part.suptitle(letter, x=0.01, ha="left", fontweight="bold", fontsize=10)
    if name == "forest":
        fit_forest(figure)
    return figure


def _saved(figure: Figure, kind: str) -> bytes:
    if kind != "svg" and (lacking := "".join(map(_fonts.supply, figure.axes))):
        raise InputError("plot.no_font", characters=lacking[:8])
    # Journals ask for TrueType, as which the outlines of most CJK fonts cannot be embedded.
    borrowed = any(
        {*x.get_fontfamily()[1:]} - {"DejaVu Sans"}
        for ax in figure.axes
        for x in _fonts.texts_of(ax)
    )
    matplotlib.rcParams["pdf.fonttype"] = 3 if borrowed else 42
    file = io.BytesIO()
    if kind in _VECTOR:
        figure.savefig(file, format=kind, dpi=DPI, metadata={_VECTOR[kind]: None})
    else:  # Journals take no alpha channel.
        figure.set_dpi(DPI)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
        image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
        image.save(file, "png" if kind == "png" else "tiff", dpi=(DPI, DPI), compression="tiff_lzw")
    return file.getvalue()
