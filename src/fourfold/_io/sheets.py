"""A grid of cells, as a workbook or a web page holds it: merged, hidden and uncalculated cells and all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from fourfold._errors import InputError
from fourfold._io.header import Header, find_header
from fourfold._io.reader import CellBatch, Names, Origin, TableReader, all_blank
from fourfold._stats.arrays import Array

MOST_CELLS = 30_000_000  # In the rectangle around a sheet's filled cells.


class Merge(NamedTuple):
    """The rows and columns of a merged cell, counted from 0."""

    rows: range
    columns: range


@dataclass
class Markup:
    """What a sheet's values do not show. Rows and columns are counted from 0."""

    merges: list[Merge] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    #: The rows with an error that the workbook's reader gives as a blank.
    error_rows: list[range] = field(default_factory=list)
    #: By column, a row whose formula was never calculated.
    uncalculated: dict[int, int] = field(default_factory=dict)


class Sheet(NamedTuple):
    """One grid. Its rows start at the first, and their cells at the column `left`."""

    title: str | None
    rows: Callable[[], Iterator[Sequence[Any]]]
    markup: Markup
    left: int = 0


def check_size(cells: int, origin: Origin) -> None:
    """Refuse a sheet whose rectangle would not fit in memory. One stray cell can make it vast."""
    if cells > MOST_CELLS:
        raise InputError("tables.too_many_cells", name=origin.name, limit=MOST_CELLS)


class SheetReader(TableReader):
    """Of several sheets, the one that holds the named columns."""

    def __init__(self, sheets: Iterable[Sheet], origin: Origin, names: Names) -> None:
        readings: dict[str | None, tuple[Origin, CellBatch]] = {}
        errors = []
        for sheet in sheets:
            own = replace(origin, sheet=sheet.title)
            try:
                header = _with_merged_rows(find_header(sheet.rows(), names, own), sheet)
            except InputError as error:
                errors.append(error)
            else:
                readings[sheet.title] = _read(sheet, header, own)
            del sheet  # So that two large sheets are never held at once.
            if names is None and readings:
                break
        if not readings:
            raise min(
                errors, key=_how_far_off, default=InputError("tables.empty", name=origin.name)
            )
        if len(readings) > 1:
            raise InputError("tables.which_sheet", name=origin.name, found=list(readings))
        ((self.origin, self.batch),) = readings.values()

    def batches(self) -> Iterator[CellBatch]:
        """Hand the sheet over in one piece."""
        yield self.batch


def _how_far_off(error: InputError) -> tuple[bool, int, bool]:
    """Rank the sheets' complaints, so that the one shown is of the sheet most like the table meant."""
    absent: Any = error.text.values.get("absent", ())
    return error.text.key == "tables.empty", len(absent), not error.text.values.get("nearest")


def _with_merged_rows(header: Header, sheet: Sheet) -> Header:
    """Take the rows that a name is merged down into for part of the header."""
    columns = {places[0] + sheet.left for places in header.places.values()}
    ends = (
        m.rows[-1] for m in sheet.markup.merges if header.row in m.rows and m.columns[0] in columns
    )
    return header._replace(row=max(ends, default=header.row))


def _read(sheet: Sheet, header: Header, origin: Origin) -> tuple[Origin, CellBatch]:
    """Return the named columns of the rows under the header."""
    top, markup = header.row + 1, sheet.markup
    for name, places in header.places.items():
        if (row := markup.uncalculated.get(places[0] + sheet.left, -1)) >= top:
            raise InputError("tables.uncalculated", column=name, row=row + 1)
    values: dict[int, list[Any]] = {i: [] for places in header.places.values() for i in places}
    has_text: list[bool] = []
    rows = islice(sheet.rows(), top, None)
    while chunk := list(islice(rows, 100)):
        for place, column in values.items():
            column += [row[place] for row in chunk]
        has_text += [row[0] != "" or row.count("") < len(row) for row in chunk]
    cells = header.select(lambda place: _column(values[place]), origin)
    _refuse_merged(cells, header, sheet)
    empty = all_blank(cells)
    if unsure := set(np.flatnonzero(empty & np.array(has_text, bool)).tolist()):
        for index, row_cells in enumerate(islice(sheet.rows(), top, top + max(unsure) + 1)):
            if index in unsure:
                empty[index] = not any(str(cell).strip() for cell in row_cells)
    for run in markup.error_rows:
        empty[_from(top, run)] = False
    typed = {
        name: _numbers_among(values[places[0]])
        for name, places in header.places.items()
        if cells[name].dtype == pl.String
    }
    hidden = sum(int(np.count_nonzero(~empty[_from(top, run)])) for run in markup.hidden_rows)
    return replace(origin, hidden_rows=hidden), CellBatch(cells, top + 1, empty, typed=typed)


def _from(top: int, rows: range) -> slice:
    """Return a sheet's rows as a slice of the rows under its header."""
    return slice(max(rows.start - top, 0), max(rows.stop - top, 0))


def _refuse_merged(cells: pl.DataFrame, header: Header, sheet: Sheet) -> None:
    """Refuse a merged cell that blanks a named cell of a case. One across a note does no harm."""
    top = header.row + 1
    columns = {name: places[0] + sheet.left for name, places in header.places.items()}
    merges = [merge for merge in sheet.markup.merges if merge.rows.start >= top]
    if not merges:
        return
    blank = {name: all_blank(cells.select(name)) for name in columns}
    for name, column in columns.items():
        blanked, first = 0, None
        for merge in (merge for merge in merges if column in merge.columns):
            rows = _from(top, merge.rows)
            others = (
                blank[other][rows] for other in columns if columns[other] not in merge.columns
            )
            if any((blank[name][rows] & ~lacking).any() for lacking in others):
                blanked += int(blank[name][rows].sum())
                first = merge.rows.start if first is None else min(first, merge.rows.start)
        if first is not None:
            raise InputError("tables.merged", column=name, row=first + 1, count=blanked)


def _column(cells: list[Any]) -> pl.Series:
    """Keep a column of numbers as it is. Write any other as text, with every digit of its numbers."""
    types = set(map(type, cells))
    if types <= {str} or types == {float}:
        return pl.Series(cells, dtype=pl.Float64 if float in types else pl.String)
    texts = [cell if type(cell) is str else str(cell).removesuffix(".0") for cell in cells]
    return pl.Series(texts, dtype=pl.String)


def _numbers_among(cells: list[Any]) -> Array:
    return np.fromiter(map({float, int}.__contains__, map(type, cells)), bool, len(cells))
