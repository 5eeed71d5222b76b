"""What an xlsx sheet's XML says beyond its values: its extent, merges, hidden rows and formulas.

It is searched with patterns, since parsing it a second time would double the cost of reading it.
Any tag may have a namespace prefix.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from fourfold._io.reader import Origin
from fourfold._io.sheets import Markup, Merge, check_size

_CHUNK = 1 << 22
_TAG = rb"<(?:\w+:)?"
_REFERENCE = rb"([A-Z]{1,3})(\d{1,9})"
_HAS_CONTENT = rb"""["'][^>/]*>\s*<[^/]"""
_FILLED = re.compile(rb"""r=["'][A-Z]{1,3}(\d{1,9})""" + _HAS_CONTENT)
_FILLED_PAST_Z = re.compile(rb"""r=["']([A-Z]{2,3})\d{1,9}""" + _HAS_CONTENT)
_MERGE = re.compile(rb"""mergeCell ref=["']""" + _REFERENCE + b":" + _REFERENCE)
_HIDDEN_ROW = re.compile(_TAG + rb"""row (?=[^>]*hidden=["'](?:1|true))[^>]*?\br=["'](\d+)""")
_FORMULA = re.compile(
    _TAG + rb"""c (?=[^>]*?\br=["']""" + _REFERENCE + rb")([^>/]*)>\s*"
    + _TAG + rb"f\b[^>]*?(?:/>|>[^<]*</[^>]*>)\s*(?:" + _TAG + rb"v>([^<]*))?"
)  # fmt: skip


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the archive's file for each sheet's title."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    stored = {name.lower(): name for name in archive.namelist()}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        path = posixpath.normpath(posixpath.join("/xl", targets.get(link, "")))
        parts[sheet.get("name", "")] = stored.get(path[1:].lower(), "")
    return parts


def read_markup(archive: zipfile.ZipFile, part: str, origin: Origin) -> Markup:
    """Go through one sheet, and refuse it as soon as it is seen to be too large."""
    markup, width, height = Markup(), 26, 0
    zeros: dict[int, int] = {}  # By column, the last row whose formula gives 0.
    calculated: set[int] = set()
    with archive.open(part) as sheet:
        for chunk in _whole_rows(sheet):
            width = max([width, *(_column(x) + 1 for x in set(_FILLED_PAST_Z.findall(chunk)))])
            last_rows = _FILLED.findall(chunk[-10_000:]) or _FILLED.findall(chunk)
            height = max([height, *map(int, last_rows)])
            check_size(width * height, origin)
            # Most chunks hold only plain cells, and one letter that those lack is quick to look for.
            if b"g" in chunk:
                for left, top, right, bottom in _MERGE.findall(chunk):
                    columns = range(_column(left), _column(right) + 1)
                    markup.merges.append(Merge(range(int(top) - 1, int(bottom)), columns))
            if b"h" in chunk and b"hidden=" in chunk:
                markup.hidden_rows += [
                    range(int(x) - 1, int(x)) for x in _HIDDEN_ROW.findall(chunk)
                ]
            if b"f" in chunk and any(tag in chunk for tag in (b"<f", b":f>", b":f ")):
                for letters, row, attributes, value in _FORMULA.findall(chunk):
                    if value == b"0":
                        zeros[_column(letters)] = int(row) - 1
                    elif value or b"str" in attributes.lower():
                        calculated.add(_column(letters))
                    else:
                        markup.uncalculated[_column(letters)] = int(row) - 1
    # Libraries that cannot calculate write 0, and ask whoever opens the workbook to do it.
    if re.search(rb"""fullCalcOnLoad=["'](1|true)""", archive.read("xl/workbook.xml")):
        markup.uncalculated |= {
            column: row for column, row in zeros.items() if column not in calculated
        }
    return markup


def _whole_rows(sheet: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while data := sheet.read(_CHUNK):
        end = data.rfind(b"row>") + 4 if b"row>" in data else data.rfind(b"<")
        yield rest + data[:end]
        rest = data[end:]
    yield rest


def _column(letters: bytes) -> int:
    """Count a column from 0.

    >>> _column(b"A"), _column(b"AB")
    (0, 27)
    """
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
