"""The report as lines of text: the answer, then its tables, then what was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fourfold._blocks import Block, Document, Heading, Paragraph, tables_in
from fourfold._text import Locale
from fourfold._text.tables import Row, Table, text_of, wrap

MOST_ROWS = 40  # Of one table; files hold them all.
WIDTH = 80
_NARROWEST = 16  # A column of names is wrapped no further.


class Line(NamedTuple):
    """A line of a report, and whether it is a ``"heading"``, an ``"aside"`` or neither."""

    text: str = ""
    style: str = ""


def render(document: Document) -> bytes:
    """Return a ``.txt`` file."""
    return "".join(line.text + "\n" for line in lines(document, WIDTH)).encode()


def lines(document: Document, columns: int) -> list[Line]:
    """Lay a report out for a screen this many columns wide."""
    parts = [_wrapped(document.checks(), columns), _wrapped(document.headline(), columns)]
    for section in document.main():
        for block in section.blocks:
            parts += _block(block, document.locale, columns)
    parts.append(_wrapped(document.accounting(), columns))
    parts.append(_wrapped([f"- {note}" for note in document.notes()], columns, "aside"))
    found: list[Line] = []
    for part in filter(None, parts):
        if found and found[-1].style != "heading":
            found.append(Line())
        found += part
    return found


def _block(block: Block, locale: Locale, columns: int) -> Iterator[list[Line]]:
    if isinstance(block, Paragraph):
        yield _wrapped([block.text], columns)
    elif isinstance(block, Heading):
        yield _wrapped([block.text], columns, "heading")
    for table in tables_in([block]):
        yield from table_lines(table.head(MOST_ROWS, locale), columns)


def _wrapped(texts: Sequence[str], columns: int, style: str = "") -> list[Line]:
    return [Line(line, style) for text in texts for line in wrap(text, columns, "  ")]


def table_lines(table: Table, columns: int) -> Iterator[list[Line]]:
    """Lay a table out. A wide one is cut into several, each starting with the names of its rows."""
    parts = list(_fitted(_narrowed(table, columns), columns))
    for place, part in enumerate(parts):
        header, *rows = part.lines()
        found = [Line(header, "aside"), *map(Line, rows)]
        if place == 0 and table.title:
            found[:0] = _wrapped([table.title], columns, "heading")
        if place == len(parts) - 1:
            found += _wrapped(table.footnotes, columns)
        yield found


def _narrowed(table: Table, columns: int) -> Table:
    """Wrap the names of the rows, if that alone makes a table fit."""
    widths, place = table.widths(), table.labels - 1
    room = widths[place] - (sum(widths) + 2 * len(widths) - 2 - columns)
    if place < 0 or not _NARROWEST <= room < widths[place]:
        return table
    rows: list[Row] = []
    for row in table.rows:
        first, *rest = wrap(text_of(row[place]), room, "  ")
        rows.append([*row[:place], first, *row[place + 1 :]])
        rows += [[line if i == place else "" for i in range(len(row))] for line in rest]
    narrowed = replace(table, rows=rows)
    return narrowed if narrowed.widths()[place] <= room else table


def _fitted(table: Table, columns: int) -> Iterator[Table]:
    needs = [needed + 2 for needed in table.widths()]
    labels = list(range(table.labels))
    room, part = columns + 2 - sum(needs[: table.labels]), list[int]()
    for column in range(table.labels, len(needs)):
        if part and sum(needs[i] for i in (*part, column)) > room:
            yield table.with_columns(labels + part)
            part = []
        part.append(column)
    yield table.with_columns(labels + part)
