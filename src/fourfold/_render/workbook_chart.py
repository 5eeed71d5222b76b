"""Charts that Excel draws itself, on a sheet with the numbers that they are drawn from."""

import math
from collections.abc import Sequence
from itertools import cycle, zip_longest
from typing import Any

from fourfold._blocks import NativeChart
from fourfold._render.sheets import Book, Entry
from fourfold._text.tables import Row, Table, number

# Each curve has a colour that colour-blind readers can tell apart, and a dash for print in grey.
_STROKES = (
    ("#0072B2", "solid"), ("#D55E00", "dash"), ("#009E73", "dash_dot"), ("#CC79A7", "square_dot"),
    ("#000000", "long_dash"), ("#E69F00", "solid"), ("#56B4E9", "long_dash_dot"), ("#7F7F7F", "solid"),
)  # fmt: skip
_CHANCE: dict[str, object] = {"line": {"color": "#A6A6A6", "dash_type": "round_dot", "width": 1}}
_POINTS: dict[str, object] = {
    "line": {"none": True},
    "marker": {
        "type": "circle",
        "size": 7,
        "fill": {"color": "black"},
        "border": {"color": "white"},
    },
}
_AXIS = {
    "name_font": {"bold": False, "size": 11},
    "major_gridlines": {"visible": True, "line": {"color": "#E7E7E7"}},
}
_UNIT = {"min": 0, "max": 1, "major_unit": 0.2}
_FORMATS = {"fixed": "0.0", "percent": "0%"}
_WIDTH, _COLUMNS = 580, 10  # A chart's width in pixels, and the columns that it covers.
_FLAT, _ROW = 360, 20  # The height in pixels of a chart of categories, and of a row.


def add_charts(
    book: Book, title: str, above: Sequence[Entry], charts: Sequence[NativeChart]
) -> None:
    """Add a sheet with the charts at its left, one under another, and their numbers at its right."""
    sheet = book.add(title, [*above, *map(_data, charts)], left=_COLUMNS)
    top = 0
    for shown, first_row in zip(charts, sheet.bodies[-len(charts) :], strict=True):
        height = (_FLAT if _has_categories(shown) else _WIDTH) + 11 * len(shown.traces)
        chart = _chart(book, shown, sheet.name, first_row)
        chart.set_size({"width": _WIDTH, "height": height})
        place = {"x_offset": 12, "y_offset": 12 + top, "description": shown.title or sheet.name}
        sheet.cells.insert_chart(0, 0, chart, place)
        top += height + _ROW
    sheet.cells.print_area(0, 0, top // _ROW + 1, _COLUMNS - 1)
    sheet.cells.set_portrait()
    sheet.cells.fit_to_pages(1, 0)


def _has_categories(shown: NativeChart) -> bool:
    return any(isinstance(place, str) for place in shown.traces[0].x)


def _chart(book: Book, shown: NativeChart, sheet: str, first: int) -> Any:
    """Make a chart of the numbers that start in this row. Names come from cells, as text could be read as a formula."""
    has_categories = _has_categories(shown)
    kind = {"type": "scatter", "subtype": "straight"}
    if has_categories:
        kind = {"type": "column" if shown.traces[0].kind == "bars" else "line"}
    chart = book.workbook.add_chart(kind)
    for place, (trace, (colour, dash)) in enumerate(zip(shown.traces, cycle(_STROKES))):
        x = _COLUMNS if has_categories else _COLUMNS + 2 * place
        y = x + 1 + place if has_categories else x + 1
        last = first + len(trace.x) - 1
        line: dict[str, object] = {"line": {"color": colour, "dash_type": dash, "width": 1.5}}
        if has_categories:
            line["marker"] = {
                "type": "circle",
                "size": 5,
                "fill": {"color": colour},
                "border": {"none": True},
            }
        bars: dict[str, object] = {"fill": {"color": colour}, "gap": 60}
        chart.add_series({
            "name": [sheet, first - 1, y],
            "categories": [sheet, first, x, last, x],
            "values": [sheet, first, y, last, y],
            **{"line": line, "guide": _CHANCE, "points": _POINTS, "bars": bars}[trace.kind],
        })  # fmt: skip
    x_axis = {"name": [sheet, first - 1, _COLUMNS], "name_font": _AXIS["name_font"]}
    y_axis = {"name": shown.y_title, **_AXIS, "min": 0}
    if has_categories:
        y_axis["num_format"] = "0.0%" if shown.style == "percent" else "0.00"
    else:
        unit = _UNIT | {"num_format": _FORMATS[shown.style]}
        x_axis, y_axis = x_axis | _AXIS | unit, y_axis | unit
    chart.set_x_axis(x_axis)
    chart.set_y_axis(y_axis)
    heading = {"name": [sheet, first - 2, _COLUMNS], "name_font": {"size": 12}}
    chart.set_title(heading if shown.title else {"none": True})
    chart.set_legend({"position": "bottom"})
    return chart


def _data(shown: NativeChart) -> Table:
    """Give each trace its places and its values. Categories are the same for all, and stand once."""
    header, columns = list[str](), list[Row]()
    for trace in shown.traces:
        if not columns or not _has_categories(shown):
            header.append(shown.x_title)
            columns.append([x if isinstance(x, str) else number(x, shown.style) for x in trace.x])
        header.append(trace.name)
        # An undefined value is left blank, since Excel would draw a dash as zero.
        columns.append([number(y, shown.style) if math.isfinite(y) else "" for y in trace.y])
    return Table(header, list(zip_longest(*columns, fillvalue="")), shown.title, labels=0)
