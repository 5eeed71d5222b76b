"""Installed fonts for the characters that a figure's own font lacks, Chinese above all."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text

from fourfold._text.tables import width

# Matplotlib's own, for signs; then Simplified Chinese first.
# Before Matplotlib 3.11, a collection shows only its first face, the JP.
FALLBACKS = (
    "DejaVu Sans",
    "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN", "Microsoft YaHei",
    "PingFang SC", "Hiragino Sans GB", "Heiti SC", "DengXian", "SimHei", "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei", "Noto Sans CJK JP", "Noto Sans CJK TC", "Microsoft JhengHei", "Heiti TC",
    "Arial Unicode MS", "Droid Sans Fallback", "Noto Serif CJK SC", "Noto Serif CJK JP", "SimSun",
    "Songti SC", "AR PL UMing CN", "Yu Gothic", "Malgun Gothic", "Apple SD Gothic Neo",
)  # fmt: skip


def texts_of(ax: Axes) -> list[Text]:
    """Return the texts that can hold words. Matplotlib's own search would first lay out every tick."""
    found = [ax.title, *ax.texts]
    for axis in (ax.xaxis, ax.yaxis):
        found += [axis.label, *(x for tick in axis.majorTicks for x in (tick.label1, tick.label2))]
    if (legend := ax.get_legend()) is not None:
        found += [legend.get_title(), *legend.get_texts()]
    return found + [text for child in ax.child_axes for text in texts_of(child)]  # type: ignore[arg-type]


def supply(ax: Axes) -> str:
    """Give each text the fonts that it needs. Return the CJK characters that no font has."""
    lacking: set[str] = set()
    for text in texts_of(ax):
        if text.get_text().isascii():
            continue
        families = list(text.get_fontfamily())
        wanted = _lacking(set(text.get_text()) - {"\n"}, families)
        for look_again in (False, True):
            if wanted:
                borrowed, wanted = _borrow(wanted, _installed(look_again))
                families += borrowed
        text.set_fontfamily(families)
        lacking |= wanted
    return "".join(sorted(c for c in lacking if width(c) == 2 and c.isalpha()))


def _borrow(wanted: set[str], families: Iterable[str]) -> tuple[list[str], set[str]]:
    """Return the first families that have any of these characters, and the characters that none has."""
    borrowed = []
    for family in families:
        if wanted and (left := _lacking(wanted, [family])) != wanted:
            borrowed.append(family)
            wanted = left
    return borrowed, wanted


def _lacking(characters: set[str], families: Iterable[str]) -> set[str]:
    for family in families:
        font = font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[family]))
        )
        characters = {c for c in characters if not font.get_char_index(ord(c))}
    return characters


@cache
def _installed(look_again: bool) -> list[str]:
    """List the fallbacks at hand. Matplotlib's own list misses fonts installed after its first run."""
    manager = font_manager.fontManager
    if look_again:
        for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            with suppress(OSError, RuntimeError):  # A bitmap font, or a damaged one.
                manager.addfont(path)
    known = set(manager.get_font_names())
    return [family for family in FALLBACKS if family in known]
