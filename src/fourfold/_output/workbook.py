"""The report as an Excel workbook: a sheet for each topic, and an ROC chart that can be edited."""

import io
from collections.abc import Iterator, Mapping
from itertools import zip_longest

import xlsxwriter

from fourfold._analysis import thresholds
from fourfold._analysis.results import Findings
from fourfold._model.confusion import Confusion
from fourfold._model.curve import Curve
from fourfold._output import listings, paper, prose, sources
from fourfold._output.content import Content
from fourfold._output.methods import paragraphs
from fourfold._output.sheets import Block, Book
from fourfold._text import Voice, numbers
from fourfold._text.tables import Row, Table, number

# Each line has a colour that colour-blind readers can tell apart, and a dash for print in grey.
_LINES = (
    ("#0072B2", "solid"), ("#D55E00", "dash"), ("#009E73", "dash_dot"), ("#CC79A7", "square_dot"),
    ("#000000", "long_dash"), ("#E69F00", "solid"), ("#56B4E9", "long_dash_dot"), ("#7F7F7F", "solid"),
)  # fmt: skip
_CHART_COLUMNS = 10
MOST_CLASSES = 300  # In the matrix.
_FONTS = {"en": "Calibri", "zh": "Microsoft YaHei"}


def render(findings: Findings, voice: Voice) -> bytes:
    """Return an ``.xlsx`` file."""
    content, file = Content(findings, voice), io.BytesIO()
    font = {
        "font_name": _FONTS[voice.lang],
        "font_size": 11 if voice.lang == "en" else 10,
        "valign": "vcenter",
    }
    with xlsxwriter.Workbook(
        file, {"in_memory": True, "default_format_properties": font}
    ) as workbook:
        workbook.set_properties({"title": paper.title(content)})
        book = Book(workbook, voice)
        book.add("office.summary", list(_summary(content)))
        _add_chart(book, content)
        for key, tables in _topics(content).items():
            if tables:
                book.add(f"office.{key}", tables)
        if content.options.scores:
            table, cutoffs = listings.every_threshold(content)
            book.add("office.thresholds", [table], marked=cutoffs)
        book.add("office.methods", list(_methods(content)))
    return file.getvalue()


def _section(content: Content, key: str, texts: list[str]) -> list[Block]:
    heading = ("heading", content.say(key))
    return [heading, *(("text", text) for text in texts)] if texts else []


def _summary(content: Content) -> Iterator[Block]:
    yield "title", paper.title(content)
    yield from (("text", text) for text in prose.answer(content))
    tables = paper.leading(content, MOST_CLASSES)
    yield from tables[:1] if content.findings.multiclass else tables
    yield from _section(content, "office.data", content.accounting())
    yield from _section(content, "office.notes", content.notes())


def _methods(content: Content) -> Iterator[Block]:
    methods = paragraphs(content)
    yield from _section(content, "office.methods", methods)
    yield from _section(content, "office.references", sources.cited_in(methods))


def _topics(content: Content) -> dict[str, list[Table]]:
    findings = content.findings
    if findings.multiclass is not None:
        _, *tables = paper.leading(content, MOST_CLASSES)
        return {
            "matrix": [t for t in tables if t.shades],
            "classes": [t for t in tables if not t.shades],
        }
    return {
        "cutoffs": paper.at_cutoffs(content),
        "metrics": [listings.every_metric(content)] if findings.results else [],
        "comparisons": content.comparisons(),
        "groups": [listings.every_group(content)] if findings.grouped else [],
        "gains": [content.gains(result) for result in findings.results if result.gains],
        "calibration": [*paper.calibration(content), *listings.probability_curves(content)],
    }


def _curves(content: Content) -> dict[str, Curve]:
    """Return the curve of each score, or of each class against the rest."""
    findings = content.findings
    if findings.multiclass is not None:
        return {
            content.voice.word(name): curve
            for name, curve in findings.multiclass.model.curves.items()
        }
    return {content.name(r): r.curve for r in findings.overall if r.curve is not None}


def _add_chart(book: Book, content: Content) -> None:
    """Add a sheet with the ROC chart, and beside it the numbers that it is drawn from."""
    found, say = content.findings, content.say
    curves = _curves(content)
    if not curves:
        return
    best = sorted(curves, key=lambda name: -curves[name].auc)[: len(_LINES)]
    shown = {name: curve for name, curve in curves.items() if name in best}
    points = {
        content.name(r): r.decision.confusion for r in found.overall if content.name(r) in shown
    }
    lines = {
        say("office.series", score=name, auc=numbers.fixed(curve.auc)): thresholds.roc_line(
            curve, listings.MOST_OF_ONE
        )
        for name, curve in shown.items()
    }
    lines[say("office.chance")] = [0.0, 1.0], [0.0, 1.0]
    if points:
        lines[say("report.cutoff")] = _marks(list(points.values()))
    notes = [say("office.chart_key")]
    notes += [say("office.best_curves", most=len(shown), count=len(curves))] * (
        len(shown) < len(curves)
    )
    sheet = book.add(
        "office.curves",
        [*(("aside", note) for note in notes), _chart_data(content, lines)],
        left=_CHART_COLUMNS,
    )
    chart = book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    looks = [
        *(
            {"line": {"color": colour, "dash_type": dash, "width": 1.5}}
            for colour, dash in _LINES[: len(shown)]
        ),
        {"line": {"color": "#A6A6A6", "dash_type": "round_dot", "width": 1}},
        {
            "line": {"none": True},
            "marker": {
                "type": "circle",
                "size": 7,
                "fill": {"color": "#FFFFFF"},
                "border": {"color": "#000000"},
            },
        },
    ]
    for place, ((fpr, _), look) in enumerate(zip(lines.values(), looks, strict=False)):
        x, first, last = _CHART_COLUMNS + 2 * place, sheet.body, sheet.body + len(fpr) - 1
        # A name is a reference to its cell: given as text, it could be read as a formula.
        ranges = {
            "name": [first - 1, x + 1],
            "categories": [first, x, last, x],
            "values": [first, x + 1, last, x + 1],
        }
        chart.add_series({key: [sheet.name, *cells] for key, cells in ranges.items()} | look)
    axis = {
        "min": 0,
        "max": 1,
        "major_unit": 0.2,
        "num_format": "0.0",
        "name_font": {"bold": False, "size": 11},
    }
    axis["major_gridlines"] = {"visible": True, "line": {"color": "#E7E7E7"}}
    chart.set_x_axis({"name": say("office.fpr"), **axis})
    chart.set_y_axis({"name": content.metric_name("sensitivity"), **axis})
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 580, "height": 580 + 11 * len(lines)})
    sheet.cells.insert_chart(
        0, 0, chart, {"x_offset": 12, "y_offset": 12, "description": say("office.curves")}
    )
    sheet.cells.print_area(0, 0, 36, _CHART_COLUMNS - 1)
    sheet.cells.set_portrait()
    sheet.cells.fit_to_pages(1, 1)


def _marks(tables: list[Confusion]) -> tuple[list[float], list[float]]:
    return [table.fpr for table in tables], [table.sensitivity for table in tables]


def _chart_data(content: Content, lines: Mapping[str, tuple[list[float], list[float]]]) -> Table:
    columns = ([number(rate) for rate in rates] for line in lines.values() for rates in line)
    rows: list[Row] = [list(row) for row in zip_longest(*columns, fillvalue="")]
    return Table(
        [text for name in lines for text in (content.say("office.fpr"), name)], rows, labels=0
    )
