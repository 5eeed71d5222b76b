"""The report as strict JSON."""

import io
import json
from itertools import chain, islice
from typing import Any

from fourfold._blocks import Document

# Indenting doubles a file, and takes Python ten times as long. More results get a line each.
MOST_INDENTED = 1000


def render(document: Document) -> bytes:
    """Return a ``.json`` file. Of a long list of results, only the text is held."""
    data = document.data()
    first = list(islice(data["results"], MOST_INDENTED + 1))
    if len(first) <= MOST_INDENTED:
        return _text(data | {"results": first}, indent=2) + b"\n"
    results = chain(first, data.pop("results"))
    file = io.BytesIO()
    file.write(_text(data).removesuffix(b"}") + b', "results": [\n' + _text(next(results)))
    for entry in results:
        file.write(b",\n" + _text(entry))
    file.write(b"\n]}\n")
    return file.getvalue()


def _text(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent).encode()
