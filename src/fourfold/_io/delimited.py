"""CSV, TSV and other text with a separator between cells."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice

import numpy as np
import polars as pl
from clevercsv import Detector

from fourfold._errors import InputError
from fourfold._inputs.keys import name_key
from fourfold._io.reader import (
    HEADER_ROWS,
    MOST_COLUMNS,
    CellBatch,
    Origin,
    TableReader,
    all_blank,
    find_header,
)
from fourfold._io.text import TextFile
from fourfold._stats.arrays import increments

SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 50, 8000
_SPARE = 2  # Columns read beyond the header's, to notice rows with too many cells.


class DelimitedReader(TableReader):
    """Every cell is read as text, so no type is guessed from the first rows."""

    can_stream = True

    def __init__(self, text: TextFile, origin: Origin, names: Sequence[str]) -> None:
        self.text, self.names = text, names
        lines = list(islice(io.StringIO(text.head.replace("\0", "")), 5 * HEADER_ROWS))
        if any(
            line.count(mark) > MOST_COLUMNS for line in lines[:HEADER_ROWS] for mark in SEPARATORS
        ):
            raise InputError("tables.too_wide", name=origin.name, limit=MOST_COLUMNS)
        self.separator = _separator(lines, names)
        self.origin = replace(origin, separator=self.separator)
        reader, rows, ends = (
            csv.reader(lines, delimiter=self.separator, skipinitialspace=True),
            [],
            [],
        )
        try:
            for row in islice(reader, HEADER_ROWS):
                rows.append(row)
                ends.append(reader.line_num)
        except csv.Error:  # A cell of 128 KB: a quote has swallowed the rest.
            raise InputError("tables.quote", name=origin.name, row=len(rows) + 1) from None
        if len(rows) == 1 and ends[0] > 1 and "".join(lines).count('"') % 2:
            raise InputError("tables.quote", name=origin.name, row=1)
        header, self.places = find_header(rows, names, self.origin)
        self.first_row, self.header_lines, self.width = header + 2, ends[header], len(rows[header])

    def expected_rows(self) -> int:
        """Scale the head's lines up to the file's size."""
        return self.text.size * self.text.head.count("\n") // max(len(self.text.head), 1)

    def batches(self) -> Iterator[CellBatch]:
        """Read a block of lines at a time."""
        row, skip = self.first_row, self.header_lines
        named = {
            name: pl.col(str(place)) for name, place in zip(self.names, self.places, strict=True)
        }
        spare = [str(self.width + i) for i in range(_SPARE)]
        for block, done in self.text.blocks(len(self.names), quoted=True):
            if skip:
                above = list(islice(io.BytesIO(block), skip))
                block, skip = block[sum(map(len, above)) :], skip - len(above)
            if not block:
                continue
            cells = self._parse(block, row, {*map(str, self.places), *spare})
            if any(cells[name].null_count() < cells.height for name in spare):
                self._refuse_extra(~all_blank(cells.select(spare)), block, row)
            cells, empty = cells.select(**named), None
            if (longer := self._longer_rows(block, cells.height)) is not None:
                self._refuse_extra(longer & ~all_blank(cells), block, row)
            # An empty row lacks its last cell at least, even if its first holds spaces.
            if (
                sum(column.has_nulls() for column in cells) >= cells.width - 1
                and all_blank(cells).any()
            ):
                empty = all_blank(self._parse(block, row, None))
            yield CellBatch(cells, row, empty, done)
            row += cells.height

    def _parse(self, block: bytes, row: int, columns: set[str] | None) -> pl.DataFrame:
        table = pl.scan_csv(
            block,
            has_header=False,
            separator=self.separator,
            schema={str(place): pl.String for place in range(self.width + _SPARE)},
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )
        try:
            return (table if columns is None else table.select(sorted(columns))).collect()
        except pl.exceptions.PolarsError as error:
            if "utf-8" in str(error).lower():
                raise self.text.undecodable() from None
            raise InputError(
                "tables.quote", name=self.origin.name, row=row + self._bad_quote(block)
            ) from None

    def _longer_rows(self, block: bytes, rows: int) -> pl.Series | None:
        """Mark the few rows, if any, that have a blank cell too many: an empty last cell hides a shift.

        Polars reads a blank cell and no cell alike. Where many rows have one, it is just a habit.
        """
        mark, data = ord(self.separator), np.frombuffer(block, np.uint8)
        last = (data == ord("\n")).nonzero()[0] - 1
        last -= data.take(last) == ord("\r")
        if data[-1] != mark and not (data.take(last) == mark).any():
            return None
        bare = ~np.logical_xor.accumulate(data == ord('"')) if b'"' in block else True
        marks, ends = (((data == byte) & bare).nonzero()[0] for byte in (mark, ord("\n")))
        longer = increments(np.append(marks.searchsorted(ends), marks.size))[:rows] >= self.width
        return pl.Series(longer) if longer.size == rows and 0 < 4 * longer.sum() <= rows else None

    def _rows(self, block: bytes) -> Iterator[list[str]]:
        """Go through a block the slow way, to word an error."""
        lines = io.TextIOWrapper(io.BytesIO(block), "utf-8", "replace")
        return csv.reader(lines, delimiter=self.separator, strict=True)

    def _bad_quote(self, block: bytes) -> int:
        """Return the row whose quote is never closed or, failing that, the first with a lone quote."""
        read, lone = 0, None
        try:
            for read, cells in enumerate(self._rows(block), 1):
                if lone is None and any(cell.count('"') % 2 for cell in cells):
                    lone = read - 1
        except csv.Error:
            return read
        return lone or 0

    def _refuse_extra(self, extra: pl.Series, block: bytes, row: int) -> None:
        if extra.any():
            index = int(extra.arg_true()[0])
            line = self._parse(block, row, None).row(index)
            shown = self.separator.join(cell or "" for cell in line).rstrip(self.separator)
            raise InputError(
                "tables.extra_cell",
                name=self.origin.name,
                row=row + index,
                width=self.width,
                line=shown,
            )


def _separator(lines: Sequence[str], names: Sequence[str]) -> str:
    """Detect the separator, from the first line that could be the header: titles would mislead."""
    keys, top = list(map(name_key, names)), map(name_key, lines[:HEADER_ROWS])
    lines = lines[next((i for i, line in enumerate(top) if all(key in line for key in keys)), 0) :]
    fitting = sum(
        size <= _SAMPLE_CHARACTERS for size in accumulate(map(len, lines[:_SAMPLE_LINES]))
    )
    sample = "".join(lines[: max(fitting, 3)])
    dialect = Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    return dialect.delimiter if dialect is not None and dialect.delimiter else ","
