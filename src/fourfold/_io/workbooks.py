"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import IO, Any, BinaryIO

import polars as pl
import python_calamine as calamine

from fourfold._errors import InputError
from fourfold._inputs.keys import name_key
from fourfold._io.reader import HEADER_ROWS, CellBatch, Origin, TableReader, all_blank, find_header

MOST_UNPACKED = 1 << 30
MOST_CELLS = 100_000_000  # In the rectangle around a sheet's filled cells.


class Workbook(TableReader):
    """The sheet asked for, or else the one that holds the named columns."""

    def __init__(
        self,
        opener: Callable[[], BinaryIO],
        origin: Origin,
        names: Sequence[str],
        sheet: str | None,
    ) -> None:
        self._opener, self.origin = opener, origin
        found, errors = {}, []
        with self._book() as book:
            for title in self._titles(book, sheet):
                cells = book.get_sheet_by_name(title, load_merged_cells=False)
                try:
                    top = cells.to_python(skip_empty_area=False, nrows=HEADER_ROWS)
                    found[title] = cells, find_header(top, names, replace(origin, sheet=title))
                except InputError as error:
                    errors.append(error)
        if not found:
            raise min(
                errors, key=_how_far_off, default=InputError("tables.empty", name=origin.name)
            )
        if len(found) > 1:
            raise InputError("tables.which_sheet", name=origin.name, found=list(found))
        ((title, (cells, (self.header, places))),) = found.items()
        self.origin, self.places = (
            replace(origin, sheet=title),
            dict(zip(names, places, strict=True)),
        )
        rows = cells.to_python(skip_empty_area=False)[self.header + 1 :]
        self.cells = pl.DataFrame(
            {name: _as_text([row[i] for row in rows]) for name, i in self.places.items()}
        )
        self.empty = all_blank(self.cells)
        unsure = self.empty.arg_true().to_list()
        self.empty.scatter([i for i in unsure if any(str(cell).strip() for cell in rows[i])], False)

    def batches(self) -> Iterator[CellBatch]:
        """Hand the sheet over in one piece."""
        yield CellBatch(self.cells, self.header + 2, self.empty)

    def merged_row(self, name: str) -> int | None:
        """Look the merged cells up, which takes a second reading of the sheet."""
        with self._book() as book, suppress(calamine.MergedCellsNotSupported):
            merged = book.get_sheet_by_name(
                str(self.origin.sheet), load_merged_cells=True
            ).merged_cell_ranges
            place = self.places[name]
            rows = [
                top + 1
                for (top, left), (end, right) in merged
                if self.header < top < end and left == place == right
            ]
            return min(rows, default=None)
        return None

    @contextmanager
    def _book(self) -> Iterator[calamine.CalamineWorkbook]:
        try:
            with self._opener() as file:
                if file.read(2) == b"PK":
                    self._check_size(zipfile.ZipFile(file))
                file.seek(0)
                with calamine.CalamineWorkbook.from_filelike(file) as book:
                    yield book
        except calamine.PasswordError:
            raise InputError("tables.password", name=self.origin.name) from None
        except (
            calamine.CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            NotImplementedError,
            RuntimeError,
        ):
            raise InputError("tables.damaged_workbook", name=self.origin.name) from None

    def _check_size(self, archive: zipfile.ZipFile) -> None:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise InputError("tables.too_large", name=self.origin.name, limit=MOST_UNPACKED >> 30)
        for part in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
                with archive.open(part) as sheet:
                    if _spanned_cells(sheet) > MOST_CELLS:
                        raise InputError(
                            "tables.too_many_cells", name=self.origin.name, limit=MOST_CELLS
                        )

    def _titles(self, book: calamine.CalamineWorkbook, sheet: str | None) -> list[str]:
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        titles = [s.name for s in sheets]
        if sheet is None:
            return [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        matches = (
            [sheet]
            if sheet in titles
            else [title for title in titles if name_key(title) == name_key(sheet)]
        )
        if not matches:
            raise InputError("tables.no_sheet", name=self.origin.name, sheet=sheet, found=titles)
        return matches


def _how_far_off(error: InputError) -> tuple[bool, int, bool]:
    """Rank the sheets' complaints, so that the one shown is of the sheet most like the table meant."""
    absent: Any = error.text.values.get("absent", ())
    return error.text.key == "tables.empty", len(absent), not error.text.values.get("nearest")


def _spanned_cells(sheet: IO[bytes]) -> int:
    """Return the cells in the rectangle that the reader would allocate: one stray cell can make it vast.

    A sheet that declares a small rectangle is believed. Formatting alone can make it declare a
    large one, so then its filled cells are looked at.
    """

    def area(references: list[tuple[bytes, bytes]]) -> tuple[int, int]:
        columns = {letters for letters, _ in references}
        width = max(
            (sum((c - 64) * 26**i for i, c in enumerate(letters[::-1])) for letters in columns),
            default=0,
        )
        return width, max((int(row) for _, row in references[-1:]), default=0)

    data = sheet.read(4096)
    width, height = area(re.findall(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', data))
    if 0 < width * height <= MOST_CELLS:
        return width * height
    width = height = 0
    while data:
        across, down = area(re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>\s*<[^/]', data))
        width, height = max(width, across), max(height, down)
        data = (more := sheet.read(1 << 24)) and data[-100:] + more
    return width * height


def _as_text(cells: list[Any]) -> pl.Series:
    """Write cells as a CSV would hold them, with every digit, so that one set of rules reads both."""
    if set(map(type, cells)) <= {str}:
        return pl.Series(cells, dtype=pl.String)
    return pl.Series(
        [cell if type(cell) is str else str(cell).removesuffix(".0") for cell in cells],
        dtype=pl.String,
    )
