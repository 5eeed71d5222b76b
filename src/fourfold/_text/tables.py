"""A table of finished cells that any output can lay out, and its plain-text and HTML forms."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fourfold._text import numbers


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

        def row(cells: Sequence[Cell | Span | str], tag: str) -> str:
            sides = ("left" if i < self.labels else "right" for i in range(len(cells)))
            inner = (
                f'<{tag} style="text-align:{s}">{escape(text_of(c))}</{tag}>'
                for s, c in zip(sides, cells, strict=True)
            )
            return f"<tr>{''.join(inner)}</tr>"

        caption = f"<caption>{escape(self.title)}</caption>" if self.title else ""
        body = "".join(row(cells, "td") for cells in self.rows)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.footnotes)
        return f"<table>{caption}<thead>{row(self.header, 'th')}</thead><tbody>{body}</tbody></table>{notes}"


class Displayed:
    """A result that prints, and shows in a notebook, as its tables."""

    __slots__ = ()

    def _tables(self) -> Sequence[Table]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(map(str, self._tables()))

    def _repr_html_(self) -> str:
        # A notebook would read the text between two dollar signs as mathematics.
        inner = "".join(table.html() for table in self._tables())
        return f'<div class="tex2jax_ignore mathjax_ignore">{inner}</div>'
