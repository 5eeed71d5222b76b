"""`preview`: the other way in, for a table whose columns are not known yet."""

from typing import Any

from fourfold._dataset.loading import open_any
from fourfold._io.preview import Preview, preview_of
from fourfold._report.options import Options
from fourfold._report.parsing import parse


def preview(
    data: Any,
    sheet: str | None = None,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    quotes: Any = None,
    extra_cell: Any = None,
) -> Preview:
    """Look at a table without naming any of its columns.

    Args:
        data: A path, a pandas, Polars or Arrow frame, or columns by name.
        sheet: The sheet of a workbook. By default, the first that holds a table.
        encoding: The text's encoding, where it cannot be told.
        separator: The separator, where it cannot be told.
        quotes: How a quotation mark inside a cell is written, as for `evaluate`.
        extra_cell: Which cell of each row has no name, as for `evaluate`.

    Returns:
        Its sheets, its columns with their kinds and commonest values, and its first rows.

    >>> preview({"state": ["ill", "well", "well"], "marker": [0.9, None, 0.4]}).columns
    (Column('state', text, distinct=2, missing=0), Column('marker', number, distinct=2, missing=1))
    """
    options = Options(
        sheet=sheet, encoding=encoding, separator=separator, quotes=quotes, extra_cell=extra_cell
    )
    return preview_of(open_any(data, None, parse(options).file))
