"""Splitting a block of delimited text into rows of cells, so that none is swallowed or shifted.

A regular block, in which every line is one row of the right width, goes to Polars. Any other block
is gone through row by row, which is slower and can tell what is wrong with it.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from fourfold._errors import InputError
from fourfold._io.reader import SPACES, Origin
from fourfold._stats.arrays import Array

LONGEST_ROW = 32 << 20  # In bytes. Beyond this, a quote was never closed.
_PIECE = 1 << 19  # A block is checked so many bytes at a time, which stay in the cache.
_NUMBER = re.compile(r"[-+<>]?[\d.,]*\d(e[-+]?\d+)?%?", re.IGNORECASE)


class Dialect(NamedTuple):
    """The separator, and how quotes are written. With None they are standard, but not taken on trust."""

    separator: str
    quotes: str | None = None

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        """Return a `csv.reader` of these lines."""
        csv.field_size_limit(max(csv.field_size_limit(), 4 * LONGEST_ROW))
        return csv.reader(
            lines,
            delimiter=self.separator,
            skipinitialspace=self.separator != " ",
            quoting=csv.QUOTE_NONE if self.quotes == "none" else csv.QUOTE_MINIMAL,
            escapechar="\\" if self.quotes == "backslash" else None,
            strict=strict,
        )

    def is_regular(self, block: bytes, width: int) -> bool:
        """Say whether each line of a block has this many cells, and each quote encloses a whole cell."""
        data, start, has_quotes = np.frombuffer(block, np.uint8), 0, b'"' in block
        while start < data.size:
            end = block.find(b"\n", start + _PIECE) + 1 or data.size
            if not self._has_regular_lines(data[start:end], width, has_quotes):
                return False
            start = end
        return True

    def _has_regular_lines(self, data: Array, width: int, has_quotes: bool) -> bool:
        is_end = data == ord("\n")
        is_boundary = data == ord(self.separator)
        if has_quotes and self.quotes != "none":
            is_quote = data == ord('"')
            inside = np.logical_xor.accumulate(is_quote)
            if self.quotes == "backslash" or (inside & is_end).any():
                return False
            quotes = np.flatnonzero(is_quote)
            # Before the first byte stands the last, which is a line end.
            beside = np.concatenate([data[quotes[0::2] - 1], data[quotes[1::2] + 1]])
            if not np.isin(beside, list(b'"\r\n' + self.separator.encode())).all():
                return False
            is_boundary &= ~inside
        is_boundary |= is_end
        boundaries = np.flatnonzero(is_boundary)
        return bool(
            boundaries.size == width * np.count_nonzero(is_end)
            and is_end[boundaries[width - 1 :: width]].all()
        )

    def columns(self, block: bytes, width: int, places: Iterable[int]) -> pl.DataFrame:
        """Return some columns of a regular block, each named by its place."""
        is_zlib_like = block.startswith(b"x")  # Polars would try to unpack it.
        table = pl.scan_csv(
            b"\n" + block if is_zlib_like else block,
            has_header=False,
            skip_lines=int(is_zlib_like),
            separator=self.separator,
            quote_char=None if self.quotes == "none" else '"',
            schema={str(place): pl.String for place in range(width)},
            raise_if_empty=False,
        )
        return table.select(map(str, sorted(places))).collect()


def is_blank(cells: Iterable[str]) -> bool:
    """Say whether cells hold nothing but spaces."""
    return not "".join(cells).strip(SPACES)


class RowByRow:
    """The rows of an irregular block. `rest` is the start of a row that goes on in the next block."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.dialect, self.lines = dialect, list(io.StringIO(text, newline="\n"))
        self.rows: list[list[str]] = []
        self._starts = [0]  # The line on which each row starts, and then the line after the last.
        # An open quote would swallow the line that is added, which shows that it is open.
        reader = dialect.reader([*self.lines, "\n"])
        for cells in reader:
            if reader.line_num <= len(self.lines):
                self.rows.append(cells)
                self._starts.append(reader.line_num)
        self.rest = "".join(self.lines[self._starts[-1] :])

    def lines_of(self, index: int) -> list[str]:
        """Return the lines that a row was read from."""
        return self.lines[self._starts[index] : self._starts[index + 1]]

    def check_quotes(
        self, width: int, places: Sequence[int], first_row: int, origin: Origin
    ) -> None:
        """Refuse a quote that may have swallowed other rows, or other cells of its own row."""
        if self.dialect.quotes == "none":
            return
        if (index := next(self._doubtful(width, places), None)) is not None:
            text = "".join(self.lines_of(index)[:3])
            raise InputError(
                "tables.swallowed", name=origin.name, row=first_row + index, line=text.strip()
            )

    def _doubtful(self, width: int, places: Sequence[int]) -> Iterator[int]:
        usual = [{row[place].strip() for row in self.rows if len(row) > place} for place in places]
        for index, cells in enumerate(self.rows):
            if len(cells) >= width and self._starts[index + 1] - self._starts[index] == 1:
                continue
            lines = self.lines_of(index)
            unquoted = [line.split(self.dialect.separator) for line in lines if line.strip()]
            if len(lines) == 1:
                if unquoted and len(unquoted[0]) >= width and self.dialect.quotes != "standard":
                    yield index
            elif not self._is_well_formed(lines) or (
                self.dialect.quotes is None and _look_like_rows(unquoted, width, places, usual)
            ):
                yield index

    def _is_well_formed(self, lines: Sequence[str]) -> bool:
        try:
            list(self.dialect.reader(lines, strict=True))
        except csv.Error:
            return False
        return True


def _look_like_rows(
    lines: Sequence[Sequence[str]], width: int, places: Sequence[int], usual: Sequence[set[str]]
) -> bool:
    """Say whether two lines of one quoted row, split with no regard to quotes, could each be a row.

    A line could if it has the right width and every named cell fits its column. Where all the lines
    are wide enough, one cell that fits is sign enough.
    """
    all_wide, rows = all(len(cells) >= width for cells in lines), 0
    for cells in (cells for cells in lines if len(cells) >= width):
        named = (cells[place].strip() for place in places)
        fits = [
            cell in known or bool(_NUMBER.fullmatch(cell))
            for cell, known in zip(named, usual, strict=True)
        ]
        if (len(cells) == width and all(fits)) or (all_wide and any(fits)):
            rows += 1
    return rows > 1
