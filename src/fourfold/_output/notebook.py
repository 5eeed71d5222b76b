"""A report as a notebook shows it: the answer, its tables, and what was read."""

from html import escape

from fourfold._analysis.results import Findings
from fourfold._output import paper, prose
from fourfold._output.content import Content
from fourfold._text import Locale
from fourfold._text.tables import in_notebook

MOST_ROWS = 40
MOST_TABLES = 12


def html(findings: Findings, locale: Locale) -> str:
    """Return HTML with no script and no picture, which any notebook viewer can show."""
    content = Content(findings, locale, typeset=True)
    tables = [*paper.leading(content), *paper.following(content)]
    hidden = len(tables) - MOST_TABLES
    more = [locale.say("office.more_tables", count=hidden)] * (hidden > 0)
    asides = "".join(
        f"<li>{escape(line)}</li>" for line in (*more, *content.accounting(), *content.notes())
    )
    folded = "".join(table.head(MOST_ROWS, locale).html() for table in paper.supporting(content))
    return in_notebook(
        _paragraphs([*content.checks(), *prose.answer(content)])
        + "".join(table.head(MOST_ROWS, locale).html() for table in tables[:MOST_TABLES])
        + f"<ul>{asides}</ul>"
        + _details(locale.say("office.supplement"), folded)
        + _details(locale.say("office.methods"), _paragraphs(prose.methods(content)))
    )


def _paragraphs(texts: list[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _details(summary: str, inner: str) -> str:
    return f"<details><summary>{summary}</summary>{inner}</details>" if inner else ""
