"""A report's figures as files, at the widths of a journal's columns."""

import io
import math
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from fourfold import plot
from fourfold._blocks import Chart, Document, Panel
from fourfold._errors import InputError
from fourfold._text import Locale
from fourfold.plot import _fonts, _forest
from fourfold.plot._chart import INK, FontWarning, PlotArea

COLUMN, PAGE, TALLEST = 3.5, 7.2, 9.5  # Inches: 89, 183 and 241 mm.
DPI = 600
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


@contextmanager
def house_style() -> Iterator[None]:
    """Draw a report the same whatever the caller's Matplotlib settings, and put those back after."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with _ONE_AT_A_TIME, matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # Whether a missing font matters depends on the format, so `_saved` decides.
        warnings.simplefilter("ignore", FontWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def draw(panel: Panel, ax: Axes, locale: Locale) -> Axes:
    """Draw one panel."""
    function = getattr(plot, panel.draw) if isinstance(panel.draw, str) else panel.draw
    function(panel.subject, ax, lang=locale.lang, **panel.keywords)
    return ax


def render(document: Document) -> bytes:
    """Return a figure file. If the last word of its name is a figure's, it holds that figure."""
    path = PurePath(document.file_name.lower())
    word = re.split("[^a-z]+", re.sub("[^a-z]+$", "", path.stem))[-1]
    chart = document.chart(word if word in plot.__all__ else None)
    return saved(chart, document.locale, path.suffix[1:])


def saved(chart: Chart, locale: Locale, kind: str) -> bytes:
    """Return a chart as a file of this kind. A picture has 600 dots an inch."""
    with house_style():
        return _saved(_figure(chart, locale), kind)


def fit_rows(figure: Figure) -> None:
    """Make a figure that holds a forest plot as tall as its rows need."""
    figure.set_size_inches(PAGE, _forest.height(len(figure.axes[0].get_yticks())))


def _figure(chart: Chart, locale: Locale) -> Figure:
    columns = min(len(chart.panels), 2)
    rows, ratios = math.ceil(len(chart.panels) / columns), [1.0] * columns
    width, height = COLUMN if columns == 1 else PAGE, 2.8 if chart.shape == "flat" else 3.4
    if chart.shape == "large":
        (width, height), ratios[0] = (5.5, 5.3) if columns == 1 else (PAGE, 4.1), 1.4
    figure = Figure(figsize=(width, min(rows * height, TALLEST)), layout="constrained")
    parts = figure.subfigures(rows, columns, squeeze=False, width_ratios=ratios).flat
    for letter, panel, part in zip("ABCDEF", chart.panels, parts, strict=False):
        ax = part.add_subplot()
        ax.set_title("\n".join(map(PlotArea(ax, locale.lang).name, panel.title)))
        draw(panel, ax, locale)
        if len(chart.panels) > 1:
            part.suptitle(letter, x=0.01, ha="left", fontweight="bold", fontsize=10)
    if chart.shape == "rows":
        fit_rows(figure)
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
