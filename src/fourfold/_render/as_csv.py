"""The table of figures as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from fourfold._blocks import Document


def render(document: Document) -> bytes:
    """Return a ``.csv`` file."""
    return csv_of(document.figures())


def csv_of(columns: Mapping[str, Sequence[object]]) -> bytes:
    """Write columns as UTF-8, with the mark by which Excel knows that."""
    file = io.StringIO()
    rows: Iterable[Iterable[object]] = (columns, *zip(*columns.values(), strict=True))
    csv.writer(file).writerows(map(_inert, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> _inert("=1+1"), _inert(-0.5)
    ("'=1+1", -0.5)
    """
    if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{cell}"
    return cell
