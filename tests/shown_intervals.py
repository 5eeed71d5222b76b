"""Reading each value with its interval back out of a saved report, as a reader would find it."""

import re
from typing import NamedTuple

import docx
import lxml.etree
import lxml.html
import openpyxl

from fourfold._text import Locale

_NUMBER = r"[-−]?\d(?:\d|,(?=\d{3}))*(?:\.\d+)?(?:e[-+]\d+)?"
# As in 0.88 (0.71–0.95), 4.6% (-15.7, 27.5), 0.88 (95% CI 0.71 to 0.95) and 0.88（95% CI：0.71～0.95）.
_INTERVAL = re.compile(
    rf"(?<![\w.,−-])({_NUMBER})%?\s*[(（](?:\d+% ?CI[:：]?\s*)?"
    rf"({_NUMBER})%?(?:–|,\s+|\s+to\s+|～|，)({_NUMBER})%?[)）]",
    re.ASCII,
)


class Shown(NamedTuple):
    """A value and the ends of its interval, and how far rounding may have moved each."""

    numbers: list[float]
    errors: list[float]
    #: The other cells of its row, if it stands in a table.
    beside: list[str]


def _in_text(text, beside=()):
    for found in _INTERVAL.finditer(text):
        written = [number.replace("−", "-").replace(",", "") for number in found.groups()]
        yield Shown(list(map(float, written)), list(map(_half_a_digit, written)), list(beside))


def _half_a_digit(written):
    digits, _, exponent = written.partition("e")
    decimals = len(digits.partition(".")[2])
    return 0.5001 * 10.0 ** (int(exponent or 0) - decimals)


def _in_row(cells):
    beside = [cell.strip() for cell in cells if not _INTERVAL.search(cell)]
    for cell in cells:
        yield from _in_text(cell, beside)


def _in_terminal(path):
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        yield from _in_row(re.split(" {2,}", line))


def _in_page(path):
    page = lxml.html.parse(path)
    for row in page.iter("tr"):
        yield from _in_row([cell.text_content() for cell in row])
    for element in page.iter("p", "li", "text"):
        yield from _in_text(element.text_content())


def _in_document(path):
    document = docx.Document(path)
    for table in document.tables:
        for row in table.rows:
            yield from _in_row([cell.text for cell in row.cells])
    for paragraph in document.paragraphs:
        yield from _in_text(paragraph.text)


def _in_figure(path):
    for text in lxml.etree.parse(path).iter("{*}text"):
        yield from _in_text("".join(text.itertext()))


def _in_workbook(path):
    """An interval has three columns there, and its numbers are not rounded."""
    lower_ends = {Locale(lang).say("office.low") for lang in ("en", "zh")}
    for sheet in openpyxl.load_workbook(path):
        columns = []
        for row in sheet.iter_rows(values_only=True):
            texts = [cell for cell in row if isinstance(cell, str)]
            if lower_ends.intersection(texts) or all(cell is None for cell in row):
                columns = [place for place, cell in enumerate(row) if cell in lower_ends]
            for place in columns:
                numbers = list(row[place - 1 : place + 2])
                if all(isinstance(number, int | float) for number in numbers):
                    yield Shown(numbers, [1e-9 * (1 + abs(x)) for x in numbers], texts)
            for text in texts:
                yield from _in_text(text)


_READERS = {
    ".txt": _in_terminal,
    ".html": _in_page,
    ".docx": _in_document,
    ".svg": _in_figure,
    ".xlsx": _in_workbook,
}


def intervals_in(path):
    """Return every value with an interval that a file shows."""
    return list(_READERS[path.suffix](path))
