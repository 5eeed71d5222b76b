"""Parquet: one file, or a folder of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

import polars as pl

from fourfold._errors import InputError
from fourfold._io.reader import CellBatch, Origin, TableReader, find_header

BATCH_VALUES = 4_000_000
FEWEST_ROWS = 100_000  # In a batch, however many columns it has.


class Parquet(TableReader):
    """Each part is opened by itself, so that a damaged one can be named."""

    can_stream = True

    def __init__(
        self,
        opener: Callable[[], BinaryIO],
        origin: Origin,
        names: Sequence[str],
        suffixes: Sequence[str],
    ) -> None:
        self.origin, self.parts = origin, []
        if not origin.paths:
            with opener() as file:
                found: list[tuple[Origin, Path | bytes, dict[str, str]]] = [
                    (origin, file.read(), {})
                ]
        elif (root := origin.paths[0]).is_dir():
            paths = [path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file()]
            # As in Spark, names that start with _ or . are bookkeeping, and a folder a=b is a column.
            found = [
                (
                    replace(origin, name=str(root.name / path)),
                    root / path,
                    dict(p.split("=", 1) for p in path.parts[:-1] if "=" in p),
                )
                for path in paths
                if path.suffix.lower() in ("", *suffixes)
                and not any(part[0] in "_." and "=" not in part for part in path.parts)
            ]
            self.origin = replace(origin, paths=(root, *(root / path for path in paths)))
        else:
            found = [(origin, root, {})]
        if not found:
            raise InputError("tables.no_parquet", name=origin.name)
        for part, content, constants in found:
            with _naming(part):
                values = {
                    unquote(k): None if v == "__HIVE_DEFAULT_PARTITION__" else unquote(v)
                    for k, v in constants.items()
                }
                table = pl.scan_parquet(content, glob=False, hive_partitioning=False)
                rows = table.select(pl.len()).collect().item()
                table = table.with_columns(
                    pl.lit(value, pl.String).alias(key) for key, value in values.items()
                )
                header = table.collect_schema().names()
            _, places = find_header([header], names, part)
            self.parts.append(
                (
                    part,
                    table.select(pl.nth(i).alias(n) for n, i in zip(names, places, strict=True)),
                    rows,
                )
            )
        self.batch_rows = max(BATCH_VALUES // len(names), FEWEST_ROWS)

    def expected_rows(self) -> int:
        """Return the rows that the files declare."""
        return sum(rows for _, _, rows in self.parts)

    def batches(self) -> Iterator[CellBatch]:
        """Read a slice of a part at a time."""
        read, total = 0, self.expected_rows()
        for part, table, rows in self.parts:
            for start in range(0, rows, self.batch_rows):
                with _naming(part):
                    cells = table.slice(start, self.batch_rows).collect()
                yield CellBatch(cells, read + 1, None, (read + cells.height) / total)
                read += cells.height


@contextmanager
def _naming(part: Origin) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError("tables.damaged", name=part.name) from None
