"""The report as a Word file, with tables, figures and methods ready for a paper."""

from collections import Counter
from collections.abc import Sequence

from fourfold._blocks import Chart, Conclusion, Document, Heading, Paragraph, Section, flattened
from fourfold._render import citations, figure
from fourfold._render.journal_style import restyled
from fourfold._render.manuscript import Caption, Manuscript
from fourfold._text import Locale
from fourfold._text.tables import Table, width

MOST_ROWS = 250  # Of one table; the workbook holds them all.
MOST_BLOCKS = 40
LONGEST_PARAGRAPH = 1500  # In letters, of which a Chinese character is two.


def render(document: Document) -> bytes:
    """Return a ``.docx`` file."""
    locale = document.locale
    methods, references = citations.numbered(
        _joined(document.methods(), locale), document.references
    )
    file = Manuscript(document.title(), locale)
    file.section("page.checks", document.checks())
    if accounting := document.accounting():
        file.section("office.data", [locale.say("prose.space").join(accounting)])
    conclusions = document.conclusions()
    main = _as_cited(document.main(), conclusions)
    _add_results(file, conclusions, main)
    _add(file, main)
    file.section("office.notes", document.notes(), "List Bullet")
    file.section("office.methods", methods, has_citations=True)
    file.section("office.references", references, "Bibliography")
    if supplement := document.supplement():
        file.paragraph(locale.say("office.supplement"), "Heading 1")
        _add(file, supplement)
    return file.saved()


def _joined(methods: Sequence[str], locale: Locale) -> list[str]:
    """Run the topics' methods together into paragraphs of a paper's length."""
    paragraphs: list[str] = []
    for text in filter(None, methods):
        if paragraphs and width(paragraphs[-1] + text) <= LONGEST_PARAGRAPH:
            paragraphs[-1] += locale.say("prose.space") + text
        else:
            paragraphs.append(text)
    return paragraphs


def _as_cited(main: Sequence[Section], conclusions: Sequence[Conclusion]) -> list[Section]:
    """Put the sections in the order in which the results first speak of them."""
    cited = [key for conclusion in conclusions for key in conclusion.keys]
    return sorted(main, key=lambda x: cited.index(x.key) if x.key in cited else len(cited))


def _add_results(
    file: Manuscript, conclusions: Sequence[Conclusion], main: Sequence[Section]
) -> None:
    """Add the results in prose. Journals want every table and figure cited there, in order."""
    if not conclusions:
        return
    uncited = _captions(main)
    file.paragraph(file.locale.say("office.results"), "Heading 1")
    for text, keys in conclusions:
        paragraph = file.paragraph(text)
        if captions := [caption for key in keys for caption in uncited.pop(key, ())]:
            file.cite(paragraph, "paper.see", captions)
    if rest := [caption for captions in uncited.values() for caption in captions]:
        file.cite(file.paragraph(""), "paper.see_further", rest)


def _captions(sections: Sequence[Section]) -> dict[str, list[Caption]]:
    """Return the numbers that each section's tables and figures are going to get."""
    blocks = [(section.key, x) for section in sections for x in flattened(section.blocks)]
    counts: Counter[str] = Counter()
    captions: dict[str, list[Caption]] = {}
    for key, block in blocks[:MOST_BLOCKS]:
        if isinstance(block, Table | Chart):
            kind = "Table" if isinstance(block, Table) else "Figure"
            counts[kind] += 1
            captions.setdefault(key, []).append(Caption(kind, counts[kind]))
    return captions


def _add(file: Manuscript, sections: Sequence[Section]) -> None:
    blocks = flattened(block for section in sections for block in section.blocks)
    for block in blocks[:MOST_BLOCKS]:
        if isinstance(block, Table):
            file.table(restyled(block.head(MOST_ROWS, file.locale), file.locale))
        elif isinstance(block, Chart):
            file.figure(figure.saved(block, file.locale, "png"), block.title, block.caption)
        elif isinstance(block, Paragraph | Heading):
            file.paragraph(block.text)
    if (hidden := len(blocks) - MOST_BLOCKS) > 0:
        file.paragraph(file.locale.say("office.more_tables", count=hidden), "Table Note")
