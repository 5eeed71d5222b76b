"""The report as a Word file, with tables, a figure and methods ready for a paper."""

from fourfold._analysis.results import Findings
from fourfold._output import figure, paper, prose, sources
from fourfold._output.content import Content
from fourfold._output.manuscript import Manuscript
from fourfold._output.methods import paragraphs
from fourfold._text import Locale, Text
from fourfold._text.tables import Table

MOST_ROWS = 250  # Of one table; the workbook holds them all.
MOST_TABLES = 40
MOST_CLASSES = 15  # A wider matrix is left to the figure.


def render(findings: Findings, locale: Locale) -> bytes:
    """Return a ``.docx`` file."""
    content = Content(findings, locale, typeset=True)
    document = Manuscript(paper.title(content), locale)

    def add(tables: list[Table]) -> None:
        for table in tables[:MOST_TABLES]:
            document.table(table.head(MOST_ROWS, locale))
        if (hidden := len(tables) - MOST_TABLES) > 0:
            document.paragraph(locale.say("office.more_tables", count=hidden), "Table Note")

    document.section("page.checks", content.checks())
    accounting = content.accounting()
    document.section("office.data", [locale.say("prose.space").join(accounting)] * bool(accounting))
    document.section("office.results", prose.answer(content))
    add(paper.leading(content, MOST_CLASSES))
    document.figure(figure.png(findings, locale), _caption(content))
    add(paper.following(content))
    methods = paragraphs(content)
    document.section("office.notes", content.notes(), "List Bullet")
    document.section("office.methods", methods)
    document.section("office.references", sources.cited_in(methods), "Bibliography")
    if supporting := paper.supporting(content):
        document.paragraph(locale.say("office.supplement"), "Heading 1")
        add(supporting)
    return document.saved()


def _caption(content: Content) -> str:
    options = content.options
    kind = "roc" if options.scores else "classes" if options.class_columns else "matrix"
    banded = [Text("office.figure_band", level=content.level)] * (len(options.scores) == 1)
    return content.paragraphs([[Text(f"office.figure_{kind}"), *banded]])[0]
