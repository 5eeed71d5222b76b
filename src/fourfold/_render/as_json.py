"""The report as strict JSON."""

import io
import json
from typing import Any

from fourfold._blocks import Document

# Indenting doubles a file, and takes Python ten times as long. More results get a line each.
MOST_INDENTED = 1000


def render(document: Document) -> bytes:
    """Return a ``.json`` file."""
    return encoded(document.data(), in_ascii=False)


def encoded(data: dict[str, Any], *, in_ascii: bool) -> bytes:
    """Write a report's data. A long list of results is used up, so that it and its text are not both held."""

    def text(value: Any, indent: int | None = None) -> bytes:
        return json.dumps(value, ensure_ascii=in_ascii, allow_nan=False, indent=indent).encode()

    if len(data.get("results", ())) <= MOST_INDENTED:
        return text(data, indent=2) + b"\n"
    remaining = data.pop("results")
    file = io.BytesIO()
    remaining.reverse()
    file.write(text(data).removesuffix(b"}") + b', "results": [\n')
    while remaining:
        file.write(text(remaining.pop()))
        file.write(b",\n" if remaining else b"\n]}\n")
    return file.getvalue()
