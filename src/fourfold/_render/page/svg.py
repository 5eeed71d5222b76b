"""A Matplotlib renderer that writes SVG for the inside of a page.

Beside Matplotlib's own it is quicker, writes half as much, leaves the font to the page, and widens
the picture to hold every label, so that no layout has to be worked out first.
"""

import base64
import io
import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup, escape
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from fourfold._render.page.markup import tag
from fourfold._stats.arrays import Array
from fourfold.plot import _fonts
from fourfold.plot._lettering import Lettering

# As shares of the size of the type: how far letters reach above the baseline, and below it.
ASCENT, DESCENT = 0.76, 0.24
_SPARE = 3  # Points kept free round a text, for a font that is larger than ours.
_BOLDER = 1.14  # How much wider bold type is.
_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}
_CAPS = {"butt": None, "round": "round", "projecting": "square"}
# Each of Matplotlib's codes as a command, with the number of points that it takes.
_COMMANDS = {
    int(Path.MOVETO): ("m", 1),
    int(Path.LINETO): ("l", 1),
    int(Path.CURVE3): ("q", 2),
    int(Path.CURVE4): ("c", 3),
    int(Path.CLOSEPOLY): ("z", 0),
}


class SvgRenderer(RendererBase):
    """Writes one figure of 72 dots an inch. An artist whose gid is ``ff-name`` gets the class ``name``."""

    def __init__(self, figure: Figure, prefix: str) -> None:
        """Start an empty picture. Its ids begin with `prefix`, which must be unique on the page."""
        super().__init__()
        self.figure = figure
        self._prefix = prefix
        self.width, self.height = figure.bbox.size
        self._flip = Affine2D().scale(1, -1).translate(0, self.height)
        self._parts: list[str] = []
        self._closings: list[str] = []
        self._definitions: dict[tuple[str, str], str] = {}
        self._corners = [(0.0, 0.0), (self.width, self.height)]
        # Matplotlib hands over each line of a longer text without saying how the text is aligned.
        self._alignments = {
            line: _alignment(text)
            for ax in figure.axes
            for text in _fonts.texts_of(ax)
            for line in text.get_text().split("\n")
        }

    def svg(self, title: str) -> Markup:
        """Draw the figure, and return it as an element."""
        self.figure.draw(self)
        corner = np.min(self._corners, axis=0)
        box = " ".join(map(_short, (*corner, *np.max(self._corners, axis=0) - corner)))
        definitions = (
            f'<{name} id="{key}"{rest}' for (name, rest), key in self._definitions.items()
        )
        inner = Markup(f"<defs>{''.join(definitions)}</defs>{''.join(self._parts)}")
        return tag("svg", inner, viewBox=box, role="figure", aria_label=title)

    def write(
        self, words: str, x: float, y: float, alignment: str, font: FontProperties, colour: Any,
        angle: float = 0,
    ) -> None:  # fmt: skip
        """Write a line of text. The point, measured from the top left, is on its baseline."""
        anchor, share = _ANCHORS[alignment]
        size = font.get_size_in_points()
        length = width_of(words, font)
        cos, sin = _direction(angle)
        for along in (-share * length - _SPARE, (1 - share) * length + _SPARE):
            for up in (ASCENT * size + _SPARE, -DESCENT * size - _SPARE):
                self._corners.append((x + along * cos - up * sin, y - along * sin - up * cos))
        look = {
            "x": _short(x),
            "y": _short(y),
            "font-size": _short(size),
            "font-weight": "bold" if _is_bold(font) else None,
            "text-anchor": anchor if share else None,
            "fill": _colour(colour),
            "transform": f"rotate({-angle:g} {_short(x)} {_short(y)})" if angle else None,
            "xml:space": "preserve" if "  " in words else None,
        }
        self._parts.append(f"<text{_attributes(look)}>{escape(words)}</text>")

    # What follows is Matplotlib's interface, which `RendererBase` describes.

    def open_group(self, s: str, gid: Any = None) -> None:
        is_named = str(gid).startswith("ff-")
        self._parts.append(f'<g class="{gid[3:]}">' if is_named else "")
        self._closings.append("</g>" if is_named else "")

    def close_group(self, s: str) -> None:
        self._parts.append(self._closings.pop())

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        is_line = rgbFace is None
        cleaned = path.cleaned(
            transform + self._flip,
            remove_nans=True,
            clip=(0, 0, self.width, self.height) if is_line and gc.get_clip_rectangle() else None,
            simplify=is_line and path.should_simplify,
            curves=True,
        )
        if outline := _outline(cleaned, 10):
            self._parts.append(f'<path d="{outline}"{_paint(gc, rgbFace)}{self._clip(gc)}/>')

    def draw_markers(
        self, gc: GraphicsContextBase, marker_path: Path, marker_trans: Transform, path: Path,
        trans: Transform, rgbFace: Any = None,
    ) -> None:  # fmt: skip
        shape = marker_path.cleaned(marker_trans + Affine2D().scale(1, -1), curves=True)
        key = self._define("path", f' d="{_outline(shape, 100)}"{_paint(gc, rgbFace)}/>')
        points = (trans + self._flip).transform(path.vertices)
        uses = "".join(
            f'<use href="#{key}" x="{_short(x)}" y="{_short(y)}"/>'
            for x, y in points[np.isfinite(points).all(axis=1)].tolist()
        )
        self._parts.append(f"<g{self._clip(gc)}>{uses}</g>")

    def draw_text(
        self, gc: GraphicsContextBase, x: float, y: float, s: str, prop: FontProperties,
        angle: float, ismath: Any = False, mtext: Text | None = None,
    ) -> None:  # fmt: skip
        # The reader's font has other widths, so a text is held by the point that it is aligned on.
        alignment = self._alignments.get(s, "left") if mtext is None else _alignment(mtext)
        along = _ANCHORS[alignment][1] * width_of(s, prop)
        cos, sin = _direction(angle)
        self.write(s, x + along * cos, y - along * sin, alignment, prop, gc.get_rgb(), angle)

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        file = io.BytesIO()
        Image.fromarray(im[::-1]).save(file, "png")
        height, width = (side / self.get_image_magnification() for side in im.shape[:2])
        place = {"x": x, "y": self.height - y - height, "width": width, "height": height}
        address = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
        look = {name: _short(length) for name, length in place.items()} | {"href": address}
        self._parts.append(f"<image{_attributes(look)}{self._clip(gc)}/>")

    def get_image_magnification(self) -> float:
        return 3

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return width_of(s, prop), size, DESCENT * size

    def _define(self, name: str, rest: str) -> str:
        return self._definitions.setdefault((name, rest), f"{self._prefix}{len(self._definitions)}")

    def _clip(self, gc: GraphicsContextBase) -> str:
        if (box := gc.get_clip_rectangle()) is None:
            return ""
        left, bottom, width, height = box.bounds
        x, y, width, height = map(_short, (left, self.height - bottom - height, width, height))
        inner = f'><rect x="{x}" y="{y}" width="{width}" height="{height}"/></clipPath>'
        return f' clip-path="url(#{self._define("clipPath", inner)})"'


