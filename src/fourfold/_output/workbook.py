"""The report as an Excel workbook: a sheet for each topic, and an ROC chart that can be edited."""

import io
from collections.abc import Iterator

import xlsxwriter

from fourfold._analysis.results import Findings
from fourfold._output import listings, paper, prose, sources
from fourfold._output.content import Content
from fourfold._output.methods import paragraphs
from fourfold._output.sheets import Block, Book
from fourfold._output.workbook_chart import add_chart
from fourfold._text import Locale
from fourfold._text.tables import Table

MOST_CLASSES = 300  # In the matrix.
_FONTS = {"en": "Calibri", "zh": "Microsoft YaHei"}


def render(findings: Findings, locale: Locale) -> bytes:
    """Return an ``.xlsx`` file."""
    content, file = Content(findings, locale, typeset=True), io.BytesIO()
    font = {
        "font_name": _FONTS[locale.lang],
        "font_size": 11 if locale.lang == "en" else 10,
        "valign": "vcenter",
    }
    with xlsxwriter.Workbook(
        file, {"in_memory": True, "default_format_properties": font}
    ) as workbook:
        workbook.set_properties({"title": paper.title(content)})
        book = Book(workbook, locale)
        book.add("office.summary", list(_summary(content)))
        add_chart(book, content)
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
    yield from (("text", text) for text in (*content.checks(), *prose.answer(content)))
    tables = paper.leading(content, MOST_CLASSES)[: 1 if content.findings.multiclass else None]
    tables += [paper.areas(content)] if content.options.scores else []
    asides = [
        *_section(content, "office.data", content.accounting()),
        *_section(content, "office.notes", content.notes()),
    ]
    # Under a long table, nobody would see them.
    yield from (*asides, *tables) if len(tables[0].rows) > 20 else (*tables, *asides)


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
        "comparisons": content.comparisons(lambda family: family.group is None),
        "groups": [listings.every_group(content)] if findings.grouped else [],
        "in_groups": content.comparisons(lambda family: family.group is not None),
        "gains": [content.gains(result) for result in findings.results if result.gains],
        "calibration": [*paper.calibration(content), *listings.probability_curves(content)],
    }
