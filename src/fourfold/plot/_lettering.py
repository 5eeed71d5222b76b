"""How much room words take, worked out from the font before anything is laid out."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags

from fourfold._text import names
from fourfold._text.tables import width

# As multiples of the size of the type.
_LONE_LINE = 1.0
LINE = 1.2  # Each of several lines.
_CHINESE = 0.1  # What Chinese adds to a line.


class Lettering:
    """Type of one size in the present font. Every length is in points."""

    def __init__(self, size: float | str) -> None:
        self.size = FontProperties(size=size).get_size_in_points()
        # Asked with its size, Matplotlib would search every installed font again for each size.
        self._file = font_manager.findfont(FontProperties())

    def width(self, text: str) -> float:
        """Return the width of a text's longest line."""
        return self.size * _width(self._file, text)

    def height(self, text: str) -> float:
        """Return the height of all of a text's lines."""
        lines = text.split("\n")
        plain = _LONE_LINE if len(lines) == 1 else LINE * len(lines)
        return self.size * (plain + _CHINESE * sum(width(line) > len(line) for line in lines))

    def depth(self, text: str, degrees: float) -> float:
        """Return the height of a text that is turned by so many degrees."""
        angle = math.radians(degrees)
        return self.width(text) * abs(math.sin(angle)) + self.height(text) * abs(math.cos(angle))

    def fitted(self, texts: Sequence[str], room: float, lines: int = 1) -> list[str]:
        """Wrap and shorten names that are seen together, and write them for Matplotlib."""
        least = 4 * self.size  # In less, a name would say nothing.
        return [escaped(x) for x in names.fitted(texts, max(room, least), lines, self.width)]

    def wraps_whole(self, texts: Sequence[str], room: float, lines: int) -> bool:
        """Say whether names fit with nothing cut from them and no word broken."""
        return all(names.wraps_whole(text, room, lines, self.width) for text in texts)


def escaped(text: str) -> str:
    """Write a user's text so that Matplotlib reads nothing into it."""
    text = text.replace("$", r"\$")
    if text.startswith("_"):  # A legend would skip it.
        return "\u200b" + text
    return text


def unescaped(text: str) -> str:
    """Return the text that `escaped` was given."""
    return text.removeprefix("\u200b").replace(r"\$", "$")


def size_of(ax: Axes, whole_place: bool = False) -> tuple[float, float]:
    """Return the width and the height that the axes have now. A layout seldom leaves them less.

    Square axes do not fill their place in the figure. With `whole_place`, that place is measured.
    """
    box = ax.get_position(original=whole_place).transformed(ax.figure.transSubfigure)
    return box.width * 72 / ax.figure.dpi, box.height * 72 / ax.figure.dpi


@lru_cache(maxsize=4096)
def _width(file: str, text: str) -> float:
    return max(sum(_advance(file, character) for character in line) for line in text.split("\n"))


@cache
def _advance(file: str, character: str) -> float:
    """Return a character's width at a size of 1. Chinese is square, in whichever font it is drawn."""
    font = font_manager.get_font(file)
    if not font.get_char_index(ord(character)):
        return min(width(character), 1)
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