def width_of(text: str, font: FontProperties) -> float:
    """Return the width of a text, in points."""
    width = _lettering(font.get_size_in_points()).width(text)
    return _BOLDER * width if _is_bold(font) else width


def _is_bold(font: FontProperties) -> bool:
    return font.get_weight() in ("bold", 700)


@cache
def _lettering(size: float) -> Lettering:
    return Lettering(size)


def _alignment(text: Text) -> str:
    """Return how a text is aligned along its own direction."""
    if text.get_rotation() and text.get_rotation_mode() != "anchor":
        return "center"
    return text.get_horizontalalignment()


def _direction(degrees: float) -> tuple[float, float]:
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def _short(length: float) -> str:
    return f"{round(length, 2):g}"


def _colour(channels: Sequence[float]) -> str:
    return "#" + bytes(round(255 * channel) for channel in channels[:3]).hex()


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f' {name}="{value}"' for name, value in values.items() if value is not None)


def _paint(gc: GraphicsContextBase, face: Sequence[float] | None) -> str:
    """Return the attributes of a shape's fill and stroke."""

    def colouring(part: str, channels: Sequence[float]) -> dict[str, Any]:
        opacity = channels[3] if len(channels) > 3 else 1
        if gc.get_forced_alpha():
            opacity = gc.get_alpha()
        return {
            part: _colour(channels),
            f"{part}-opacity": None if opacity == 1 else _short(opacity),
        }

    look = {"fill": "none"} if face is None else colouring("fill", face)
    if gc.get_linewidth():
        dashes = gc.get_dashes()[1]
        look |= colouring("stroke", gc.get_rgb()) | {
            "stroke-width": _short(gc.get_linewidth()),
            "stroke-linecap": _CAPS[gc.get_capstyle()],
        }
        if dashes is not None:
            look["stroke-dasharray"] = " ".join(map(_short, np.asarray(dashes)))
    return _attributes(look)


def _outline(path: Path, parts: int) -> str:
    """Write a cleaned path in relative steps, which are short, rounded to one in `parts` of a point."""
    codes: Array = np.asarray(path.codes)[:-1]
    # The vertex that closes a polygon is unused, and is left in the units of the data.
    vertices = np.where(codes[:, None] == Path.CLOSEPOLY, 0, np.asarray(path.vertices)[:-1])
    points = np.rint(vertices * parts).astype(int)
    written = []
    last = None
    given = 0  # How many of the present command's points have been written.
    x = y = 0
    start = (x, y)
    for code, (to_x, to_y) in zip(codes.tolist(), points.tolist(), strict=True):
        command, size = _COMMANDS[code]
        if command != last or command == "m":
            written.append(command)
            last = command
        if command == "z":
            x, y = start
            continue
        written += _step(to_x - x, parts), _step(to_y - y, parts)
        # The control points of a curve are all measured from where it starts.
        given = (given + 1) % size
        if given == 0:
            x, y = to_x, to_y
        if command == "m":
            start = (x, y)
    return "".join(written)


@cache
def _step(length: int, parts: int) -> str:
    """Write a length after a space or its sign.

    >>> _step(120, 10), _step(-5, 10), _step(0, 10)
    (' 12', '-.5', ' 0')
    """
    return ("-" if length < 0 else " ") + (f"{abs(length) / parts:g}".lstrip("0") or "0")
