"""What every format has in common: named columns, read in batches, with rows that can be pointed at."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._inputs.keys import name_key
from fourfold._text import Text

MOST_COLUMNS = 20_000
HEADER_ROWS = 200  # The header is looked for this far down.


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a table came from, and how it was read."""

    name: str | Text
    paths: tuple[Path, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    place: str = "tables.at_row"  # The key of the words that point at one of its rows.

    def where(self, row: int) -> Text:
        """Point at a row."""
        return Text(self.place, row=int(row))

    def described(self) -> Text | str:
        """Name the table, with the sheet or the encoding that was used."""
        if self.sheet is not None:
            return Text("tables.with_sheet", name=self.name, sheet=self.sheet)
        if self.encoding is not None:
            return Text("tables.with_encoding", name=self.name, encoding=self.encoding)
        return self.name


class CellBatch(NamedTuple):
    """Consecutive rows of the named columns, as text or in the source's own types."""

    cells: pl.DataFrame
    first_row: int  # As the user would count it.
    empty: pl.Series | None = None  # Rows with nothing in any column, named or not.
    done: float | None = None  # The share of the source read so far.


class TableReader(ABC):
    """A table that can be read, from the start, any number of times."""

    origin: Origin
    #: Whether it is read a part at a time, so that it need not fit in memory.
    can_stream = False

    @abstractmethod
    def batches(self) -> Iterator[CellBatch]:
        """Read the named columns."""

    def expected_rows(self) -> int:
        """Estimate the rows, for a source that need not fit in memory."""
        return 0

    def merged_row(self, name: str) -> int | None:
        """Return the first row at which this column's cells are merged downwards, if any."""
        return None


def all_blank(cells: pl.DataFrame) -> pl.Series:
    """Mark the rows of text cells that hold nothing but spaces."""
    blank = pl.all().str.strip_chars(" \t\u3000\xa0\x1a").fill_null("") == ""
    return cells.select(pl.all_horizontal(blank)).to_series()


def find_header(
    rows: Sequence[Sequence[object]], names: Sequence[str], origin: Origin
) -> tuple[int, list[int]]:
    """Return the index of the first row that holds all the names, and each name's column in it."""
    wanted = [name_key(name) for name in names]
    likeliest, merit = 0, (-1, -1)
    for index, row in enumerate(rows):
        if len(row) > MOST_COLUMNS:
            raise InputError("tables.too_wide", name=origin.name, limit=MOST_COLUMNS)
        places: dict[str, list[int]] = {}
        for place, cell in enumerate(row):
            places.setdefault("" if cell is None else name_key(cell), []).append(place)
        found = len(places.keys() & wanted)
        if found == len(set(wanted)):
            return index, [
                _column(name, row, places[key], origin)
                for name, key in zip(names, wanted, strict=True)
            ]
        if (found, filled := len(row) - len(places.get("", ()))) > merit:
            likeliest, merit = index, (found, filled)
    if merit[1] <= 0:
        raise InputError("tables.empty", name=origin.described())
    present = [str(cell).strip() for cell in rows[likeliest] if cell is not None and name_key(cell)]
    keys = set(map(name_key, present))
    absent = [name for name, key in zip(names, wanted, strict=True) if key not in keys]
    nearest = checks.suggestion(absent[0], present)
    advice = (
        Text("tables.try_encoding")
        if origin.encoding and not all(map(str.isascii, (*present, *absent)))
        else ""
    )
    raise InputError(
        "tables.no_column",
        absent=absent,
        name=origin.described(),
        nearest=nearest,
        found=present,
        advice=advice,
    )


def _column(name: str, row: Sequence[object], alike: list[int], origin: Origin) -> int:
    matches = [i for i in alike if str(row[i]).strip() == name] or alike
    if len(matches) > 1:
        raise InputError(
            "tables.twice", column=name, name=origin.name, places=[i + 1 for i in matches]
        )
    return matches[0]
