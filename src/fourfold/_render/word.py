"""The report as a Word file, with tables, figures and methods ready for a paper."""

from collections.abc import Sequence

from fourfold._blocks import Beside, Chart, Document, Heading, Paragraph, Section
from fourfold._render import figure
from fourfold._render.manuscript import Manuscript
from fourfold._text.tables import Table

MOST_ROWS = 250  # Of one table; the workbook holds them all.
MOST_BLOCKS = 40


def render(document: Document) -> bytes:
    """Return a ``.docx`` file."""
    locale, methods = document.locale, document.methods()
    file = Manuscript(document.title(), locale)
    file.section("page.checks", document.checks())
    if accounting := document.accounting():
        file.section("office.data", [locale.say("prose.space").join(accounting)])
    file.section("office.results", document.headline())
    _add(file, document.main())
    file.section("office.notes", document.notes(), "List Bullet")
    file.section("office.methods", methods)
    file.section("office.references", document.references(methods), "Bibliography")
    if supplement := document.supplement():
        file.paragraph(locale.say("office.supplement"), "Heading 1")
        _add(file, supplement)
    return file.saved()


def _add(file: Manuscript, sections: Sequence[Section]) -> None:
    nested = (block for section in sections for block in section.blocks)
    blocks = [
        x for block in nested for x in (block.blocks if isinstance(block, Beside) else [block])
    ]
    for block in blocks[:MOST_BLOCKS]:
        if isinstance(block, Table):
            file.table(block.head(MOST_ROWS, file.locale))
        elif isinstance(block, Chart):
            file.figure(figure.saved(block, file.locale, "png"), block.caption)
        elif isinstance(block, Paragraph | Heading):
            file.paragraph(block.text)
    if (hidden := len(blocks) - MOST_BLOCKS) > 0:
        file.paragraph(file.locale.say("office.more_tables", count=hidden), "Table Note")
