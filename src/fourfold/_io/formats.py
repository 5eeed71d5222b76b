"""Which reader a path or a frame goes to."""

import io
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._io.reader import Origin, TableReader
from fourfold._options import Options
from fourfold._text import Text

Opener = Callable[[], BinaryIO]

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Not .xls: many systems export plain text under that name.
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods")
PARQUET_SUFFIXES = (".parquet", ".pq", ".parq")


def open_source(data: object, options: Options) -> TableReader:
    """Open a file, a folder of Parquet files, standard input (``-``) or a data frame."""
    if not isinstance(data, str | os.PathLike):
        from fourfold._io.frames import Frame

        return Frame(data, options.columns)
    path = checks.path(data)
    try:
        return _open_path(path, options)
    except FileNotFoundError:
        raise InputError("tables.no_file", name=str(data)) from None
    except OSError as error:
        raise InputError(
            "tables.unreadable", name=str(data), reason=error.strerror or error
        ) from None


def _open_path(path: Path, options: Options) -> TableReader:
    origin = Origin(name=path.name or str(path), paths=(path,))
    opener: Opener = lambda: path.open("rb")  # noqa: E731
    if str(path) == "-" or not (path.is_file() or path.is_dir()):  # A pipe can be read only once.
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        origin = Origin(name=Text("tables.standard_input") if str(path) == "-" else path.name)
        opener = lambda: io.BytesIO(content)  # noqa: E731
    start, suffix = b"PAR1", path.suffix.lower()
    if not (origin.paths and path.is_dir()):
        with opener() as file:
            start = file.read(4)
    if not start:
        raise InputError("tables.empty", name=origin.name)
    if (
        path.name.startswith("~$")
        and start not in _WORKBOOK_STARTS
        and suffix in _WORKBOOK_SUFFIXES
    ):
        raise InputError("tables.lock_file", name=path.name, meant=path.name[2:])
    if start in _WORKBOOK_STARTS or suffix in _WORKBOOK_SUFFIXES:
        from fourfold._io.workbooks import Workbook

        return Workbook(opener, origin, options.columns, options.sheet)
    if start == b"PAR1" or suffix in PARQUET_SUFFIXES:
        from fourfold._io.parquet import Parquet

        return Parquet(opener, origin, options.columns, PARQUET_SUFFIXES)
    from fourfold._io.delimited import DelimitedReader
    from fourfold._io.json_lines import JsonLinesReader
    from fourfold._io.text import TextFile

    text = TextFile(opener, origin.name, options.encoding)
    origin = replace(origin, encoding=text.encoding)
    is_json = {".jsonl", ".ndjson", ".json"} & {
        s.lower() for s in path.suffixes[-2:]
    } or text.head.lstrip()[:2] == '{"'
    return (JsonLinesReader if is_json else DelimitedReader)(text, origin, options.columns)
