"""The report as a Word file, with tables, a figure and methods ready for a paper."""

from fourfold._analysis.results import Findings
from fourfold._output import figure, paper, prose, sources
from fourfold._output.content import Content
from fourfold._output.manuscript import Manuscript
from fourfold._output.methods import paragraphs
from fourfold._text import Text, Voice

MOST_ROWS = 250  # Of one table; the workbook holds them all.
MOST_TABLES = 40
MOST_CLASSES = 15  # A wider matrix is left to the figure.


def render(findings: Findings, voice: Voice) -> bytes:
    """Return a ``.docx`` file."""
    content = Content(findings, voice)
    document = Manuscript(paper.title(content), voice)
    document.section("office.results", prose.answer(content))
    document.section("office.data", content.accounting())
    for table in paper.leading(content, MOST_CLASSES):
        document.table(table.head(MOST_ROWS, voice))
    document.figure(figure.png(findings, voice), _caption(content))
    tables = [*content.comparisons(), *paper.supporting(content), *paper.calibration(content)]
    tables += [*content.groups(), *paper.gains(content)]
    for table in tables[:MOST_TABLES]:
        document.table(table.head(MOST_ROWS, voice))
    if len(tables) > MOST_TABLES:
        document.paragraph(
            voice.say("office.more_tables", count=len(tables) - MOST_TABLES), "Table Note"
        )
    methods = paragraphs(content)
    document.section("office.notes", content.notes(), "List Bullet")
    document.section("office.methods", methods)
    document.section("office.references", sources.cited_in(methods), "Bibliography")
    return document.saved()


def _caption(content: Content) -> str:
    options = content.options
    kind = "roc" if options.scores else "classes" if options.class_columns else "matrix"
    banded = [Text("office.figure_band", level=content.level)] * (len(options.scores) == 1)
    return content.paragraphs([[Text(f"office.figure_{kind}"), *banded]])[0]
