"""What an OpenDocument workbook says beyond its values: extents, merges, hidden rows and formulas."""

import zipfile
from xml.etree import ElementTree

from fourfold._io.reader import Origin
from fourfold._io.sheets import Markup, Merge, check_size

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


def read_markups(archive: zipfile.ZipFile, origin: Origin) -> dict[str, Markup]:
    """Return each sheet's markup by title. The sheets are loaded together, so they share one limit."""
    markups, markup = {}, Markup()
    earlier_cells = top = width = height = 0
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == _TABLE + "table-row":
                rows = range(top, top + _count(element, "rows-repeated"))
                if filled := _read_row(element, rows, markup):
                    width, height = max(width, filled), rows.stop
                    check_size(earlier_cells + width * height, origin)
                top = rows.stop
                element.clear()
            elif element.tag == _TABLE + "table":
                markups[element.get(_TABLE + "name", "")] = markup
                earlier_cells += width * height
                markup, top, width, height = Markup(), 0, 0, 0
                element.clear()
    return markups


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _read_row(row: ElementTree.Element, rows: range, markup: Markup) -> int:
    """Note what a row's cells say, and return how far its values reach."""
    if row.get(_TABLE + "visibility") in ("collapse", "filter"):
        markup.hidden_rows.append(rows)
    left = filled = 0
    for cell in row:
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down > 1 or across > 1:
            markup.merges.append(
                Merge(range(rows.start, rows.start + down), range(left, left + across))
            )
        if cell.get(_CALC_TYPE) == "error":
            markup.error_rows.append(rows)
        has_value = _VALUE_TYPE in cell.attrib
        if _TABLE + "formula" in cell.attrib and not has_value and not len(cell):
            markup.uncalculated[left] = rows.start
        left += _count(cell, "columns-repeated")
        if has_value:
            filled = left
    return filled
