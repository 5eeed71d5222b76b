"""A table of finished cells that any output can lay out, and its plain-text and HTML forms."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fourfold._text import numbers
from fourfold._text.message import Locale


class Cell(NamedTuple):
    """A number, how it reads, and its style, so that a workbook can keep the number itself."""

    text: str
    value: float
    style: str


class Span(NamedTuple):
    """A value with its interval: one text to read, and three numbers for a workbook."""

    text: str
    value: Cell
    low: Cell
    high: Cell


Row = list[Cell | Span | str]


def number(value: float, style: str = "fixed") -> Cell:
    """Write a number in one of `numbers.STYLES`."""
    return Cell(numbers.STYLES[style](value), value, style)


def score_cell(score: float | str, brief: bool = False) -> Cell:
    """Write a score: in full, or if brief without a long tail of decimals. One in words has no number.

    >>> score_cell(1 / 3, brief=True).text, score_cell(12345678.0, brief=True).text
    ('0.333333', '12345678')
    """
    if isinstance(score, str):
        return Cell(score, math.nan, "exact")
    cell = number(score, "exact")
    is_long = brief and "." in cell.text and len(cell.text) > 9
    return Cell(f"{score:.6g}", score, "brief") if is_long else cell


def heat(share: float) -> tuple[str, str]:
    """Return the fill and the ink of a heat map's cell, from white to dark blue in twenty steps.

    >>> heat(0), heat(1)
    (('FFFFFF', '000000'), ('1F5A96', 'FFFFFF'))
    """
    depth = math.ceil(share * 20) / 20 if share > 0 else 0
    fill = "".join(f"{round(255 + (dark - 255) * min(depth, 1)):02X}" for dark in (31, 90, 150))
    return fill, "FFFFFF" if depth > 0.75 else "000000"


def width(text: str) -> int:
    """Return how many columns of a terminal a text fills.

    >>> width("AUC 曲线")
    8
    """
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def wrap(text: str, columns: int, indent: str) -> list[str]:
    """Break a text into lines: at spaces, and between Chinese characters but not before a stop.

    >>> wrap("one two three", 8, " "), wrap("一二三四，五", 8, "")
    (['one two', ' three'], ['一二三', '四，五'])
    """
    lines = [""]
    for piece in re.findall(
        r" *[（“]?(?:[\u2e80-\u9fff]|[^ \u2e80-\u9fff，。；、]+|.)[，。；：、？）”]*", text
    ):
        if lines[-1].strip() and width(lines[-1] + piece) > columns:
            lines.append(indent + piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def text_of(cell: Cell | Span | str) -> str:
    """Return what a cell says."""
    return cell if isinstance(cell, str) else cell.text


@dataclass(frozen=True)
class Table:
    """Rows under a header. The first `labels` columns are words; the rest are set like numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell | Span | str]]
    title: str = ""
    labels: int = 1
    footnotes: Sequence[str] = ()
    #: For a heat map, a share from 0 to 1 for the cells after the labels, row by row. Margins have none.
    shades: Sequence[Sequence[float]] = ()

    def shade(self, row: int, column: int) -> tuple[str, str] | None:
        """Return a cell's fill and ink, if it is part of a heat map."""
        shares = self.shades[row] if row < len(self.shades) else ()
        return (
            heat(shares[column - self.labels]) if 0 <= column - self.labels < len(shares) else None
        )

    def head(self, most: int, locale: Locale) -> "Table":
        """Keep no more than so many rows, with a footnote on the rest."""
        if (hidden := len(self.rows) - most) <= 0:
            return self
        more = locale.say("report.more_rows", count=hidden)
        return replace(self, rows=self.rows[:most], footnotes=[more, *self.footnotes])

    def lines(self) -> list[str]:
        """Return the header and the rows as aligned lines."""
        rows = [list(map(text_of, row)) for row in (self.header, *self.rows)]
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

        def pad(column: int, text: str) -> str:
            space = " " * (widths[column] - width(text))
            return text + space if column < self.labels else space + text

        return ["  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows]

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.title, *self.lines(), *self.footnotes]))

    def html(self) -> str:
        """Return the table as HTML, with every text escaped."""
        from html import escape

        def cell(
            tag: str, column: int, entry: Cell | Span | str, shade: tuple[str, str] | None = None
        ) -> str:
            style = f"text-align:{'left' if column < self.labels else 'right'}"
            style += ";background:#{};color:#{}".format(*shade) if shade else ""
            inner = escape(text_of(entry))
            if isinstance(entry, Span):  # A narrow table breaks before the interval, not inside it.
                value, space, interval = inner.partition(" (")
                inner = f'{value}<span class="interval">{space}{interval}</span>'
            return f'<{tag} style="{style}">{inner}</{tag}>'

        caption = f"<caption>{escape(self.title)}</caption>" if self.title else ""
        head = "".join(cell("th", *named) for named in enumerate(self.header))
        rows = (
            "".join(cell("td", j, c, self.shade(i, j)) for j, c in enumerate(cells))
            for i, cells in enumerate(self.rows)
        )
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.footnotes)
        return f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{notes}"


# Colours are left to the notebook, so that a dark theme reads as well as a light one.
_NOTEBOOK_STYLE = """<style>
.fourfold {overflow-x: auto}
div.fourfold table {margin: 1em 0 .4em; border-collapse: collapse; table-layout: auto; border-block: 2px solid}
div.fourfold caption {caption-side: top; padding: .3em 0; text-align: left;
  font-weight: 600; color: inherit; white-space: nowrap}
div.fourfold thead {border-bottom: 1px solid}
div.fourfold th, div.fourfold td {padding: .3em .7em; font-variant-numeric: tabular-nums}
div.fourfold td {white-space: nowrap}
div.fourfold td .interval {display: inline-block; white-space: pre}
div.fourfold td:has(.interval) {white-space: normal}
div.fourfold th {word-break: keep-all}
div.fourfold p, div.fourfold li {max-width: 60em}
div.fourfold table ~ p, div.fourfold ul {margin: .2em 0; font-size: .9em; opacity: .8}
</style>"""


def in_notebook(html: str) -> str:
    """Dress HTML for a notebook, which would otherwise read text between dollar signs as mathematics."""
    inert = html.replace("$", "<span>$</span>")
    return f'<div class="fourfold tex2jax_ignore mathjax_ignore">{_NOTEBOOK_STYLE}{inert}</div>'


class Displayed:
    """A result that prints, and shows in a notebook, as its tables."""

    __slots__ = ()

    def _tables(self) -> Sequence[Table]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(map(str, self._tables()))

    def _repr_html_(self) -> str:
        return in_notebook("".join(table.html() for table in self._tables()))
