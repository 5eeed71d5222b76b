"""Which way a table is read."""

from typing import Any

from fourfold._options import Options
from fourfold._tables.evidence import Evidence
from fourfold._tables.formats import open_source
from fourfold._tables.reading import read


def load(data: Any, options: Options) -> Evidence:
    """Read a table."""
    return read(open_source(data, options), options)
