"""A chart that Excel draws itself, on a sheet with the numbers that it is drawn from."""

from collections.abc import Sequence
from itertools import cycle, zip_longest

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
    "min": 0, "max": 1, "major_unit": 0.2, "num_format": "0.0", "name_font": {"bold": False, "size": 11},
    "major_gridlines": {"visible": True, "line": {"color": "#E7E7E7"}},
}  # fmt: skip
_SIDE, _COLUMNS, _ROWS = 580, 10, 36  # The chart's width in pixels, and the cells that it covers.


def add_chart(book: Book, title: str, above: Sequence[Entry], shown: NativeChart) -> None:
    """Add a sheet with the chart at its left."""
    sheet = book.add(title, [*above, _data(shown)], left=_COLUMNS)
    chart = book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    for place, (trace, (colour, dash)) in enumerate(zip(shown.traces, cycle(_STROKES))):
        x, first, last = _COLUMNS + 2 * place, sheet.body, sheet.body + len(trace.x) - 1
        line: dict[str, object] = {"line": {"color": colour, "dash_type": dash, "width": 1.5}}
        chart.add_series({
            "name": [sheet.name, first - 1, x + 1],  # Given as text, it could be read as a formula.
            "categories": [sheet.name, first, x, last, x],
            "values": [sheet.name, first, x + 1, last, x + 1],
            **{"line": line, "guide": _CHANCE, "points": _POINTS}[trace.kind],
        })  # fmt: skip
    chart.set_x_axis({"name": shown.x_title, **_AXIS})
    chart.set_y_axis({"name": shown.y_title, **_AXIS})
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": _SIDE, "height": _SIDE + 11 * len(shown.traces)})
    sheet.cells.insert_chart(
        0, 0, chart, {"x_offset": 12, "y_offset": 12, "description": sheet.name}
    )
    sheet.cells.print_area(0, 0, _ROWS, _COLUMNS - 1)
    sheet.cells.set_portrait()
    sheet.cells.fit_to_pages(1, 1)


def _data(shown: NativeChart) -> Table:
    columns: list[Row] = [
        list(map(number, x)) for trace in shown.traces for x in (trace.x, trace.y)
    ]
    header = [text for trace in shown.traces for text in (shown.x_title, trace.name)]
    return Table(header, list(zip_longest(*columns, fillvalue="")), labels=0)
