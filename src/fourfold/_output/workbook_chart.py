"""The workbook's ROC chart, on a sheet with the numbers that it is drawn from."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from fourfold._analysis import thresholds
from fourfold._model.curve import Curve
from fourfold._output.content import Content, curves_of
from fourfold._output.listings import MOST_OF_ONE
from fourfold._output.sheets import Book
from fourfold._text import numbers
from fourfold._text.tables import Row, Table, number

# Each curve has a colour that colour-blind readers can tell apart, and a dash for print in grey.
_STROKES = (
    ("#0072B2", "solid"), ("#D55E00", "dash"), ("#009E73", "dash_dot"), ("#CC79A7", "square_dot"),
    ("#000000", "long_dash"), ("#E69F00", "solid"), ("#56B4E9", "long_dash_dot"), ("#7F7F7F", "solid"),
)  # fmt: skip
_CHANCE = {"line": {"color": "#A6A6A6", "dash_type": "round_dot", "width": 1}}
_POINTS = {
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


class _Line(NamedTuple):
    name: str
    fpr: list[float]
    tpr: list[float]
    look: Mapping[str, Any]


def add_chart(book: Book, content: Content) -> None:
    """Add the sheet, if the report has curves."""
    if not (curves := curves_of(content.findings)):
        return
    say, best = content.say, sorted(curves, key=lambda name: -curves[name].auc)[: len(_STROKES)]
    lines = _lines(content, {name: curve for name, curve in curves.items() if name in best})
    notes = [say("office.chart_key")]
    notes += [say("office.best_curves", most=len(best), count=len(curves))] * (
        len(best) < len(curves)
    )
    blocks = [("aside", note) for note in notes]
    sheet = book.add("office.curves", [*blocks, _data(content, lines)], left=_COLUMNS)
    chart = book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    for place, line in enumerate(lines):
        x, first, last = _COLUMNS + 2 * place, sheet.body, sheet.body + len(line.fpr) - 1
        chart.add_series({
            "name": [sheet.name, first - 1, x + 1],  # Given as text, it could be read as a formula.
            "categories": [sheet.name, first, x, last, x],
            "values": [sheet.name, first, x + 1, last, x + 1],
            **line.look,
        })  # fmt: skip
    chart.set_x_axis({"name": say("office.fpr"), **_AXIS})
    chart.set_y_axis({"name": content.metric_name("sensitivity"), **_AXIS})
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": _SIDE, "height": _SIDE + 11 * len(lines)})
    sheet.cells.insert_chart(
        0, 0, chart, {"x_offset": 12, "y_offset": 12, "description": sheet.name}
    )
    sheet.cells.print_area(0, 0, _ROWS, _COLUMNS - 1)
    sheet.cells.set_portrait()
    sheet.cells.fit_to_pages(1, 1)


def _lines(content: Content, curves: Mapping[Any, Curve]) -> list[_Line]:
    """Return the curves, the diagonal, and the cut-offs as one more series."""
    lines = [
        _Line(
            content.say("office.series", score=name, auc=numbers.fixed(curve.auc)),
            *thresholds.roc_line(curve, MOST_OF_ONE),
            {"line": {"color": colour, "dash_type": dash, "width": 1.5}},
        )
        for (name, curve), (colour, dash) in zip(curves.items(), _STROKES, strict=False)
    ]
    lines.append(_Line(content.say("office.chance"), [0.0, 1.0], [0.0, 1.0], _CHANCE))
    if tables := [r.decision.confusion for r in content.findings.overall if r.score in curves]:
        fpr, tpr = [table.fpr for table in tables], [table.sensitivity for table in tables]
        lines.append(_Line(content.say("report.cutoff"), fpr, tpr, _POINTS))
    return lines


def _data(content: Content, lines: list[_Line]) -> Table:
    columns: list[Row] = [
        list(map(number, rates)) for line in lines for rates in (line.fpr, line.tpr)
    ]
    header = [text for line in lines for text in (content.say("office.fpr"), line.name)]
    return Table(header, list(zip_longest(*columns, fillvalue="")), labels=0)
