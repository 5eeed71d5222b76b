"""Figures as SVG that can stand inside a page, and be found again by its script."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from fourfold._output import figure
from fourfold._stats.arrays import Numbers
from fourfold._text import Locale

SQUARE, FLAT = (3.4, 3.3), (4.6, 3.1)
_MARGINS = np.array([0.58, 0.52, 0.1, 0.06])  # Inches at the left, bottom, right and top.

# Room is measured in a wide font, since the reader's is not known.
_SCREEN: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.titley": 1.0,
    "path.simplify_threshold": 0.25,
}


class Drawing(NamedTuple):
    """A finished chart, with its title and a sentence on how to read it."""

    name: str
    title: str
    caption: str
    svg: Markup
    ax: Axes

    def pixels(self, x: Numbers, y: Numbers) -> list[list[float | None]]:
        """Return where points stand in the SVG: all the x, then all the y. Undefined ones are None."""
        points = self.ax.transData.transform(np.column_stack(np.broadcast_arrays(x, y)))
        points[:, 1] = self.ax.figure.bbox.height - points[:, 1]
        return [[v if v == v else None for v in axis] for axis in points.T.round(2).tolist()]


class Canvas:
    """Draws the charts of one page."""

    def __init__(self, locale: Locale) -> None:
        self.locale, self._numbers = locale, count()

    def draw(
        self, name: str, panel: figure.Panel, size: tuple[float, float] | None = SQUARE
    ) -> Drawing:
        """Draw a chart. Without a size, it is a forest plot and takes the height of its rows."""
        width, height = size or SQUARE
        # Measuring every label for a layout doubles a chart's cost, so only users' words get one.
        left, bottom, right, top = _MARGINS / [width, height, width, height]
        sheet = Figure((width, height), dpi=72, frameon=False)
        ax = panel(sheet.add_subplot())
        sheet.subplots_adjust(left, bottom, 1 - right, 1 - top)
        if size == FLAT:
            ax.set_box_aspect(None)
        elif size is None:
            figure.fit_forest(sheet)
        worded = isinstance(ax.xaxis.get_major_formatter(), FuncFormatter)  # Ticks that are words.
        if name == "forest" or worded or "\n" in ax.get_xlabel():
            sheet.set_layout_engine("constrained")
        # Charts that shared the name of a clip path would lose it when one of them is hidden.
        matplotlib.rcParams["svg.hashsalt"] = str(next(self._numbers))
        file = io.StringIO()
        FigureCanvasSVG(sheet).print_svg(file)  # type: ignore[no-untyped-call]
        title, caption = (self.locale.say(f"page.{name}{part}") for part in ("", "_says"))
        return Drawing(name, title, caption, _inline(file.getvalue(), title), ax)


@contextmanager
def canvas(locale: Locale) -> Iterator[Canvas]:
    """Set Matplotlib up for a screen: larger type, and no detail finer than a quarter of a point."""
    with figure.house_style():
        matplotlib.rcParams.update(_SCREEN)
        yield Canvas(locale)


def _inline(svg: str, title: str) -> Markup:
    """Keep the drawing alone, with short numbers, the page's font, and our own ids as classes.

    Every pattern starts at a tag, which no text can hold: Matplotlib has escaped it.
    """
    box = svg.partition('viewBox="')[2].partition('"')[0]
    body = svg[svg.index('<g id="figure_1">') :]
    body = re.sub(
        r'<g id="(?:ff-([\w-]+)|[\w.]+)"', lambda m: f'<g class="{m[1]}"' if m[1] else "<g", body
    )
    body = re.sub(r"<(?:path|use|text) [^>]*>", lambda tag: _tightened(tag[0]), body)
    opening = Markup('<svg viewBox="{}" role="figure" aria-label="{}">').format(box, title)
    return opening + Markup(re.sub(r">\n *<", "><", body))


def _tightened(tag: str) -> str:
    if len(tag) > 2000:  # A curve. A tenth of a point is nothing to it, though it is to a marker.
        return re.sub(r"(?<=\.\d)\d+", "", tag).replace(" \nL ", "L")
    return re.sub(r"(?<=\.\d\d)\d+| \n|font-family: [^;\"]*;? ?", "", tag)
