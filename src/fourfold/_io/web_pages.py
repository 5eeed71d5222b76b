"""Tables in HTML, which hospital and bank systems often save under the name of a workbook."""

from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html

from fourfold._errors import InputError
from fourfold._io.reader import Names, Origin
from fourfold._io.sheets import Markup, Merge, Sheet, SheetReader, check_size
from fourfold._io.text import TextFile
from fourfold._text import Text

MOST_BYTES = 25_000_000


def read_web_page(text: TextFile, origin: Origin, names: Names, sheet: str | None) -> SheetReader:
    """Read the table that holds the named columns. Several are known as sheets 1, 2 and so on."""
    if text.size > MOST_BYTES:
        raise InputError("tables.too_large", name=origin.name, limit=MOST_BYTES / 1e9)
    content = text.whole()
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = lxml.etree.fromstring(content, parser)  # None if it has no element at all.
    tables = [] if page is None else page.findall(".//table")
    if not tables:
        raise InputError("tables.other_format", name=origin.name, kind=Text("tables.web_page"))
    numbered = {str(number): table for number, table in enumerate(tables, 1)}
    if sheet is not None and sheet not in numbered:
        raise InputError("tables.no_sheet", name=origin.name, sheet=sheet, found=list(numbered))
    is_named = sheet is not None or len(tables) > 1
    sheets = (
        _sheet(table, title if is_named else None, origin)
        for title, table in numbered.items()
        if sheet in (None, title)
    )
    reader = SheetReader(sheets, origin, names)
    reader.sheets = list(numbered) if is_named else ()
    return reader


def _sheet(table: Any, title: str | None, origin: Origin) -> Sheet:
    """Lay a table out as a grid, leaving blank what a cell spans."""
    grid: list[dict[int, str]] = []
    markup, width = Markup(), 0
    taken_until: dict[int, int] = {}  # By column, the first row that no cell above reaches.
    for top, row in enumerate(table.xpath("tr | thead/tr | tbody/tr | tfoot/tr | form/tr")):
        grid.append({})
        left = 0
        for cell in row.iterchildren("td", "th"):
            while taken_until.get(left, 0) > top:
                left += 1
            down, across = _span(cell, "rowspan"), _span(cell, "colspan")
            if down > 1 or across > 1:
                markup.merges.append(Merge(range(top, top + down), range(left, left + across)))
                taken_until |= dict.fromkeys(range(left, left + across), top + down)
            grid[top][left] = _text(cell)
            left += across
        width = max(width, left)
        check_size(width * len(grid), origin)

    def rows() -> Iterator[list[str]]:
        return ([cells.get(column, "") for column in range(max(width, 1))] for cells in grid)

    return Sheet(title, rows, markup)


def _span(cell: Any, name: str) -> int:
    given = cell.get(name, "").strip()
    return min(max(int(given), 1), 100_000) if given.isdecimal() else 1


def _text(cell: Any) -> str:
    """Return what a cell shows. A line break or a power must not run two numbers into one."""
    if not len(cell):
        return " ".join((cell.text or "").split())
    for inner in cell.iter("br", "p", "div", "td", "sup"):
        if inner is not cell:
            inner.text = ("^" if inner.tag == "sup" else " ") + (inner.text or "")
    return " ".join(cell.text_content().split())
