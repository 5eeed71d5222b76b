"""A quick way to draw an axis of numbers. Matplotlib's takes longer than all the rest of a chart."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from fourfold._render.page.svg import ASCENT, DESCENT, SvgRenderer, width_of
from fourfold._stats.arrays import Array
from fourfold.plot._lettering import LINE, unescaped


@contextmanager
def drawn_plainly(ax: Axes) -> Iterator[None]:
    """Have a `PlainAxis` stand in for each axis whose ticks are level, in the usual place and unworded."""
    stand_ins = []
    for axis in (ax.xaxis, ax.yaxis):
        labels = [tick.label1 for tick in axis.majorTicks]
        if all(x.get_visible() and not x.get_rotation() and not x.get_text() for x in labels):
            axis.set_visible(False)
            stand_ins.append(PlainAxis(axis))
            ax.add_artist(stand_ins[-1])
    yield
    for plain in stand_ins:
        plain.axis.set_visible(True)
        plain.remove()


class PlainAxis(Artist):
    """Draws the grid, ticks and label of an axis at the bottom or the left, as its first tick looks."""

    zorder = 0.5

    def __init__(self, axis: Axis) -> None:
        super().__init__()
        self.axis = axis
        self.tick = axis.majorTicks[0]
        self.is_x = axis is axis.axes.xaxis
        self.font = axis.label.get_fontproperties()
        self.ink = to_rgba(axis.label.get_color())

    def draw(self, renderer: Any) -> None:
        """Draw on an `SvgRenderer`."""
        axis = self.axis
        tick = self.tick
        box = self.axis.axes.bbox
        low, high = sorted(axis.get_view_interval())
        values = np.asarray(axis.get_majorticklocs())
        texts = axis.get_major_formatter().format_ticks(values.tolist())
        # A tick at the very end stays, whatever the rounding.
        shown = np.abs(values - (low + high) / 2) <= (high - low) * (0.5 + 1e-10)
        texts = [text for text, is_shown in zip(texts, shown, strict=True) if is_shown]
        points = axis.axes.transData.transform(np.column_stack([values[shown]] * 2))
        places = points[:, 0 if self.is_x else 1]
        near, far = box.intervaly if self.is_x else box.intervalx
        self._rule(renderer, tick.gridline, tick.gridline.get_linewidth(), places, near, far)
        edge = near - tick.tick1line.get_markersize()
        self._rule(
            renderer, tick.tick1line, tick.tick1line.get_markeredgewidth(), places, near, edge
        )
        start = edge - tick.get_pad()  # type: ignore[func-returns-value]
        if self.is_x:
            self._write_under(renderer, texts, places, start)
        else:
            self._write_beside(renderer, texts, places, start)

    def _rule(
        self, renderer: SvgRenderer, like: Line2D, width: float, places: Array, near: float, far: float
    ) -> None:  # fmt: skip
        """Draw a line across the axis at each place."""
        if not (like.get_visible() and places.size):
            return
        ends = np.column_stack([places.repeat(2), np.tile([near, far], places.size)])
        path = Path(ends if self.is_x else ends[:, ::-1], [Path.MOVETO, Path.LINETO] * places.size)
        gc = renderer.new_gc()
        gc.set_foreground(to_rgba(like.get_color(), like.get_alpha()))
        gc.set_linewidth(width)
        renderer.draw_path(gc, path, IdentityTransform())

    def _write_under(
        self, renderer: SvgRenderer, texts: list[str], places: Array, top: float
    ) -> None:
        font = self.font
        ink = self.ink
        box = self.axis.axes.bbox
        size = font.get_size_in_points()
        y = renderer.height - top + ASCENT * size
        for text, x in zip(texts, places.tolist(), strict=True):
            renderer.write(text, x, y, "center", font, ink)
        y += size + self.axis.labelpad
        if offset := self.axis.get_major_formatter().get_offset():
            renderer.write(offset, box.x1, y, "right", font, ink)
        for line in self._label_lines():
            renderer.write(line, (box.x0 + box.x1) / 2, y, "center", font, ink)
            y += LINE * size

    def _write_beside(
        self, renderer: SvgRenderer, texts: list[str], places: Array, right: float
    ) -> None:
        font = self.font
        ink = self.ink
        box = self.axis.axes.bbox
        size = font.get_size_in_points()
        for text, y in zip(texts, places.tolist(), strict=True):
            renderer.write(text, right, renderer.height - y + ASCENT * size / 2, "right", font, ink)
        if offset := self.axis.get_major_formatter().get_offset():
            renderer.write(
                offset, box.x0, renderer.height - box.y1 - DESCENT * size, "left", font, ink
            )
        widest = max((width_of(text, font) for text in texts), default=0)
        x = right - widest - self.axis.labelpad - DESCENT * size
        for line in reversed(self._label_lines()):
            renderer.write(
                line, x, renderer.height - (box.y0 + box.y1) / 2, "center", font, ink, 90
            )
            x -= LINE * size

    def _label_lines(self) -> list[str]:
        return unescaped(self.axis.get_label_text()).splitlines()
