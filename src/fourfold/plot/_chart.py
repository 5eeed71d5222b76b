"""What all figures share: their colours and dashes, their words, and the finish of their axes."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._text import LANGUAGES, Language, Locale, Text
from fourfold._text.tables import width
from fourfold.plot import _fonts

# The first seven are Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
    "#56b4e9", "#222222", "#882255", "#999933", "#332288",
)  # fmt: skip
# In line widths. Each line has its own, so that the lines differ in grey too.
DASHES = (
    (), (4, 1.4), (1.2, 1.2), (5, 1.2, 1.2, 1.2), (8, 2),
    (2.4, 2.4), (4, 1, 1, 1, 1, 1), (1, 2.6), (8, 1.2, 2.5, 1.2), (2.4, 1, 2.4, 3),
)  # fmt: skip
MARKERS = "osD^vPX<>p"
INK, POSITIVE, NEGATIVE, GUIDE, FAINT = "#1c232b", "#a8324e", "#4a6b82", "#858c94", "#c9cdd2"

Place = Literal["upper left", "upper center", "upper right", "lower left", "lower right", "best"]


class FontWarning(UserWarning):
    """No installed font can draw some of a figure's text."""


def line_style(index: int) -> dict[str, Any]:
    """Return the look of one of several lines."""
    at = index % len(COLOURS)
    return {"color": COLOURS[at], "linestyle": (0, DASHES[at]) if at else "-", "linewidth": 1.4}


def shortened(text: str, columns: int) -> str:
    """Cut the middle out of a long name. Names often differ only at their ends.

    >>> shortened("a_very_long_name_2026", 12)
    'a_very…_2026'
    """
    keep = columns
    short = text
    while width(short) > columns:
        keep -= 1
        short = f"{text[: keep - keep // 2]}…{text[len(text) - keep // 2 :]}"
    return short


def check_names(classes: Sequence[object] | None, size: int) -> None:
    """Refuse names that are not one for each class."""
    if classes is not None and len(classes) != size:
        raise InputError("plot.class_names", given=len(classes), size=size)


class PlotArea:
    """One pair of axes while it is drawn on."""

    def __init__(
        self, ax: Axes | None, lang: Language, size: tuple[float, float] = (4.8, 4.6)
    ) -> None:
        checks.one_of("lang", lang, LANGUAGES)
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
        self.ax, self.locale = ax, Locale(lang)

    def say(self, name: str, /, **values: object) -> str:
        """Word an entry of the figures' catalogue."""
        return self.locale.say(f"plot.{name}", **values)

    def name(self, given: object, columns: int = 26) -> str:
        """Write a user's name for something, so that Matplotlib reads nothing into it."""
        text = shortened(self.locale.word(given), columns).replace("$", r"\$")
        if text.startswith("_"):  # A legend would skip it.
            return "\u200b" + text
        return text

    def entry(self, figure: str, name: object) -> str:
        """Write a line's entry in the legend: its figure first, so that the figures line up."""
        return "\u2002".join(filter(None, (figure, self.name(name, 24))))

    def class_names(self, given: Sequence[object] | None) -> list[str]:
        """Name the classes; by default, the positive and the negative one."""
        return [
            self.name(x, 16)
            for x in ((Text("words.positive"), Text("words.negative")) if given is None else given)
        ]

    def guide(self, x: Any, y: Any, label: str | None = None, **style: Any) -> None:
        """Draw a line to judge the others against."""
        look: dict[str, Any] = {"color": GUIDE, "linewidth": 0.8, "linestyle": (0, (3, 3))}
        self.ax.plot(x, y, label=label, zorder=1.5, **look | style)

    def point(self, x: Any, y: Any, index: int, **style: Any) -> None:
        """Mark points of one of several lines."""
        look: dict[str, Any] = {
            "marker": MARKERS[index % len(MARKERS)], "color": line_style(index)["color"], "markersize": 6,
            "markeredgecolor": "white", "markeredgewidth": 0.8, "linestyle": "", "zorder": 4,
        }  # fmt: skip
        self.ax.plot(x, y, **look | style)

    def unit(self, axes: str, percent: bool = False) -> None:
        """Let ``"x"``, ``"y"`` or ``"xy"`` run from 0 to 1, with room for a line along the edge."""
        for name in axes:
            axis = getattr(self.ax, f"{name}axis")
            self.ax.set(**{f"{name}lim": (-0.02, 1.02)})
            axis.set_ticks([0, 0.2, 0.4, 0.6, 0.8, 1])
            axis.set_major_formatter(PercentFormatter(1, 0) if percent else "{x:.1f}")
        if axes == "xy":
            self.ax.set_box_aspect(1)

    def few_ticks(self, axis: Any) -> None:
        """Give an axis a handful of round ticks."""
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))

    def legend(self, place: Place, title: str | None = None, columns: int = 1) -> None:
        """List everything that has a label, if anything has."""
        handles, labels = self.ax.get_legend_handles_labels()
        if handles:
            self.ax.legend(
                handles, labels, loc=place, ncols=columns, title=title, alignment="left", fontsize="small",
                title_fontsize="small", framealpha=0.85, edgecolor="none", fancybox=False, handlelength=2.2,
                handletextpad=0.5, labelspacing=0.3, borderpad=0.3, borderaxespad=0.4, columnspacing=1.2,
            )  # fmt: skip

    def finish(self, x: str, y: str, grid: Literal["both", "x", "y"] | None = "both") -> Axes:
        """Label the axes, tidy them, and see to the fonts."""
        ax = self.ax
        ax.set(xlabel=x, ylabel=y, axisbelow=True)
        ax.spines[["top", "right"]].set_visible(False)
        if grid is not None:
            ax.grid(True, axis=grid, color=GUIDE, alpha=0.18, linewidth=0.5)
        if lacking := _fonts.supply(ax):
            warnings.warn(self.say("no_font", characters=lacking[:8]), FontWarning, stacklevel=3)
        return ax
